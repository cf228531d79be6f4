//! The cycle that games share: players get ready, play a round, and agree on a rematch.

use sapper_protocol::{Action, Phase, PlayerId};
use serde::{Deserialize, Serialize};

use crate::seats::Seats;

/// A game's seats and the number of its round. Games store it flattened into their own fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rounds {
    pub(crate) seats: Seats,
    #[serde(rename = "round")]
    pub(crate) number: u32,
}

impl Rounds {
    pub(crate) fn new(seats: usize, number: u32) -> Self {
        Self { seats: Seats::new(seats), number }
    }

    /// Counts `ready` before a round and `again` after one. Returns `false` for any other action.
    pub(crate) fn vote(&mut self, player: PlayerId, phase: Phase, action: &Action) -> bool {
        let is_vote =
            matches!((phase, action), (Phase::Waiting, Action::Ready) | (Phase::Over, Action::Again));
        if is_vote {
            self.seats.set_ready(player);
        }
        is_vote
    }

    /// Moves on to the next round if this one is over and every seat wants a rematch. The game
    /// resets its board when this returns `true`.
    pub(crate) fn advance_if_agreed(&mut self, phase: Phase) -> bool {
        let is_agreed = phase == Phase::Over && self.seats.are_ready(1);
        if is_agreed {
            self.number = self.number.saturating_add(1);
            self.seats.clear_ready();
        }
        is_agreed
    }
}
