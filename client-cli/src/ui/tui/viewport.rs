//! Where on the screen each cell of the board lies.

use ratatui::layout::Rect;
use sapper_protocol::{Pos, Size};

use super::theme::Theme;

/// The columns and rows of a cell, the largest first. A cell of even height shares a row with the
/// next: half blocks split it, which puts the character in the very middle of the tile.
const SCALES: [(u16, u16); 6] = [(11, 5), (9, 4), (7, 3), (5, 2), (3, 1), (2, 1)];

const MARGIN: i64 = 2;

/// Room for the row numbers.
pub(super) const GUTTER: u16 = 4;

/// The visible part of a board, with its scale and its position on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Viewport {
    /// The cells alone, without their labels.
    pub(super) area: Rect,
    pub(super) cell_width: u16,
    pub(super) cell_height: u16,
    /// The cell at the top left.
    pub(super) first: Pos,
    pub(super) columns: u16,
    pub(super) rows: u16,
}

impl Viewport {
    /// Centres the board at the largest scale that fits. Where none does, it scrolls to keep
    /// `focus` and the cells around it in sight.
    pub(super) fn fit(self, space: Rect, size: Size, focus: Pos, theme: Theme) -> Self {
        let room_across = space.width.saturating_sub(GUTTER);
        let room_down = space.height.saturating_sub(1);
        let fits = |&(width, height): &(u16, u16)| {
            (height == 1 || (theme.has_colour() && (height % 2 == 1 || !theme.is_ascii)))
                && size.width * usize::from(width) <= room_across.into()
                && size.height * usize::from(height) + usize::from(1 - height % 2) <= room_down.into()
        };
        let (cell_width, cell_height) = SCALES.into_iter().find(fits).unwrap_or(SCALES[SCALES.len() - 1]);
        let columns = size.width.min((room_across / cell_width).into()) as u16;
        let rows = size.height.min((room_down / cell_height).into()) as u16;
        let (width, height) = (columns * cell_width, rows * cell_height + 1 - cell_height % 2);
        let left = (space.width.saturating_sub(width) / 2).max(GUTTER);
        let top = 1 + room_down.saturating_sub(height) / 2;
        let first = Pos::new(
            scroll(self.first.x, focus.x, columns, size.width),
            scroll(self.first.y, focus.y, rows, size.height),
        );
        let area = Rect::new(space.x + left, space.y + top, width, height);
        Self { area, cell_width, cell_height, first, columns, rows }
    }

    /// Scrolls to put `focus` in the middle, as far as the board's edges allow.
    pub(super) fn centred(self, size: Size, focus: Pos) -> Self {
        let first = |focus: i64, shown: u16, total| within(focus - i64::from(shown) / 2, shown.into(), total);
        Self {
            first: Pos::new(first(focus.x, self.columns, size.width), first(focus.y, self.rows, size.height)),
            ..self
        }
    }

    pub(super) fn scrolls(&self, size: Size) -> bool {
        usize::from(self.columns) * usize::from(self.rows) < size.area()
    }

    pub(super) fn shows(&self, pos: Pos) -> bool {
        (0..self.columns.into()).contains(&(pos.x - self.first.x))
            && (0..self.rows.into()).contains(&(pos.y - self.first.y))
    }

    pub(super) fn cell_at(&self, column: u16, row: u16) -> Option<Pos> {
        if self.rows == 0 || !self.area.contains((column, row).into()) {
            return None;
        }
        let x = (column - self.area.x) / self.cell_width;
        let y = ((row - self.area.y) / self.cell_height).min(self.rows - 1);
        Some(Pos::new(self.first.x + i64::from(x), self.first.y + i64::from(y)))
    }

    /// The screen column at which the visible column `x` begins.
    pub(super) fn left_of(&self, x: u16) -> u16 {
        self.area.x + x * self.cell_width
    }

    /// The screen row that holds the characters of the visible row `y`.
    pub(super) fn line_of(&self, y: u16) -> u16 {
        self.area.y + y * self.cell_height + self.cell_height / 2
    }
}

/// The first visible cell on one axis. It scrolls just enough after a small move, and recentres after a jump.
fn scroll(first: i64, focus: i64, shown: u16, total: usize) -> i64 {
    let shown = i64::from(shown);
    let margin = MARGIN.min((shown - 1) / 2);
    let followed = first.min(focus - margin).max(focus + margin - shown + 1);
    let first = if (followed - first).abs() > shown / 2 { focus - shown / 2 } else { followed };
    within(first, shown, total)
}

fn within(first: i64, shown: i64, total: usize) -> i64 {
    first.min(total as i64 - shown).max(0)
}
