//! Snapshot tests of the screens, and tests of the effects that input produces.

mod input;
mod pictures;

use crossterm::event::{Event, KeyCode};
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::{Frame, Terminal};
use serde_json::Value;

use super::app::{App, Effect};
use super::theme::Theme;
use super::{Appearance, screen};
use crate::game::view::RoomView;
use crate::game::view::tests::{ANN, BOB, snapshot};
use crate::storage::settings::{Colours, Keymap, ThemeName};

pub(super) fn view(state: Value, boards: &[(&str, &[&str])]) -> RoomView {
    let me = if state["role"] == "layer" { ANN } else { BOB };
    RoomView::new(me, "192.168.1.20".parse().ok(), snapshot(state, boards)).unwrap()
}

fn appearance(colours: Colours) -> Appearance {
    let theme = Theme { name: ThemeName::Dark, colours, is_ascii: false };
    Appearance { theme, keymap: Keymap::default(), has_timer: true, has_bell: true }
}

pub(super) fn app(view: &RoomView) -> App {
    App::new(view, appearance(Colours::None))
}

fn render(theme: Theme, (width, height): (u16, u16), draw: impl FnOnce(&mut Frame)) -> Buffer {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    let drawn = terminal.draw(|frame| {
        draw(frame);
        theme.finish(frame.buffer_mut());
    });
    drawn.unwrap().buffer.clone()
}

fn text(buffer: &Buffer) -> String {
    let rows = buffer.content.chunks(buffer.area.width.into());
    rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_owned() + "\n")
        .collect()
}

pub(super) fn picture(app: &mut App, view: &RoomView, size: (u16, u16)) -> String {
    text(&render(app.appearance.theme, size, |frame| screen::draw(frame, app, view)))
}

/// The effects of typing `keys`.
pub(super) fn press(app: &mut App, view: &RoomView, keys: &str) -> Vec<Effect> {
    let code = |key| match key {
        '\r' => KeyCode::Enter,
        '\t' => KeyCode::Tab,
        '\x1b' => KeyCode::Esc,
        key => KeyCode::Char(key),
    };
    keys.chars().filter_map(|key| app.handle(&Event::Key(code(key).into()), view)).collect()
}
