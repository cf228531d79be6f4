//! Snake's settings, state and cell characters.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Millis, PlayerId, Pos};

/// The game's `kind`.
pub const KIND: &str = "snake";

/// The name of its board.
pub const FIELD: &str = "field";

/// The characters of [`FIELD`].
pub mod cell {
    /// Nothing.
    pub const EMPTY: u8 = b'.';
    /// Something to eat.
    pub const FOOD: u8 = b'*';
    /// The head of each seat's snake.
    pub const HEADS: [u8; 4] = *b"ABCD";
    /// The rest of each seat's snake.
    pub const BODIES: [u8; 4] = *b"abcd";
    /// The head of a snake whose crash ended the round.
    pub const CRASH: u8 = b'X';
}

/// The settings of a snake room.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Settings {
    /// The number of columns.
    pub width: Option<usize>,
    /// The number of rows.
    pub height: Option<usize>,
}

/// The keys that snake adds to a view's state.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct State {
    /// The time from one move to the next.
    pub tick_ms: Millis,
    /// Where one's own snake went last, while it lives.
    pub heading: Option<Direction>,
    /// The turns that it is still to make, one with each move.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub turns: Vec<Direction>,
    /// Whose snakes are out of the round.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub crashed: Vec<PlayerId>,
}

/// A way to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The next cell that way.
    pub const fn step(self, Pos { x, y }: Pos) -> Pos {
        match self {
            Self::Up => Pos::new(x, y - 1),
            Self::Down => Pos::new(x, y + 1),
            Self::Left => Pos::new(x - 1, y),
            Self::Right => Pos::new(x + 1, y),
        }
    }

    /// Whether it is up or down.
    pub const fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }
}
