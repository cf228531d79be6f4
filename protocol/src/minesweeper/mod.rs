//! Minesweeper's settings, state and cell characters.

mod analysis;
mod commitment;
mod settings;
mod state;

pub use analysis::{Hint, Reasoning, Repair, Review, Stats, Steps, Verdict};
pub use commitment::commitment;
pub use settings::{FirstClick, Level, Mode, Settings};
pub use state::{DailyTry, Rules, Standing, State, Sweep};

/// The name of the board that is swept.
pub const FIELD: &str = "field";

/// The name of the board that shows every mine.
pub const LAYOUT: &str = "layout";

/// In crossfire, the name of the board that the other player sweeps.
pub const RIVAL: &str = "rival";

/// In crossfire, the name of the board that shows the mines of [`RIVAL`].
pub const RIVAL_LAYOUT: &str = "rival_layout";

/// In flags, how many cells a bomb reaches on each side of the one that it is thrown at.
pub const BOMB_REACH: i64 = 2;

/// The most columns or rows that a board may have.
pub const MAX_SIDE: usize = 100;

/// The characters of [`FIELD`] and [`LAYOUT`], besides the digits of open cells.
pub mod cell {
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

    /// Whether the cell is a mine that was opened, and so is known to all who see it.
    pub const fn is_known_mine(cell: u8) -> bool {
        cell == EXPLODED || cell == FOUND[0] || cell == FOUND[1]
    }

    /// What a hidden cell shows under `mark`.
    pub const fn marked(mark: crate::Mark) -> u8 {
        match mark {
            crate::Mark::Flag => FLAG,
            crate::Mark::Question => QUESTION,
            crate::Mark::None => HIDDEN,
        }
    }

    /// How many mines touch the cell, if it shows a number.
    pub const fn number(cell: u8) -> Option<u8> {
        if matches!(cell, b'0'..=b'8') { Some(cell - b'0') } else { None }
    }
}

/// The rows of a [`LAYOUT`] board as `load` takes them: only `*` and `.`.
pub fn mine_rows(layout: &crate::Board) -> Vec<String> {
    let is_safe = |c| c != char::from(cell::MINE);
    layout.rows().iter().map(|row| row.replace(is_safe, ".")).collect()
}
