//! A finished round, in the form that the archive stores.

use sapper_games::Stake;
use sapper_protocol::{Entrant, Millis, Place, RoomCode, RoundSummary};

/// A finished round, to be kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArchivedRound {
    /// Its number in its room. A second round with the same number is ignored.
    pub number: u32,
    /// What lists show of it.
    pub summary: RoundSummary,
    /// The category of records that it counts towards, if any.
    pub category: Option<String>,
    /// Whether its players were opponents.
    pub is_contest: bool,
    /// The day or the puzzle whose ranking it counts towards, if any.
    pub ranked_on: Option<String>,
    /// Those who played it to its end.
    pub results: Vec<PlayerResult>,
    /// The replay, as JSON.
    pub replay: String,
    /// Whose share of the replays it counts against. The lower 47 bits stand for an address, and the rest for
    /// a player there.
    pub origin: i64,
    /// The Unix time from which the replay may be viewed.
    pub opens_ms: Millis,
    /// The puzzle that it was an attempt at.
    pub puzzle: Option<RoomCode>,
    /// The number of the cell whose mine ended that attempt.
    pub mine_hit: Option<u32>,
}

impl ArchivedRound {
    /// The results of the people only, since bots have no records.
    pub(in crate::store) fn people(&self) -> impl Iterator<Item = &PlayerResult> {
        self.results.iter().filter(|result| result.entrant.bot.is_none())
    }

    /// Each opponent of `own`, and how `own` did against them.
    pub(in crate::store) fn rivals(&self, own: &PlayerResult) -> impl Iterator<Item = (&PlayerResult, Lead)> {
        self.results.iter().filter(move |other| self.is_contest && *other != own).map(move |rival| {
            let round = own.entrant.won.cmp(&rival.entrant.won).then(rival.rank_key.cmp(&own.rank_key)) as i8;
            let point = match (own.stake, rival.stake) {
                (Stake::Point(own), Stake::Point(rival)) => own.cmp(&rival) as i8,
                (Stake::Open, _) => 0,
                _ => round,
            };
            (rival, Lead { round, point })
        })
    }

    pub(in crate::store) fn place(&self, result: &PlayerResult) -> Place {
        let Entrant { player, name, feat, .. } = result.entrant.clone();
        Place {
            player,
            name,
            feat,
            time_ms: result.time_ms,
            key: self.summary.key.clone(),
            outcome: self.puzzle.map(|_| self.summary.outcome),
        }
    }
}

/// 1 if a player did better than an opponent, -1 if worse, and else 0.
#[derive(Clone, Copy)]
pub(in crate::store) struct Lead {
    pub(in crate::store) round: i8,
    /// In a duel, only the second round of a pair decides a point.
    pub(in crate::store) point: i8,
}

/// How one player did in an [`ArchivedRound`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerResult {
    /// Who it was, and whether they won.
    pub entrant: Entrant,
    /// A time that counts for the leaderboard.
    pub time_ms: Option<Millis>,
    /// Sort key for a day's ranking, and for the players who did not win. Lower is better.
    pub rank_key: u64,
    /// The 3BV of their board.
    pub bv3: Option<u32>,
    /// What counts against their opponents.
    pub stake: Stake,
}
