//! What the mouse does in a game.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use sapper_protocol::{Action, Pos};

use super::{App, Effect};
use crate::game::input::CellInput;
use crate::game::view::RoomView;

const WHEEL_CELLS: i64 = 3;

impl App {
    /// Moves the cursor, and scrolls the board with it if the board does not fit.
    fn scroll(&mut self, (right, down): (i64, i64), view: &RoomView) {
        let cells = if self.viewport.scrolls(view.field().size()) { WHEEL_CELLS } else { 1 };
        let Pos { x, y } = self.viewport.first;
        self.viewport.first = Pos::new(x + right * cells, y + down * cells);
        self.anchor = None;
        self.step((right * cells, down * cells), view);
    }

    /// Begins a stroke at the cursor, or continues one from `from`.
    fn paint(&mut self, from: Pos, view: &RoomView) -> Option<Effect> {
        let joins = self.stroke.is_some();
        let mine = *self.stroke.get_or_insert(!view.has_mine(self.cursor));
        let cells = if joins { line(from, self.cursor) } else { vec![self.cursor] };
        self.notice = None;
        (!cells.is_empty()).then(|| Action::Paint { cells, mine, joins }.into())
    }

    /// Handles a mouse event. In the first-person view, a click on the scene acts on the wall ahead.
    pub(super) fn click(&mut self, mouse: &MouseEvent, view: &RoomView) -> Option<Effect> {
        let was_pressed = self.is_pressed;
        let from = self.cursor;
        self.stroke.take_if(|_| !matches!(mouse.kind, MouseEventKind::Drag(_)));
        self.is_pressed &= !matches!(mouse.kind, MouseEventKind::Up(_));
        match mouse.kind {
            _ if self.walker.is_some() => {
                self.viewport.area.contains((mouse.column, mouse.row).into()).then_some(())?
            }
            MouseEventKind::ScrollUp => self.scroll((0, -1), view),
            MouseEventKind::ScrollDown => self.scroll((0, 1), view),
            MouseEventKind::ScrollLeft => self.scroll((-1, 0), view),
            MouseEventKind::ScrollRight => self.scroll((1, 0), view),
            _ => {
                self.anchor.get_or_insert(self.cursor);
                self.cursor = self
                    .viewport
                    .cell_at(mouse.column, mouse.row)
                    .filter(|&pos| view.field().get(pos).is_some())?;
            }
        }
        let is_laying = view.is_laying();
        let is_sweeping = view.is_sweeping();
        let input = match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) | MouseEventKind::Drag(MouseButton::Left)
                if view.is_drawing() && self.walker.is_none() =>
            {
                return self.paint(from, view);
            }
            MouseEventKind::Down(MouseButton::Right) if view.is_placing() => {
                self.overlays.is_vertical ^= true;
                return None;
            }
            MouseEventKind::Down(MouseButton::Right) if is_laying => CellInput::Start,
            // With the left button held, this is a two-button chord instead, which is sent on release.
            MouseEventKind::Down(MouseButton::Right) if is_sweeping && !was_pressed => CellInput::Flag,
            MouseEventKind::Down(MouseButton::Left | MouseButton::Middle) => {
                self.is_pressed = true;
                return None;
            }
            MouseEventKind::Up(MouseButton::Middle | MouseButton::Right) if was_pressed && is_sweeping => {
                CellInput::Chord
            }
            MouseEventKind::Up(MouseButton::Left)
                if was_pressed && (is_laying || is_sweeping || view.has_turn() || view.is_placing()) =>
            {
                CellInput::Press
            }
            _ => return None,
        };
        self.notice = None;
        self.input_at_cursor(input, view)
    }
}

/// The cells on the way from `from` to `to`, without the first. A fast mouse skips them.
fn line(from: Pos, to: Pos) -> Vec<Pos> {
    let steps = (to.x - from.x).abs().max((to.y - from.y).abs());
    let along = |from: i64, to: i64, step: i64| {
        from + ((to - from) as f64 * step as f64 / steps as f64).round() as i64
    };
    (1..=steps).map(|step| Pos::new(along(from.x, to.x, step), along(from.y, to.y, step))).collect()
}
