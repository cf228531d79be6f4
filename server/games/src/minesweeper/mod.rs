//! Minesweeper: the modes that are played on a [minefield](crate::minefield), and their bots.

mod annotate;
mod attempt;
mod bot;
mod category;
mod config;
mod coop;
mod crossfire;
mod draft;
mod duel;
mod editor;
mod field;
mod flags;
mod moves;
mod publishing;
mod race;
mod race_round;
mod score;
mod seal;
mod series;
mod shared_board;
mod task;

pub use annotate::annotate;
pub(crate) use bot::decide;
pub use bot::self_play;
pub use category::timed_categories;
pub(crate) use config::ModeConfig;
pub use config::{DAILY_LIMIT_MS, SettingsError, dealt_board};
pub(crate) use coop::Coop;
pub(crate) use crossfire::Crossfire;
pub(crate) use duel::Duel;
pub(crate) use editor::Editor;
pub(crate) use flags::Flags;
pub use publishing::Publishable;
pub(crate) use race::Race;
use sapper_protocol::minesweeper::State;
use sapper_protocol::{Details, GameState, Role};
pub(crate) use shared_board::SharedBoard;

pub(crate) use task::Task;

use crate::Rules;

/// Builds the part of the [`GameState`] that all modes share.
fn game_state(game: &dyn Rules, details: State, role: Role) -> GameState {
    let details = Details::Minesweeper(details.into());
    GameState { clock: game.clock(), ..GameState::new(details, game.phase(), game.round(), role) }
}
