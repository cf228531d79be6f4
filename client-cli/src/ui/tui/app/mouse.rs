//! What the mouse does in a game.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use sapper_protocol::Pos;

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

    /// Handles a mouse event. In the first-person view, a click on the scene acts on the wall ahead.
    pub(super) fn click(&mut self, mouse: &MouseEvent, view: &RoomView) -> Option<Effect> {
        let was_pressed = self.is_pressed;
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
