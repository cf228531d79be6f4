//! What the mouse does in a game.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use sapper_protocol::Pos;

use super::{App, Effect};
use crate::game::input::Touch;
use crate::game::view::Seen;

const WHEEL_CELLS: i64 = 3;

impl App {
    /// Moves the board along with the cursor, where it can move.
    fn scroll(&mut self, (right, down): (i64, i64), seen: &Seen) {
        let cells = if self.viewport.scrolls(seen.field().size()) { WHEEL_CELLS } else { 1 };
        let Pos { x, y } = self.viewport.first;
        (self.viewport.first, self.anchor) = (Pos::new(x + right * cells, y + down * cells), None);
        self.step((right * cells, down * cells), seen);
    }

    /// In the first-person view a click on the scene means the wall ahead.
    pub(super) fn click(&mut self, mouse: &MouseEvent, seen: &Seen) -> Option<Effect> {
        let was_pressed = self.is_pressed;
        self.is_pressed &= !matches!(mouse.kind, MouseEventKind::Up(_));
        match mouse.kind {
            _ if self.walker.is_some() => {
                self.viewport.area.contains((mouse.column, mouse.row).into()).then_some(())?
            }
            MouseEventKind::ScrollUp => self.scroll((0, -1), seen),
            MouseEventKind::ScrollDown => self.scroll((0, 1), seen),
            MouseEventKind::ScrollLeft => self.scroll((-1, 0), seen),
            MouseEventKind::ScrollRight => self.scroll((1, 0), seen),
            _ => {
                self.anchor.get_or_insert(self.cursor);
                self.cursor = self
                    .viewport
                    .cell_at(mouse.column, mouse.row)
                    .filter(|&pos| seen.field().get(pos).is_some())?;
            }
        }
        let (is_laying, is_sweeping) = (seen.is_laying(), seen.is_sweeping());
        let touch = match mouse.kind {
            MouseEventKind::Down(MouseButton::Right) if seen.is_placing() => {
                self.aids.is_vertical ^= true;
                return None;
            }
            MouseEventKind::Down(MouseButton::Right) if is_laying => Touch::Start,
            // With the left button held it is the classic chord, which the left one's release makes.
            MouseEventKind::Down(MouseButton::Right) if is_sweeping && !was_pressed => Touch::Flag,
            MouseEventKind::Down(MouseButton::Left | MouseButton::Middle) => {
                self.is_pressed = true;
                return None;
            }
            MouseEventKind::Up(MouseButton::Middle | MouseButton::Right) if was_pressed && is_sweeping => {
                Touch::Chord
            }
            MouseEventKind::Up(MouseButton::Left)
                if was_pressed && (is_laying || is_sweeping || seen.has_turn() || seen.is_placing()) =>
            {
                Touch::Press
            }
            _ => return None,
        };
        self.notice = None;
        self.touch(touch, seen)
    }
}
