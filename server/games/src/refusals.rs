//! The refusals that all games share.

use sapper_protocol::{ErrorCode, Pos, Refusal, Size};

pub(crate) const IS_OVER: &str = "the round is over; play again for a new one";
pub(crate) const NOT_BEGUN: &str = "the round has not begun; it waits until all are ready";

/// The index of the cell at `pos`. Refuses a position off the board.
pub(crate) fn locate(size: Size, pos: Pos) -> Result<usize, Refusal> {
    size.cell(pos).ok_or_else(|| {
        let last = size.pos(size.area() - 1);
        ErrorCode::OffBoard.because(format!("{pos} is off the board, which runs from a1 to {last}"))
    })
}

pub(crate) fn not_allowed<T>(why: &str) -> Result<T, Refusal> {
    Err(ErrorCode::NotAllowed.because(why))
}
