//! What the creator of a room asks for.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Millis, Pos, Size};

/// The settings of a Minesweeper room. Whatever is left out takes the mode's default.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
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
    /// Whether a dealt board can always be cleared without a guess. On by default in a race.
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
    /// In solo and co-op, how many mines it takes to lose. One by default.
    pub lives: Option<u32>,
    /// In a race or crossfire, how long a mine stops a player. Without it, a mine puts them out.
    pub freeze_ms: Option<Millis>,
    /// In the mode `puzzle`, its code.
    pub puzzle: Option<String>,
    /// In solo, the round is a lesson: the guide explains each step, and nothing is recorded.
    pub lesson: Option<bool>,
    /// A race goes on until everyone has finished, and gives points for places.
    pub everyone_finishes: Option<bool>,
    /// With `everyone_finishes`, how many rounds make a series.
    pub rounds: Option<u32>,
}

/// The ways to play Minesweeper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum Mode {
    /// One sweeper and a dealt board.
    #[default]
    Solo,
    /// One player lays the mines and the other sweeps.
    Duel,
    /// Everyone sweeps one board together.
    Coop,
    /// Everyone sweeps a copy of one board, and the first to clear it wins.
    Race,
    /// Two players take turns to look for the mines.
    Flags,
    /// Two players lay at once, and then sweep each other's boards at once.
    Crossfire,
    /// One sweeper and the server's board of the day.
    Daily,
    /// One layer draws a board to publish.
    Editor = 8,
    /// One sweeper and a board that someone has published.
    Puzzle = 9,
    /// A mode from a newer version.
    #[serde(other)]
    Unknown = 7,
}

impl Mode {
    /// Every mode that needs no other setting. That leaves out [`Mode::Puzzle`].
    pub const ALL: &[Self] = &[
        Self::Solo,
        Self::Duel,
        Self::Coop,
        Self::Race,
        Self::Flags,
        Self::Crossfire,
        Self::Daily,
        Self::Editor,
    ];

    /// Its name on the wire.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Solo => "solo",
            Self::Duel => "duel",
            Self::Coop => "coop",
            Self::Race => "race",
            Self::Flags => "flags",
            Self::Crossfire => "crossfire",
            Self::Daily => "daily",
            Self::Editor => "editor",
            Self::Puzzle => "puzzle",
            Self::Unknown => "unknown",
        }
    }

    /// How many can play.
    pub const fn seats(self) -> usize {
        match self {
            Self::Solo | Self::Daily | Self::Editor | Self::Puzzle | Self::Unknown => 1,
            Self::Duel | Self::Flags | Self::Crossfire => 2,
            Self::Coop | Self::Race => 16,
        }
    }

    /// The size and the number of mines where the settings name none.
    pub const fn usual_board(self) -> (Size, usize) {
        match self {
            Self::Duel | Self::Crossfire | Self::Editor | Self::Puzzle => (Size::new(8, 8), 10),
            Self::Flags => (Size::new(16, 16), 51),
            Self::Race | Self::Daily => Level::Intermediate.board(),
            Self::Solo | Self::Coop | Self::Unknown => Level::Beginner.board(),
        }
    }

    /// Whether the players lay the mines.
    pub const fn is_laid(self) -> bool {
        matches!(self, Self::Duel | Self::Crossfire | Self::Editor)
    }

    /// Such as `race 16x16, 40 mines`.
    #[doc(hidden)]
    pub fn title(self, size: Size, mines: usize) -> String {
        format!("{} {size}, {}", self.name(), crate::count(mines, "mine"))
    }
}

/// The three classic boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum Level {
    /// 9×9 with 10 mines.
    Beginner,
    /// 16×16 with 40 mines.
    Intermediate,
    /// 30×16 with 99 mines.
    Expert,
}

impl Level {
    /// From the easiest.
    pub const ALL: &[Self] = &[Self::Beginner, Self::Intermediate, Self::Expert];

    /// Its name on the wire.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Beginner => "beginner",
            Self::Intermediate => "intermediate",
            Self::Expert => "expert",
        }
    }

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum FirstClick {
    /// It is a zero.
    #[default]
    Opening,
    /// It is not a mine.
    Safe,
}
