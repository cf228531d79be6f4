//! A finished round, as the archive takes it in.

use sapper_protocol::{Entrant, Millis, Place, RoundSummary};

/// A finished round, to be kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArchivedRound {
    /// Its number in its room. A second round with the same number is passed over.
    pub number: u32,
    /// What lists show of it.
    pub summary: RoundSummary,
    /// What it is tallied under, if anything.
    pub category: Option<String>,
    /// Whether its players were opponents.
    pub is_contest: bool,
    /// The day in whose ranking it stands.
    pub ranked_on: Option<String>,
    /// Those who played it to its end.
    pub results: Vec<PlayerResult>,
    /// The replay, as JSON.
    pub replay: String,
    /// From when the replay may be seen, since 1970.
    pub opens_ms: Millis,
}

impl ArchivedRound {
    /// Bots have no records.
    pub(in crate::store) fn people(&self) -> impl Iterator<Item = &PlayerResult> {
        self.results.iter().filter(|result| result.entrant.bot.is_none())
    }

    /// Each opponent of `own`, with 1 if `own` did better, -1 if worse, and else 0.
    pub(in crate::store) fn rivals(&self, own: &PlayerResult) -> impl Iterator<Item = (&PlayerResult, i8)> {
        let lead = |rival: &PlayerResult| {
            own.entrant.won.cmp(&rival.entrant.won).then(rival.rank_key.cmp(&own.rank_key)) as i8
        };
        self.results
            .iter()
            .filter(move |other| self.is_contest && *other != own)
            .map(move |rival| (rival, lead(rival)))
    }

    pub(in crate::store) fn place(&self, result: &PlayerResult) -> Place {
        let Entrant { player, name, feat, .. } = result.entrant.clone();
        Place { player, name, feat, time_ms: result.time_ms, key: self.summary.key.clone() }
    }
}

/// How one player did in a [`ArchivedRound`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerResult {
    /// Who it was, and whether they won.
    pub entrant: Entrant,
    /// A time that counts for the leaderboard.
    pub time_ms: Option<Millis>,
    /// Orders a day's ranking, and those who did not win. Less is better.
    pub rank_key: u64,
}
