//! From a round that has just ended to what the archive keeps of it.

use rand::RngExt;
use sapper_games::{Feat, Report};
use sapper_protocol::{Millis, Replay};

use crate::store::{Round, Showing};
use crate::{daily, json};

/// A round that has just ended. Its key and its time are given when it is stored.
#[derive(Clone, Debug)]
pub(crate) struct Finished {
    pub(crate) number: u32,
    pub(crate) is_contest: bool,
    pub(crate) report: Report,
    pub(crate) replay: Replay,
}

impl Finished {
    /// `wall_ms` is the time since 1970.
    pub(crate) fn file(self, wall_ms: Millis) -> Round {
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
