//! The rules of Sapper's games, with their solver, bots and file formats.
//!
//! Nothing here reads a clock, a socket or a random generator of its own. The time is passed in,
//! and whatever is random or slow is handed out as a [`Job`] and comes back as a [`Supply`]. So the
//! same calls always lead to the same [`Game`], and a stored record can be played again.
//!
//! This crate is a part of Sapper's programs, and any release may change it.

pub mod battleship;
mod bot;
mod budget;
mod game;
pub mod minesweeper;
mod report;
mod seats;
mod snake;
mod tictactoe;
mod turns;
mod work;

pub use bot::{Bot, Decision};
pub use budget::{Budget, TooHard};
pub use game::{Game, Progress, Rules, Seat, View};
pub use report::{About, Exhibit, Feat, Report, annotate, gives_away, timed_categories};
use sapper_protocol::{ErrorCode, Pos, Refusal, Size};
pub use work::{Job, Supply};

const IS_OVER: &str = "the round is over; play again for a new one";
const NOT_BEGUN: &str = "the round has not begun; it waits until all are ready";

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
