//! The solver. It is complete, and reads only what a player sees: the numbers and the mine count.
//!
//! A `Position` makes the deductions that one or two numbers allow. The remaining `frontier` splits into
//! independent regions. Each becomes a `Diagram`, whose paths are its possible mine arrangements. Weighting
//! those by the ways to place the remaining mines gives the exact odds.

mod deduce;
mod diagram;
mod frontier;
mod hint;
mod judge;
mod odds;
mod pairs;
mod path;
mod position;
mod weight;

pub use hint::hint;
pub(crate) use hint::review;
pub use judge::judge;
pub(crate) use judge::{Walk, difficulty};
pub(crate) use odds::Odds;
pub use odds::probabilities;
pub(crate) use path::path_step;
pub(crate) use position::{CellState, Position, Status};
use sapper_protocol::Board;
use sapper_protocol::minesweeper::cell;

use crate::TooHard;

/// All that a sweeper knows for sure. Flags and marks are not part of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VisibleBoard {
    field: Board,
    mines: usize,
}

impl VisibleBoard {
    /// Takes the numbers of `field` and the mines that have been opened; every other cell counts as hidden.
    pub fn new(field: &Board, mines: usize) -> Self {
        let mut field = field.clone();
        for at in 0..field.size().area() {
            if cell::is_known_mine(field[at]) {
                field[at] = cell::EXPLODED;
            } else if cell::number(field[at]).is_none() {
                field[at] = cell::HIDDEN;
            }
        }
        Self { field, mines }
    }

    /// Numbers, `#`, and `X` for a known mine.
    pub fn field(&self) -> &Board {
        &self.field
    }

    /// How many mines the whole board has.
    pub fn mines(&self) -> usize {
        self.mines
    }

    fn known_mines(&self) -> impl Iterator<Item = usize> {
        (0..self.field.size().area()).filter(|&at| self.field[at] == cell::EXPLODED)
    }

    fn numbers(&self) -> impl Iterator<Item = (usize, u8)> {
        self.field.cells().iter().enumerate().filter_map(|(at, &shown)| Some((at, cell::number(shown)?)))
    }
}

/// Why the solver has no answer for a [`VisibleBoard`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsolved {
    /// No layout fits.
    #[error("no arrangement of the mines fits these numbers and the mine count")]
    Impossible,
    /// It would take too long.
    #[error(transparent)]
    TooHard(#[from] TooHard),
}
