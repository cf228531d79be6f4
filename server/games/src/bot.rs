//! A player that the server plays itself, whatever the game.

use sapper_protocol::{Action, Millis, PlayerId, Pos, Strength};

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
