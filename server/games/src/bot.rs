//! The types shared by the bots of all games.

use sapper_protocol::{Action, Millis, PlayerId, Pos, Strength};

/// A seated bot. It has no memory: every move follows from its view.
#[derive(Clone, Copy, Debug)]
pub struct Bot {
    /// The bot's player id in the room.
    pub player: PlayerId,
    /// How well it plays.
    pub strength: Strength,
}

/// What a bot does next.
#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    /// Make a move.
    Move {
        /// The delay before the move, which imitates a person's thinking time.
        pause_ms: Millis,
        /// Where the bot's cursor points during the delay.
        cursor: Option<Pos>,
        /// The move.
        action: Action,
    },
    /// Say this and leave the seat, so that nobody waits for a bot that cannot move.
    GiveUp(&'static str),
}
