//! The ways in which every game refuses a move.

use sapper_protocol::{ErrorCode, Pos, Refusal, Size};

pub(crate) const IS_OVER: &str = "the round is over; play again for a new one";
pub(crate) const NOT_BEGUN: &str = "the round has not begun; it waits until all are ready";

/// The number of the cell that a move names.
pub(crate) fn locate(size: Size, pos: Pos) -> Result<usize, Refusal> {
    size.cell(pos).ok_or_else(|| {
        let last = size.pos(size.area() - 1);
        ErrorCode::OffBoard.because(format!("{pos} is off the board, which runs from a1 to {last}"))
    })
}

pub(crate) fn not_allowed<T>(why: &str) -> Result<T, Refusal> {
    Err(ErrorCode::NotAllowed.because(why))
}
