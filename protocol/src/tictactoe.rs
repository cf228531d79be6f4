//! Tic-tac-toe's settings, state and cell characters.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::Pos;

/// The game's `kind`.
pub const KIND: &str = "tictactoe";

/// The name of its board.
pub const GRID: &str = "grid";

/// The characters of [`GRID`].
pub mod cell {
    /// A cell that nobody has taken.
    pub const EMPTY: u8 = b'.';
    /// The marks of the first and the second seat.
    pub const MARKS: [u8; 2] = *b"XO";
}

/// The settings of a tic-tac-toe room.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Settings {
    /// The number of columns, and of rows. Three by default.
    pub size: Option<usize>,
    /// How many in a row win. By default three on 3×3, and otherwise four.
    pub run: Option<usize>,
}

/// The keys that tic-tac-toe adds to a view's state.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct State {
    /// How many in a row win.
    pub run: usize,
    /// The cell that was taken last.
    pub last_move: Option<Pos>,
    /// The cells that won the round.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub line: Vec<Pos>,
}

/// Such as `tic-tac-toe 5x5, 4 in a row`.
#[doc(hidden)]
pub fn title(size: usize, run: usize) -> String {
    format!("tic-tac-toe {size}x{size}, {run} in a row")
}
