//! Rooms as they appear in lists.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Phase, RoomCode, RoundSummary};

/// A room, in brief.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Listing {
    /// The code to join it by.
    pub room: RoomCode,
    /// The Minesweeper mode, or another game's kind.
    pub game: String,
    /// For people, such as `race 16x16, 40 mines`.
    pub title: String,
    /// How far the round is.
    pub phase: Phase,
    /// The names of those who are seated, the longest seated first.
    pub players: Vec<String>,
    /// Whether a newcomer would get a seat.
    pub free_seat: bool,
}

/// A room in which the player who asks has a seat.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct MyGame {
    /// The room.
    #[serde(flatten)]
    pub listing: Listing,
    /// Whether the next move is theirs.
    pub waits_for_me: bool,
    /// The last round that was finished there.
    pub last: Option<RoundSummary>,
}
