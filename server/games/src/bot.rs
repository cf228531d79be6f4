//! A player that the server plays itself, whatever the game.

use rand::Rng;
use sapper_protocol::{Action, Details, Millis, Phase, PlayerId, Pos, Snapshot, Strength};

use crate::{Budget, battleship, minesweeper, snake, tictactoe};

/// A seated bot. It has no memory: every move follows from its view.
#[derive(Clone, Copy, Debug)]
pub struct Bot {
    /// Who it is in the room.
    pub player: PlayerId,
    /// How well it plays.
    pub strength: Strength,
}

/// What a bot does next.
#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    /// It makes a move.
    Move {
        /// How long a person would take over it.
        pause_ms: Millis,
        /// Where they would point meanwhile.
        cursor: Option<Pos>,
        /// The move.
        action: Action,
    },
    /// It says this and leaves its seat, so that nobody waits for it in vain.
    GiveUp(&'static str),
}

impl Bot {
    /// `None` where there is nothing to do until the view changes.
    pub fn decide(&self, view: &Snapshot, rng: &mut dyn Rng, budget: &mut Budget) -> Option<Decision> {
        let is_ready = view.state.room.members.get(&self.player)?.ready;
        let agree = |action| (!is_ready).then_some(Decision::Move { pause_ms: 1000, cursor: None, action });
        match (view.state.game.phase, &view.state.game.details) {
            (Phase::Waiting, _) => agree(Action::Ready),
            (Phase::Over, _) => agree(Action::Again),
            (_, Details::Minesweeper(state)) => minesweeper::decide(*self, view, state, rng, budget),
            (_, Details::Battleship(state)) => battleship::decide(*self, view, state, rng),
            (_, Details::Tictactoe(state)) => tictactoe::decide(*self, view, state, rng, budget),
            (_, Details::Snake(state)) => snake::decide(*self, view, state),
            (_, Details::Unknown) => None,
        }
    }
}
