//! Draws the board.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};
use sapper_protocol::minesweeper::cell;
use sapper_protocol::{Phase, Pos, Role};

use super::app::App;
use super::theme::{self, ACCENT, QUIET};
use super::viewport::{GUTTER, Viewport};
use crate::seen::Seen;

const MINE: char = '●';

struct Tile {
    glyph: char,
    ink: Color,
    ground: Color,
    /// Stand on both sides of the glyph, so that a cursor shows without colour too.
    brackets: Option<[char; 2]>,
}

pub(super) fn draw(buffer: &mut Buffer, app: &App, seen: &Seen) {
    let view = &app.viewport;
    if view.columns == 0 || view.rows == 0 {
        return;
    }
    draw_labels(buffer, app, seen);
    for x in 0..view.columns {
        let mut above = None;
        for y in 0..view.rows {
            let tile = tile(Pos::new(view.first.x + i64::from(x), view.first.y + i64::from(y)), app, seen);
            draw_tile(buffer, app, x, y, &tile);
            draw_seam(buffer, view, x, view.line_of(y) - 1, above, Some(tile.ground));
            above = Some(tile.ground);
        }
        draw_seam(buffer, view, x, view.line_of(view.rows - 1) + 1, above, None);
    }
}

/// Whether our own cursor has anything to do. On a board that scrolls it always has.
fn has_cursor(app: &App, seen: &Seen) -> bool {
    let scrolls =
        usize::from(app.viewport.columns) * usize::from(app.viewport.rows) < seen.field().size().area();
    scrolls || seen.is(Phase::Laying, Role::Layer) || seen.is(Phase::Playing, Role::Sweeper)
}

fn tile(pos: Pos, app: &App, seen: &Seen) -> Tile {
    let shade = ((pos.x + pos.y) % 2) as usize;
    let (covered, open) = (theme::COVERED[shade], theme::OPEN[shade]);
    let draft = seen.layout().filter(|_| matches!(seen.game().phase, Phase::Laying | Phase::Waiting));
    let shown = draft.unwrap_or(seen.field()).get(pos).unwrap_or(cell::HIDDEN);
    let (glyph, ink, ground) = match (shown, cell::number(shown)) {
        _ if draft.is_some() && seen.details().start == Some(pos) => ('S', theme::INK, theme::START),
        (_, Some(0)) => (' ', theme::INK, open),
        (_, Some(number)) => (shown.into(), theme::NUMBERS[usize::from(number)], open),
        (cell::EXPLODED, _) => ('✱', theme::CHALK, theme::BLAST),
        (cell::WRONG_FLAG, _) => ('✗', theme::BLAST, open),
        (cell::FLAG, _) => ('⚑', theme::FLAG, covered),
        (cell::QUESTION, _) => ('?', theme::CHALK, covered),
        (cell::MINE, _) => (MINE, theme::INK, covered),
        (cell::HIDDEN, _) if seen.has_mine(pos) => (MINE, theme::INK, covered),
        (cell::HIDDEN, _) => ('·', theme::SPECK, covered),
        _ => (shown.into(), theme::INK, open),
    };
    let under = |ground, brackets| {
        let ink = if cell::number(shown).is_some() { ink } else { theme::INK };
        Tile { glyph, ink, ground, brackets: Some(brackets) }
    };
    if pos == app.cursor && has_cursor(app, seen) {
        under(theme::OWN_CURSOR, ['[', ']'])
    } else if seen.is_pointed_at(pos) {
        under(theme::OTHER_CURSOR, ['<', '>'])
    } else {
        Tile { glyph, ink, ground, brackets: None }
    }
}

fn draw_tile(buffer: &mut Buffer, app: &App, x: u16, y: u16, tile: &Tile) {
    let view = &app.viewport;
    let [before, after] = tile.brackets.unwrap_or([' ', ' ']);
    let text = match view.cell_width {
        2 => format!("{} ", tile.glyph),
        width => format!("{:^1$}", format!("{before}{}{after}", tile.glyph), width.into()),
    };
    let style = match (app.theme.has_colour, tile.brackets) {
        (true, _) => Style::new().fg(tile.ink).bg(tile.ground).bold(),
        (false, Some(['[', _])) => Modifier::REVERSED.into(),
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

fn draw_labels(buffer: &mut Buffer, app: &App, seen: &Seen) {
    let view = &app.viewport;
    let style = |is_current| if is_current && has_cursor(app, seen) { ACCENT } else { QUIET };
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
