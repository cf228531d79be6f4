//! A minimap for a board that scrolls, with the visible part marked.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use sapper_protocol::minesweeper::cell;
use sapper_protocol::{Pos, Size};

use crate::game::kinds;
use crate::game::view::RoomView;
use crate::ui::tui::palette::Paint;
use crate::ui::tui::theme::Theme;
use crate::ui::tui::viewport::Viewport;

/// The block of cells that one character stands for. It is twice as tall as wide, to keep the aspect ratio.
fn block(size: Size, space: Rect) -> Size {
    let across = size.width.div_ceil(space.width.max(1).into());
    let width = across.max(size.height.div_ceil(2 * usize::from(space.height.max(1))));
    Size::new(width, 2 * width)
}

/// Returns how many rows of `space` it took.
pub(super) fn draw(
    buffer: &mut Buffer,
    space: Rect,
    view: &RoomView,
    viewport: &Viewport,
    cursor: Pos,
    theme: Theme,
) -> u16 {
    let field = view.field();
    let landmarks = kinds::of(view).landmarks();
    let size = field.size();
    let block = block(field.size(), space);
    let (columns, rows) =
        (size.width.div_ceil(block.width) as u16, size.height.div_ceil(block.height) as u16);
    let area = Rect { width: columns, height: rows, ..space }.intersection(space);
    for at in area.positions() {
        let corner = Pos::new(
            i64::from(at.x - area.x) * block.width as i64,
            i64::from(at.y - area.y) * block.height as i64,
        );
        let cells = (0..block.area())
            .map(|index| block.pos(index))
            .map(|Pos { x, y }| Pos::new(corner.x + x, corner.y + y));
        let unsolved = cells.clone().filter(|&pos| field.get(pos).is_some_and(cell::can_open)).count();
        let (glyph, ground) = match unsolved {
            0 => (' ', Paint::Open(false)),
            _ if unsolved * 2 < block.area() => ('·', Paint::Open(true)),
            _ => ('░', Paint::Covered(false)),
        };
        let landmark =
            landmarks.chars().find(|&it| cells.clone().any(|pos| field.get(pos) == Some(it as u8)));
        let (glyph, style) = match cells.clone().any(|pos| viewport.shows(pos)) {
            _ if cells.clone().any(|pos| pos == cursor) => ('+', theme.tile(Paint::Ink, Paint::Cursor)),
            _ if let Some(landmark) = landmark => (landmark, theme.tile(Paint::Number(3), ground)),
            true if theme.has_colour() => (glyph, theme.tile(Paint::Covered(false), Paint::Clue)),
            true => (glyph, Style::new().reversed()),
            false => (glyph, theme.tile(Paint::Speck, ground)),
        };
        buffer[at].set_char(glyph).set_style(style);
    }
    area.height
}
