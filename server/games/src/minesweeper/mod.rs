//! Minesweeper: one board, the modes that are played on it, and the solver that referees them.

mod attempt;
mod bot;
mod clicks;
mod config;
mod draft;
mod duel;
mod field;
pub mod formats;
mod generate;
mod layout;
mod score;
mod solo;
mod solver;
mod task;

pub(crate) use bot::decide;
pub use bot::self_play;
pub use clicks::Clicks;
pub(crate) use config::Config;
pub use config::{SettingsError, dealt_board};
pub use duel::Duel;
pub use generate::{Deal, DealError, Fill, Setup, devious};
pub use layout::{Layout, LayoutError};
use sapper_protocol::{ErrorCode, Pos, Refusal, Size};
pub use solo::Solo;
pub use solver::{Puzzle, Unsolved, hint, judge, probabilities, review};
pub(crate) use task::Task;

/// The number of the cell that a move names.
fn locate(size: Size, pos: Pos) -> Result<usize, Refusal> {
    size.cell(pos).ok_or_else(|| {
        let last = size.pos(size.area() - 1);
        ErrorCode::OffBoard.because(format!("{pos} is off the board, which runs from a1 to {last}"))
    })
}

fn not_allowed<T>(why: &str) -> Result<T, Refusal> {
    Err(ErrorCode::NotAllowed.because(why))
}
