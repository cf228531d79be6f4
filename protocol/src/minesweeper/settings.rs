//! What the creator of a room asks for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Millis, Pos, Size};

/// The settings of a Minesweeper room. Whatever is left out takes the mode's default.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// Who plays, and how. Solo by default.
    pub mode: Option<Mode>,
    /// A standard board, in place of a size and a number of mines.
    pub level: Option<Level>,
    /// The number of columns.
    pub width: Option<usize>,
    /// The number of rows.
    pub height: Option<usize>,
    /// The number of mines.
    pub mines: Option<usize>,
    /// The percentage of cells that are mines, in place of their number.
    pub density: Option<f64>,
    /// What the first move on a dealt board is promised.
    pub first_click: Option<FirstClick>,
    /// Whether a dealt board can always be cleared without a guess. Off by default.
    pub no_guess: Option<bool>,
    /// Whether the sweeper may ask for hints and odds. On by default in solo only.
    pub hints: Option<bool>,
    /// Whether a zero opens its neighbours. On by default.
    pub cascade: Option<bool>,
    /// Whether a duel takes only layouts that need no guess. On by default.
    pub fair: Option<bool>,
    /// Whether flagging exactly the mines wins. Off by default.
    pub win_by_flags: Option<bool>,
    /// The very board to play, or a duel's first draft, as rows of `*` and `.`.
    pub layout: Option<Vec<String>>,
    /// The cell of `layout` that is opened when play begins.
    pub start: Option<Pos>,
    /// How long a sweep may take.
    pub time_limit_ms: Option<Millis>,
}

/// The ways to play Minesweeper.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// One sweeper and a dealt board.
    Solo,
    /// One player lays the mines and the other sweeps.
    Duel,
    /// A mode from a newer version.
    #[serde(other)]
    Unknown,
}

/// The three classic boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// 9×9 with 10 mines.
    Beginner,
    /// 16×16 with 40 mines.
    Intermediate,
    /// 30×16 with 99 mines.
    Expert,
}

impl Level {
    /// The board's size and its number of mines.
    pub const fn board(self) -> (Size, usize) {
        match self {
            Self::Beginner => (Size::new(9, 9), 10),
            Self::Intermediate => (Size::new(16, 16), 40),
            Self::Expert => (Size::new(30, 16), 99),
        }
    }
}

/// What the first move on a dealt board is promised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FirstClick {
    /// It is a zero.
    #[default]
    Opening,
    /// It is not a mine.
    Safe,
}
