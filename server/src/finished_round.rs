//! Converts a round that has just ended into its archived form.

use rand::RngExt;
use sapper_games::{Performance, RoundReport};
use sapper_protocol::{Millis, Replay};

use crate::origin::Origin;
use crate::store::{ArchivedRound, PlayerResult};
use crate::{daily, json};

/// When the replay of a puzzle opens. Nodes of release 1.0 know no puzzles, and so withhold it from everyone.
const NEVER_MS: Millis = i64::MAX as Millis;

/// The limit of human speed, with room to spare: 20 clicks that count (3BV) a second, and 0.4 s in all.
const LEAST_MS_PER_3BV: Millis = 50;
const LEAST_MS: Millis = 400;
/// A drawn board can be so plain that a few chords clear it, so this much of its 3BV may take no time.
const SMALL_PUZZLE_3BV: Millis = 20;

/// A round that has just ended. Its replay key and end time are assigned when it is stored.
#[derive(Clone, Debug)]
pub(crate) struct FinishedRound {
    pub(crate) number: u32,
    pub(crate) is_contest: bool,
    pub(crate) report: RoundReport,
    pub(crate) replay: Replay,
}

impl FinishedRound {
    /// Keeps a time that no person can reach off the leaderboards and the rankings.
    pub(crate) fn unrank_inhuman_times(&mut self) {
        for Performance { player, time_ms, bv3, .. } in &mut self.report.performances {
            let bv3 = bv3.unwrap_or(0) as Millis;
            let least_ms = match self.report.puzzle {
                Some(_) => bv3.saturating_sub(SMALL_PUZZLE_3BV) * LEAST_MS_PER_3BV,
                None => LEAST_MS.max(bv3 * LEAST_MS_PER_3BV),
            };
            if time_ms.take_if(|time_ms| *time_ms < least_ms).is_some() {
                self.report.daily.iter_mut().for_each(|entry| entry.first = false);
                let own = self.replay.round.players.iter_mut().filter(|entrant| entrant.player == *player);
                own.for_each(|entrant| entrant.feat += ", too fast to be ranked");
            }
        }
    }

    /// `wall_ms` is the current Unix time.
    pub(crate) fn into_archived(self, origin: Origin, wall_ms: Millis) -> ArchivedRound {
        let Self { number, is_contest, report, mut replay } = self;
        replay.round.key = format!("{:020x}", rand::rng().random::<u128>() >> 48);
        replay.round.ended_ms = wall_ms;
        let players = &replay.round.players;
        let has_bots = players.iter().any(|entrant| entrant.bot.is_some());
        let first_person = players.iter().find(|entrant| entrant.bot.is_none()).map(|entrant| entrant.player);
        let result = |Performance { player, time_ms, rank_key, bv3, stake, .. }: &Performance| {
            let entrant = players.iter().find(|entrant| entrant.player == *player)?.clone();
            Some(PlayerResult {
                entrant,
                time_ms: time_ms.filter(|_| !has_bots),
                rank_key: *rank_key,
                bv3: bv3.map(|bv3| bv3 as u32),
                stake: *stake,
            })
        };
        let opens_ms = match (&report.daily, report.puzzle) {
            (_, Some(_)) => NEVER_MS,
            (Some(entry), None) => daily::closes_ms(&entry.day),
            (None, None) => 0,
        };
        ArchivedRound {
            number,
            category: report.category,
            is_contest,
            ranked_on: report.daily.filter(|entry| entry.first && wall_ms < opens_ms).map(|entry| entry.day),
            results: report.performances.iter().filter_map(result).collect(),
            opens_ms,
            origin: origin.with_player(first_person),
            puzzle: report.puzzle.map(|attempt| attempt.code),
            mine_hit: report.puzzle.and_then(|attempt| attempt.mine_hit?.try_into().ok()),
            replay: json(&replay),
            summary: replay.round,
        }
    }
}
