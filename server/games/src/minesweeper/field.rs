//! The board as a sweeper sees it.

use sapper_protocol::minesweeper::cell::{self, EXPLODED, FLAG, HIDDEN, MINE, QUESTION, WRONG_FLAG};
use sapper_protocol::{Board, Mark, Size};
use serde::{Deserialize, Serialize};

use crate::minefield::Layout;

/// The visible board. It holds no secret: a cell's content is copied from the [`Layout`] when it is opened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Field {
    board: Board,
    opened: usize,
    flags: usize,
}

impl Field {
    pub(super) fn new(size: Size) -> Self {
        Self { board: Board::filled(size, HIDDEN), opened: 0, flags: 0 }
    }

    pub(super) fn board(&self) -> &Board {
        &self.board
    }

    /// How many safe cells are open.
    pub(super) fn opened(&self) -> usize {
        self.opened
    }

    pub(super) fn flags(&self) -> usize {
        self.flags
    }

    pub(super) fn explosions(&self) -> usize {
        self.board.cells().iter().filter(|&&shown| shown == EXPLODED).count()
    }

    pub(super) fn can_open(&self, cell: usize) -> bool {
        cell::can_open(self.board[cell])
    }

    pub(super) fn flags_exactly(&self, layout: &Layout) -> bool {
        let unopened = || layout.mine_cells().filter(|&cell| self.board[cell] != EXPLODED);
        unopened().all(|cell| self.board[cell] == FLAG) && unopened().count() == self.flags
    }

    /// Shows a mine as found, with the `glyph` of the player who found it.
    pub(super) fn claim(&mut self, cell: usize, glyph: u8) {
        self.board[cell] = glyph;
    }

    pub(super) fn mark(&mut self, cell: usize, mark: Mark) {
        let was_flagged = self.board[cell] == FLAG;
        if was_flagged || self.can_open(cell) {
            self.flags += usize::from(mark == Mark::Flag);
            self.flags -= usize::from(was_flagged);
            self.board[cell] = cell::marked(mark);
        }
    }

    pub(super) fn open(&mut self, mut due: Vec<usize>, layout: &Layout, cascade: bool) {
        while let Some(cell) = due.pop() {
            if !self.can_open(cell) {
                continue;
            }
            if layout.is_mine(cell) {
                self.board[cell] = EXPLODED;
                continue;
            }
            self.board[cell] = layout.board()[cell];
            self.opened += 1;
            if cascade && self.board[cell] == b'0' {
                due.extend(layout.size().neighbours(cell).filter(|&other| self.can_open(other)));
            }
        }
    }

    /// The cells that a chord on `cell` opens. A mine that was survived counts as a flag.
    pub(super) fn chorded(&self, cell: usize) -> Vec<usize> {
        let around = self.board.size().neighbours(cell);
        let flags = around.clone().filter(|&other| matches!(self.board[other], FLAG | EXPLODED)).count();
        let has_its_flags = cell::number(self.board[cell]).map(usize::from) == Some(flags);
        around.filter(|&other| has_its_flags && self.can_open(other)).collect()
    }

    pub(super) fn show_win(&mut self, layout: &Layout) {
        layout.mine_cells().for_each(|cell| self.mark(cell, Mark::Flag));
    }

    pub(super) fn show_loss(&mut self, layout: &Layout) {
        for cell in 0..layout.size().area() {
            match (self.board[cell], layout.is_mine(cell)) {
                (HIDDEN | QUESTION, true) => self.board[cell] = MINE,
                (FLAG, false) => self.board[cell] = WRONG_FLAG,
                _ => {}
            }
        }
    }
}
