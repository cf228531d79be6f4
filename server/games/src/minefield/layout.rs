//! Where the mines are.

use sapper_protocol::minesweeper::cell::{MINE, SAFE};
use sapper_protocol::minesweeper::{MAX_SIDE, mine_rows};
use sapper_protocol::{Board, Size};
use serde::{Deserialize, Serialize};
use sha1::{Digest, Sha1};

/// The mines of a board, with the number that each other cell would show.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Layout {
    board: Board,
    mines: usize,
}

/// Why rows are not a layout. Rows and columns count from 1 here, as people do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum LayoutError {
    #[error("a board has 1 to {MAX_SIDE} columns and rows, and this one is {0}")]
    Size(Size),
    #[error("row {row} has {found} cells, but the first row has {expected}")]
    Ragged { row: usize, found: usize, expected: usize },
    #[error("row {row}, column {column} holds {found:?}; write * for a mine and . for a safe cell")]
    Character { row: usize, column: usize, found: char },
}

impl Layout {
    /// A board without mines.
    pub fn empty(size: Size) -> Self {
        Self { board: Board::filled(size, b'0'), mines: 0 }
    }

    /// Refuses a size that Minesweeper does not support.
    pub(crate) fn check_size(size: Size) -> Result<(), LayoutError> {
        let fits = [size.width, size.height].iter().all(|side| (1..=MAX_SIDE).contains(side));
        fits.then_some(()).ok_or(LayoutError::Size(size))
    }

    /// Reads rows of `*` and `.`.
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self, LayoutError> {
        let size = Size::new(rows.first().map_or(0, |row| row.as_ref().chars().count()), rows.len());
        Self::check_size(size)?;
        let mut layout = Self::empty(size);
        for (y, row) in rows.iter().map(AsRef::as_ref).enumerate() {
            let found = row.chars().count();
            if found != size.width {
                return Err(LayoutError::Ragged { row: y + 1, found, expected: size.width });
            }
            for (x, found) in row.chars().enumerate() {
                match u8::try_from(found) {
                    Ok(MINE) => layout.set(y * size.width + x, true),
                    Ok(SAFE) => {}
                    _ => return Err(LayoutError::Character { row: y + 1, column: x + 1, found }),
                }
            }
        }
        Ok(layout)
    }

    /// Rows of `*` and `.`.
    pub fn rows(&self) -> Vec<String> {
        mine_rows(&self.board)
    }

    /// The board with every cell shown: `*` or a number.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.board.size()
    }

    /// How many mines there are.
    pub fn mines(&self) -> usize {
        self.mines
    }

    /// How many cells are not mines.
    pub fn safe_cells(&self) -> usize {
        self.size().area() - self.mines
    }

    /// Whether `cell` holds a mine.
    pub fn is_mine(&self, cell: usize) -> bool {
        self.board[cell] == MINE
    }

    /// The cells that hold mines, in ascending order.
    pub fn mine_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.size().area()).filter(|&cell| self.is_mine(cell))
    }

    /// Lays or lifts a mine.
    pub fn set(&mut self, cell: usize, mine: bool) {
        if self.is_mine(cell) == mine {
            return;
        }
        let mut touching = 0;
        for other in self.size().neighbours(cell) {
            match (self.is_mine(other), mine) {
                (true, _) => touching += 1,
                (false, true) => self.board[other] += 1,
                (false, false) => self.board[other] -= 1,
            }
        }
        self.board[cell] = if mine { MINE } else { b'0' + touching };
        self.mines = if mine { self.mines + 1 } else { self.mines - 1 };
    }
}

/// A hash that identifies the mine positions of `board`.
pub(crate) fn fingerprint(board: &Board) -> String {
    hex::encode(Sha1::digest(mine_rows(board).join("/")))
}

impl From<Layout> for Vec<String> {
    fn from(layout: Layout) -> Self {
        layout.rows()
    }
}

impl TryFrom<Vec<String>> for Layout {
    type Error = LayoutError;

    fn try_from(rows: Vec<String>) -> Result<Self, LayoutError> {
        Self::from_rows(&rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_follow_the_mines() {
        let mut layout = Layout::from_rows(&["**.", "...", "..*"]).unwrap();
        assert_eq!(layout.board().rows(), ["**1", "232", "01*"]);
        layout.set(1, false);
        layout.set(1, false);
        assert_eq!(layout.board().rows(), ["*10", "121", "01*"]);
        assert_eq!((layout.mines(), layout.safe_cells()), (2, 7));
    }

    #[test]
    fn bad_rows_are_refused_with_their_place() {
        let error = |rows: &[&str]| Layout::from_rows(rows).unwrap_err();
        assert_eq!(error(&[]), LayoutError::Size(Size::new(0, 0)));
        assert_eq!(error(&["."; 101]), LayoutError::Size(Size::new(1, 101)));
        assert_eq!(error(&["..", "."]), LayoutError::Ragged { row: 2, found: 1, expected: 2 });
        assert_eq!(error(&["..", ".ж"]), LayoutError::Character { row: 2, column: 2, found: 'ж' });
    }
}
