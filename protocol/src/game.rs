//! Which game a room plays.

use serde::{Deserialize, Serialize};

use crate::minesweeper::{self, Mode};
use crate::{battleship, snake, tictactoe};

/// Which game a room is for, and how it is played.
///
/// ```
/// use sapper_protocol::GameSettings;
/// use sapper_protocol::minesweeper::{Level, Mode, Settings};
///
/// let mut settings = Settings::default();
/// settings.mode = Some(Mode::Race);
/// settings.level = Some(Level::Expert);
/// let game = GameSettings::Minesweeper(settings);
/// assert_eq!((game.name(), game.seats()), ("race", 16));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum GameSettings {
    /// Minesweeper, in any mode.
    Minesweeper(minesweeper::Settings),
    /// Battleship.
    Battleship(battleship::Settings),
    /// Tic-tac-toe, up to 15×15.
    Tictactoe(tictactoe::Settings),
    /// Snake.
    Snake(snake::Settings),
}

/// The duel, which is what Sapper is for.
impl Default for GameSettings {
    fn default() -> Self {
        Mode::Duel.into()
    }
}

impl From<Mode> for GameSettings {
    fn from(mode: Mode) -> Self {
        Self::Minesweeper(minesweeper::Settings { mode: Some(mode), ..Default::default() })
    }
}

impl GameSettings {
    /// Each Minesweeper mode and then each other game, with its defaults.
    pub fn all() -> impl Iterator<Item = Self> {
        let others = [
            Self::Battleship(Default::default()),
            Self::Tictactoe(Default::default()),
            Self::Snake(Default::default()),
        ];
        Mode::ALL.iter().copied().map(Self::from).chain(others)
    }

    /// The Minesweeper mode, or another game's kind.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Minesweeper(settings) => settings.mode.unwrap_or_default().name(),
            Self::Battleship(_) => battleship::KIND,
            Self::Tictactoe(_) => tictactoe::KIND,
            Self::Snake(_) => snake::KIND,
        }
    }

    /// How many can play.
    pub fn seats(&self) -> usize {
        match self {
            Self::Minesweeper(settings) => settings.mode.unwrap_or_default().seats(),
            Self::Battleship(_) | Self::Tictactoe(_) => 2,
            Self::Snake(_) => snake::cell::HEADS.len(),
        }
    }
}

/// The state that belongs to one kind of game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum Details {
    /// Minesweeper, in any mode.
    Minesweeper(Box<minesweeper::State>),
    /// Battleship.
    Battleship(Box<battleship::State>),
    /// Tic-tac-toe.
    Tictactoe(tictactoe::State),
    /// Snake.
    Snake(snake::State),
    /// A game from a newer server.
    #[serde(other)]
    Unknown,
}
