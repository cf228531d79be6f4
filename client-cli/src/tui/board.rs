//! Draws the board.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};
use sapper_protocol::Pos;

use super::app::App;
use super::theme::{ACCENT, QUIET};
use super::tile::{OWN_CURSOR, Tile, Tiles};
use super::viewport::{GUTTER, Viewport};
use crate::seen::Seen;

pub(super) fn draw(buffer: &mut Buffer, app: &App, seen: &Seen) {
    let view = &app.viewport;
    if view.columns == 0 || view.rows == 0 {
        return;
    }
    let tiles = Tiles::new(app, seen);
    draw_labels(buffer, app, tiles.has_cursor());
    for x in 0..view.columns {
        let mut above = None;
        for y in 0..view.rows {
            let tile = tiles.at(Pos::new(view.first.x + i64::from(x), view.first.y + i64::from(y)));
            draw_tile(buffer, app, x, y, &tile);
            draw_seam(buffer, view, x, view.line_of(y) - 1, above, Some(tile.ground));
            above = Some(tile.ground);
        }
        draw_seam(buffer, view, x, view.line_of(view.rows - 1) + 1, above, None);
    }
}

fn draw_tile(buffer: &mut Buffer, app: &App, x: u16, y: u16, tile: &Tile) {
    let view = &app.viewport;
    let [before, after] = tile.brackets.unwrap_or([' ', ' ']);
    let (bracketed, width) = (format!("{before}{}{after}", tile.text), usize::from(view.cell_width));
    let text = if bracketed.chars().count() <= width {
        format!("{bracketed:^width$}")
    } else {
        format!("{:^width$}", tile.text)
    };
    let style = match (app.theme.has_colour, tile.brackets) {
        (true, _) => Style::new().fg(tile.ink).bg(tile.ground).bold(),
        (false, Some(OWN_CURSOR)) => Modifier::REVERSED.into(),
        (false, Some(_)) => Modifier::UNDERLINED.into(),
        (false, None) => Style::new(),
    };
    buffer.set_string(view.left_of(x), view.line_of(y), text, style);
}

/// The row that two tall tiles share. Many fonts leave a gap above the upper half block, so only
/// the lower one is used.
fn draw_seam(
    buffer: &mut Buffer,
    view: &Viewport,
    x: u16,
    line: u16,
    above: Option<Color>,
    below: Option<Color>,
) {
    let style = match (above, below) {
        _ if view.cell_height == 1 => return,
        (above, Some(below)) => Style::new().fg(below).bg(above.unwrap_or_default()),
        (above, None) => Style::new().fg(above.unwrap_or_default()).reversed(),
    };
    buffer.set_string(view.left_of(x), line, "▄".repeat(view.cell_width.into()), style);
}

fn draw_labels(buffer: &mut Buffer, app: &App, has_cursor: bool) {
    let view = &app.viewport;
    let style = |is_current| if is_current && has_cursor { ACCENT } else { QUIET };
    for x in 0..view.columns {
        let column = view.first.x + i64::from(x);
        let name = Pos::column_name(column as usize);
        // Two letters fill a narrow cell, so only every other such name is written.
        if name.len() < view.cell_width.into() || (column - app.cursor.x) % 2 == 0 {
            let left = view.left_of(x) + (view.cell_width - 1) / 2;
            buffer.set_string(left, view.area.y - 1, name, style(column == app.cursor.x));
        }
    }
    for y in 0..view.rows {
        let row = view.first.y + i64::from(y);
        buffer.set_string(
            view.area.x - GUTTER,
            view.line_of(y),
            format!("{:>3}", row + 1),
            style(row == app.cursor.y),
        );
    }
}
