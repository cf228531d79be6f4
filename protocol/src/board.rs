//! A grid of characters, and the runs of cells in which two of them differ.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::{Pos, Size};

/// What a member sees of a board: one ASCII character a cell, indexed by cell number.
///
/// ```
/// use sapper_protocol::{Board, Pos, Run};
///
/// let mut board = Board::from_rows(&["1#", "##"])?;
/// board.apply(&Run(0, 1, "1F".into()))?;
/// assert_eq!(board.get(Pos::new(1, 1)), Some(b'F'));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "Rows", into = "Rows")]
pub struct Board {
    size: Size,
    cells: Vec<u8>,
}

/// Changed cells side by side: the column and row of the first, then the characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Run(pub usize, pub usize, pub String);

/// Why rows or a run do not make a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum BoardError {
    /// There are no cells, or the rows are not all as long as stated.
    #[error("the rows do not form a rectangle of the stated size")]
    Misshapen,
    /// A cell is not a printable ASCII character.
    #[error("a cell is not a printable ASCII character")]
    NotAscii,
    /// A run passes the end of its row, or has no row.
    #[error("a run of cells lies off the board")]
    OffBoard,
}

impl Board {
    /// A board with `cell` everywhere.
    pub fn filled(size: Size, cell: u8) -> Self {
        Self { size, cells: vec![cell; size.area()] }
    }

    /// Reads rows of equal length.
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self, BoardError> {
        let size = Size::new(rows.first().map_or(0, |row| row.as_ref().len()), rows.len());
        if size.area() == 0 || rows.iter().any(|row| row.as_ref().len() != size.width) {
            return Err(BoardError::Misshapen);
        }
        let cells: Vec<u8> = rows.iter().flat_map(|row| row.as_ref().bytes()).collect();
        check_printable(&cells)?;
        Ok(Self { size, cells })
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// All cells, row by row.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// The cell at `pos`, unless that is off the board.
    pub fn get(&self, pos: Pos) -> Option<u8> {
        self.size.cell(pos).map(|cell| self[cell])
    }

    /// The rows as text, from the top.
    pub fn rows(&self) -> Vec<String> {
        self.cells.chunks(self.size.width).map(text).collect()
    }

    /// Makes this board equal to `newer`, which has the same size, and returns what that changed.
    #[doc(hidden)]
    pub fn catch_up(&mut self, newer: &Self) -> Vec<Run> {
        let mut runs = Vec::new();
        self.catch_up_with(newer, |x, y, cells| runs.push(Run(x, y, cells.into())));
        runs
    }

    /// Like [`Board::catch_up`], but hands each run to `note` instead of allocating it.
    #[doc(hidden)]
    pub fn catch_up_with(&mut self, newer: &Self, mut note: impl FnMut(usize, usize, &str)) {
        let rows = self.cells.chunks_mut(self.size.width).zip(newer.cells.chunks(self.size.width));
        for (y, (old, new)) in rows.enumerate().filter(|(_, (old, new))| old != new) {
            let mut x = 0;
            while x < new.len() {
                let length = (x..new.len()).take_while(|&x| old[x] != new[x]).count();
                if length > 0 {
                    note(x, y, std::str::from_utf8(&new[x..x + length]).unwrap_or_default());
                }
                x += length + 1;
            }
            old.copy_from_slice(new);
        }
    }

    /// Writes a run of cells.
    pub fn apply(&mut self, Run(x, y, run): &Run) -> Result<(), BoardError> {
        check_printable(run.as_bytes())?;
        let row = self.cells.chunks_mut(self.size.width).nth(*y);
        let cells = row.and_then(|row| row.get_mut(*x..)?.get_mut(..run.len()));
        cells.ok_or(BoardError::OffBoard)?.copy_from_slice(run.as_bytes());
        Ok(())
    }
}

impl Index<usize> for Board {
    type Output = u8;

    #[inline]
    fn index(&self, cell: usize) -> &u8 {
        &self.cells[cell]
    }
}

impl IndexMut<usize> for Board {
    #[inline]
    fn index_mut(&mut self, cell: usize) -> &mut u8 {
        &mut self.cells[cell]
    }
}

fn text(cells: &[u8]) -> String {
    cells.iter().copied().map(char::from).collect()
}

fn check_printable(cells: &[u8]) -> Result<(), BoardError> {
    cells.iter().all(|cell| (b' '..=b'~').contains(cell)).then_some(()).ok_or(BoardError::NotAscii)
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Rows {
    width: usize,
    height: usize,
    rows: Vec<String>,
}

impl From<Board> for Rows {
    fn from(board: Board) -> Self {
        Self { width: board.size.width, height: board.size.height, rows: board.rows() }
    }
}

impl TryFrom<Rows> for Board {
    type Error = BoardError;

    fn try_from(Rows { width, height, rows }: Rows) -> Result<Self, BoardError> {
        let board = Self::from_rows(&rows)?;
        (board.size == Size::new(width, height)).then_some(board).ok_or(BoardError::Misshapen)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_hold_only_changed_cells() {
        let mut board = Board::from_rows(&["####", "####", "####"]).unwrap();
        let newer = Board::from_rows(&["01#F", "####", "#222"]).unwrap();
        let runs = board.catch_up(&newer);
        assert_eq!(runs, [Run(0, 0, "01".into()), Run(3, 0, "F".into()), Run(1, 2, "222".into())]);
        assert_eq!(board, newer);
    }

    #[test]
    fn a_bad_run_changes_nothing() {
        let mut board = Board::filled(Size::new(2, 2), b'#');
        for run in [Run(1, 0, "11".into()), Run(0, 2, "1".into()), Run(usize::MAX, 0, "1".into())] {
            assert_eq!(board.apply(&run), Err(BoardError::OffBoard));
        }
        assert_eq!(board.apply(&Run(0, 0, "\x1b".into())), Err(BoardError::NotAscii));
        assert_eq!(board.rows(), ["##", "##"]);
    }

    #[test]
    fn rows_must_match_the_stated_size() {
        for json in [r#"{"width":2,"height":1,"rows":["1"]}"#, r#"{"width":0,"height":0,"rows":[]}"#] {
            assert!(serde_json::from_str::<Board>(json).is_err(), "{json}");
        }
    }
}
