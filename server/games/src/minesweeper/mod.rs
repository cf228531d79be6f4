//! Minesweeper: one board, and the modes that are played on it.

mod attempt;
mod config;
mod deal;
mod draft;
mod duel;
mod field;
mod layout;
mod score;
mod solo;

pub(crate) use config::Config;
pub use deal::{Deal, Fill};
pub use duel::Duel;
pub use layout::{Layout, LayoutError};
use sapper_protocol::{ErrorCode, Pos, Refusal, Size};
pub use solo::Solo;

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
