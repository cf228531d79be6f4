//! Why a request was turned down.

use serde::{Deserialize, Serialize};

/// An error as a client gets it. A refused request has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[error("{message}")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Refusal {
    /// The cause, for programs.
    pub code: ErrorCode,
    /// The cause, for people.
    pub message: String,
}

/// The kinds of [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum ErrorCode {
    /// Not a message or an action of this protocol.
    BadMessage,
    /// The server does not speak that version.
    UnsupportedProtocol,
    /// No room has that code.
    NoSuchRoom,
    /// No replay is kept under that key or round.
    NoSuchReplay,
    /// The request needs a room, and the connection is in none.
    NotInRoom,
    /// No game can be made from those settings.
    BadSettings,
    /// Wrong role, phase or turn.
    NotAllowed,
    /// The cell is not on the board.
    OffBoard,
    /// The mines or the start cell do not fit the game.
    BadLayout,
    /// The layout is not proven fair.
    UnfairLayout,
    /// The solver gave up on this position.
    TooHard,
    /// Too much in too short a time.
    RateLimited,
    /// The same player entered the room on another connection, and this one is closed.
    Replaced,
    /// The host took this member out of the room.
    Removed,
    /// The server or the room has no place left.
    ServerFull,
    /// The store could not be written or read. The request may be sent again later.
    StoreFailed,
    /// A fault in the server. The snapshot that follows says where the room stands.
    Internal,
    /// No puzzle has that code.
    NoSuchPuzzle = 18,
    /// The operator has banned this player or their address.
    Banned = 19,
    /// A code from a newer server.
    #[serde(other)]
    Unknown = 17,
}

impl ErrorCode {
    /// A refusal with this code.
    pub fn because(self, message: impl Into<String>) -> Refusal {
        Refusal { code: self, message: message.into() }
    }
}
