//! From a round that has just ended to what the archive keeps of it.

use rand::RngExt;
use sapper_games::Feat;
use sapper_protocol::Millis;

use super::tape::Finished;
use crate::store::{Round, Showing};
use crate::{daily, json};

impl Finished {
    /// `wall_ms` is the time since 1970.
    pub(super) fn file(self, wall_ms: Millis) -> Round {
        let Self { number, is_contest, report, mut replay } = self;
        replay.round.key = format!("{:020x}", rand::rng().random::<u128>() >> 48);
        replay.round.ended_ms = wall_ms;
        let players = &replay.round.players;
        let has_bots = players.iter().any(|entrant| entrant.bot.is_some());
        let showing = |Feat { player, time_ms, demerit, .. }: &Feat| {
            let entrant = players.iter().find(|entrant| entrant.player == *player)?.clone();
            Some(Showing { entrant, time_ms: time_ms.filter(|_| !has_bots), demerit: *demerit })
        };
        let opens_ms = report.daily.as_ref().map_or(0, |entry| daily::closes_ms(&entry.day));
        Round {
            number,
            category: report.category,
            is_contest,
            ranked_on: report.daily.filter(|entry| entry.first && wall_ms < opens_ms).map(|entry| entry.day),
            showings: report.feats.iter().filter_map(showing).collect(),
            opens_ms,
            replay: json(&replay),
            summary: replay.round,
        }
    }
}
