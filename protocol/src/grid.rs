//! Where cells are, and which ones touch.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A column and a row, from 0. It may lie off any board. On the wire it is `[x, y]`.
///
/// ```
/// assert_eq!(sapper_protocol::Pos::new(2, 3).to_string(), "c4");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(from = "[i64; 2]", into = "[i64; 2]")]
pub struct Pos {
    /// The column.
    pub x: i64,
    /// The row.
    pub y: i64,
}

impl Pos {
    /// The cell in column `x` of row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    /// The letters that people call column `x` by: `a` to `z`, then `aa`, `ab` and so on.
    pub fn column_name(x: usize) -> String {
        let letter = char::from(b'a' + (x % 26) as u8);
        match x / 26 {
            0 => letter.to_string(),
            laps => format!("{}{letter}", Self::column_name(laps - 1)),
        }
    }
}

impl From<[i64; 2]> for Pos {
    fn from([x, y]: [i64; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Pos> for [i64; 2] {
    fn from(pos: Pos) -> Self {
        [pos.x, pos.y]
    }
}

/// Writes the cell as people name it, such as `c4`.
impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (usize::try_from(self.x), u64::try_from(self.y)) {
            (Ok(x), Ok(y)) => write!(f, "{}{}", Self::column_name(x), y + 1),
            _ => write!(f, "[{}, {}]", self.x, self.y),
        }
    }
}

/// The extent of a board. Its cells are numbered row by row, from 0.
///
/// ```
/// use sapper_protocol::{Pos, Size};
///
/// let size = Size::new(3, 3);
/// assert_eq!(size.cell(Pos::new(2, 1)), Some(5));
/// assert_eq!(size.neighbours(0).collect::<Vec<_>>(), [1, 3, 4]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Size {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl Size {
    /// A board of `width` columns and `height` rows.
    pub const fn new(width: usize, height: usize) -> Self {
        Self { width, height }
    }

    /// How many cells there are.
    pub const fn area(self) -> usize {
        self.width * self.height
    }

    /// The number of the cell at `pos`, unless that is off the board.
    pub fn cell(self, pos: Pos) -> Option<usize> {
        let (x, y) = (usize::try_from(pos.x).ok()?, usize::try_from(pos.y).ok()?);
        (x < self.width && y < self.height).then(|| y * self.width + x)
    }

    /// Where the cell with this number is.
    pub const fn pos(self, cell: usize) -> Pos {
        Pos::new((cell % self.width) as i64, (cell / self.width) as i64)
    }

    /// The up to eight cells that touch `cell`, in ascending order.
    #[inline]
    pub fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        let (x, y) = (cell % self.width, cell / self.width);
        let columns = x.saturating_sub(1)..self.width.min(x + 2);
        let rows = y.saturating_sub(1)..self.height.min(y + 2);
        rows.flat_map(move |y| columns.clone().map(move |x| y * self.width + x))
            .filter(move |&other| other != cell)
    }

    /// The cells that lie at most `reach` columns and rows from `centre`, row by row.
    pub fn square(self, centre: Pos, reach: i64) -> impl Iterator<Item = usize> {
        let around = move |at: i64| at.saturating_sub(reach)..=at.saturating_add(reach);
        around(centre.y).flat_map(move |y| around(centre.x).filter_map(move |x| self.cell(Pos { x, y })))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_go_on_after_z() {
        let names = [0, 25, 26, 27, 51, 52, 99].map(Pos::column_name);
        assert_eq!(names, ["a", "z", "aa", "ab", "az", "ba", "cv"]);
        assert_eq!(Pos::new(2, 3).to_string(), "c4");
    }

    #[test]
    fn neighbours_stop_at_the_edges() {
        let around = |cell| Size::new(3, 3).neighbours(cell).collect::<Vec<_>>();
        assert_eq!(around(0), [1, 3, 4]);
        assert_eq!(around(5), [1, 2, 4, 7, 8]);
        assert_eq!(around(4).len(), 8);
        assert_eq!(Size::new(1, 1).neighbours(0).count(), 0);
    }

    #[test]
    fn far_positions_are_off_the_board() {
        for [x, y] in [[-1, 0], [0, -1], [3, 0], [0, 2], [i64::MAX, i64::MAX], [i64::MIN, 0]] {
            assert_eq!(Size::new(3, 2).cell(Pos::new(x, y)), None, "{}", Pos::new(x, y));
        }
    }
}
