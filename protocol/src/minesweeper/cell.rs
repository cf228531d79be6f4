//! The characters of a field and of a layout, besides the digits of open cells.

use crate::Mark;

/// Not opened and not marked.
pub const HIDDEN: u8 = b'#';
/// Flagged. After a win, every mine.
pub const FLAG: u8 = b'F';
/// Under a question mark.
pub const QUESTION: u8 = b'?';
/// A mine that was opened.
pub const EXPLODED: u8 = b'X';
/// A mine of a layout. After a loss, a mine of the field that had no flag.
pub const MINE: u8 = b'*';
/// After a loss, a flag on a safe cell.
pub const WRONG_FLAG: u8 = b'!';
/// A safe cell, in the rows of a `layout` setting or a `load`.
pub const SAFE: u8 = b'.';

/// In flags, a mine that the first or the second seat has found.
pub const FOUND: [u8; 2] = *b"AB";

/// Whether the cell is covered and has no flag on it.
pub const fn can_open(cell: u8) -> bool {
    matches!(cell, HIDDEN | QUESTION)
}

/// Whether the cell is a mine that was opened, and so is known to all who see it.
pub const fn is_known_mine(cell: u8) -> bool {
    cell == EXPLODED || cell == FOUND[0] || cell == FOUND[1]
}

/// What a hidden cell shows under `mark`.
pub const fn marked(mark: Mark) -> u8 {
    match mark {
        Mark::Flag => FLAG,
        Mark::Question => QUESTION,
        Mark::None => HIDDEN,
    }
}

/// How many mines touch the cell, if it shows a number.
pub const fn number(cell: u8) -> Option<u8> {
    if matches!(cell, b'0'..=b'8') { Some(cell - b'0') } else { None }
}
