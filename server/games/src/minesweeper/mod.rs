//! Minesweeper: one board, the modes that are played on it, and the solver that referees them.

mod attempt;
mod bot;
mod category;
mod clicks;
mod config;
mod coop;
mod crossfire;
mod daily;
mod draft;
mod duel;
mod field;
mod flags;
pub mod formats;
mod generate;
mod heat;
mod layout;
mod race;
mod score;
mod seal;
mod solver;
mod task;

pub(crate) use bot::decide;
pub use bot::self_play;
pub(crate) use category::timed_categories;
pub use clicks::Clicks;
pub(crate) use config::Config;
pub use config::{DAILY_LIMIT_MS, SettingsError, dealt_board};
pub(crate) use coop::Coop;
pub(crate) use crossfire::Crossfire;
pub(crate) use daily::Daily;
pub(crate) use duel::Duel;
pub(crate) use flags::Flags;
pub use generate::{Deal, DealError, Fill, Setup, Track, devious};
pub(crate) use layout::fingerprint;
pub use layout::{Layout, LayoutError};
pub(crate) use race::Race;
use sapper_protocol::minesweeper::State;
use sapper_protocol::{Details, GameState, Role};
pub(crate) use solver::annotate;
pub use solver::{Puzzle, Unsolved, hint, judge, probabilities, review};
pub(crate) use task::Task;

use crate::{IS_OVER, NOT_BEGUN, Rules, locate, not_allowed};

/// What every mode's state holds.
fn game_state(game: &dyn Rules, details: State, role: Role) -> GameState {
    let details = Details::Minesweeper(details.into());
    GameState { clock: game.clock(), ..GameState::new(details, game.phase(), game.round(), role) }
}
