//! Draws a board.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use sapper_protocol::Pos;

use super::palette::Paint;
use super::theme::{QUIET, Theme};
use super::tile::{OWN_CURSOR, Tile};
use super::viewport::{GUTTER, Viewport};

/// Draws the tiles and their labels, highlighting the labels of `cursor`'s row and column.
pub(super) fn draw(
    buffer: &mut Buffer,
    viewport: &Viewport,
    theme: Theme,
    cursor: Option<Pos>,
    tile_at: impl Fn(Pos) -> Tile,
) {
    if viewport.columns == 0 || viewport.rows == 0 {
        return;
    }
    draw_labels(buffer, viewport, theme, cursor);
    let reach = (viewport.cell_height - 1) / 2;
    for x in 0..viewport.columns {
        let mut above = None;
        for y in 0..viewport.rows {
            let tile = tile_at(Pos::new(viewport.first.x + i64::from(x), viewport.first.y + i64::from(y)));
            let left = viewport.left_of(x);
            let line = viewport.line_of(y);
            draw_tile(
                buffer,
                Rect::new(left, line - reach, viewport.cell_width, 2 * reach + 1),
                theme,
                &tile,
            );
            draw_seam(buffer, viewport, theme, (left, line - reach - 1), [above, Some(tile.ground)]);
            above = Some(tile.ground);
        }
        draw_seam(buffer, viewport, theme, (viewport.left_of(x), viewport.area.bottom() - 1), [above, None]);
    }
}

/// Draws one tile. If only one bracket fits, it is the closing one.
pub(super) fn draw_tile(buffer: &mut Buffer, area: Rect, theme: Theme, tile: &Tile) {
    let style = match tile.brackets {
        _ if theme.has_colour() => theme.tile(tile.ink, tile.ground),
        Some(brackets) if brackets == OWN_CURSOR.1 => Modifier::REVERSED.into(),
        Some(_) => Modifier::UNDERLINED.into(),
        // Two digits are a risk percentage. Underline them, so that they are not read as two cells' numbers.
        None if tile.text.chars().count() > 1 && tile.ink == Paint::Flag => {
            (Modifier::UNDERLINED | Modifier::BOLD).into()
        }
        None if tile.text.chars().count() > 1 => (Modifier::UNDERLINED | Modifier::DIM).into(),
        None => Style::new(),
    };
    for at in area.positions() {
        buffer[at].reset();
        buffer[at].set_style(style);
    }
    let length = tile.text.chars().count() as u16;
    let start = area.x + area.width.saturating_sub(length) / 2;
    let line = area.y + area.height / 2;
    let [before, after] = match (tile.brackets, area.width.saturating_sub(length)) {
        (Some(brackets), 2..) => brackets.map(Some),
        (Some([_, after]), 1) if !theme.has_colour() => [None, Some(after)],
        _ => [None; 2],
    };
    let glyphs = before.into_iter().chain(tile.text.chars()).chain(after);
    for (glyph, column) in glyphs.zip(start - u16::from(before.is_some())..area.right()) {
        buffer[(column, line)].set_char(glyph);
    }
}

/// The row that two tiles of even height share. Many fonts leave a gap above the upper half block,
/// so only the lower one is used.
fn draw_seam(
    buffer: &mut Buffer,
    viewport: &Viewport,
    theme: Theme,
    (left, line): (u16, u16),
    grounds: [Option<Paint>; 2],
) {
    let style = match grounds.map(|ground| ground.map(|paint| theme.colour(paint))) {
        _ if viewport.cell_height % 2 == 1 => return,
        [above, Some(below)] => Style::new().fg(below).bg(above.unwrap_or_default()),
        [above, None] => Style::new().fg(above.unwrap_or_default()).reversed(),
    };
    for column in left..left + viewport.cell_width {
        buffer[(column, line)].set_char('▄').set_style(style);
    }
}

fn draw_labels(buffer: &mut Buffer, viewport: &Viewport, theme: Theme, cursor: Option<Pos>) {
    let style = |is_current| if is_current { theme.text(Paint::Accent) } else { QUIET };
    for x in 0..viewport.columns {
        let column = viewport.first.x + i64::from(x);
        let name = Pos::column_name(column as usize);
        // Two letters fill a narrow cell, so only every other such name is written.
        if name.len() < viewport.cell_width.into() || (column - cursor.map_or(0, |pos| pos.x)) % 2 == 0 {
            let left = viewport.left_of(x) + (viewport.cell_width - 1) / 2;
            buffer.set_string(
                left,
                viewport.area.y - 1,
                name,
                style(cursor.is_some_and(|pos| pos.x == column)),
            );
        }
    }
    for y in 0..viewport.rows {
        let row = viewport.first.y + i64::from(y);
        let is_current = cursor.is_some_and(|pos| pos.y == row);
        buffer.set_string(
            viewport.area.x - GUTTER,
            viewport.line_of(y),
            format!("{:>3}", row + 1),
            style(is_current),
        );
    }
}
