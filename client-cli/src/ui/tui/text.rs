//! Lines of text, as every screen makes them.

use crossterm::event::{Event, KeyCode};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use sapper_protocol::printable;

use super::palette::Paint;
use super::theme::Theme;
use crate::storage::settings::Key;

/// As long as a server takes a chat message by default, and longer than any link.
const MAX_TYPED_CHARS: usize = 500;

/// Keys and what they do, side by side.
pub(super) fn hints<K: Into<String>>(
    theme: Theme,
    keys: impl IntoIterator<Item = (K, &'static str)>,
) -> Line<'static> {
    let spans = |(key, label): (K, _)| {
        ["  ".into(), Span::styled(key.into(), theme.text(Paint::Accent)), format!(" {label}").into()]
    };
    keys.into_iter().flat_map(spans).skip(1).collect()
}

/// Where not all fit, the last two stay: they lead to the rest, and out.
pub(super) fn fitting_hints(
    theme: Theme,
    mut keys: Vec<(String, &'static str)>,
    width: u16,
) -> Line<'static> {
    loop {
        let line = hints(theme, keys.iter().cloned());
        if line.width() <= width.into() || keys.len() <= 2 {
            return line.centered();
        }
        keys.remove(keys.len() - 3);
    }
}

pub(super) fn wrapped(text: &str, width: u16, style: Style) -> Vec<Line<'static>> {
    let lines = textwrap::wrap(text, usize::from(width).max(1));
    lines.into_iter().map(|line| Line::styled(line.into_owned(), style)).collect()
}

/// Writes at both ends of a line. The right end wins where the two meet.
pub(super) fn ends(frame: &mut Frame, area: Rect, left: Line, right: Line) {
    let [left_area, right_area] =
        Layout::horizontal([Fill(1), Length(right.width() as u16)]).spacing(1).areas(area);
    frame.render_widget(left, left_area);
    frame.render_widget(right, right_area);
}

/// A line that is being typed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct LineEditor(String);

pub(super) enum Typed {
    Unfinished,
    Cancelled,
    Entered(String),
}

impl LineEditor {
    pub(super) fn take(&mut self, event: &Event) -> Typed {
        match (event, event.as_key_event().map(|key| key.code)) {
            (_, Some(KeyCode::Esc)) => return Typed::Cancelled,
            (_, Some(KeyCode::Enter)) if self.0.trim().is_empty() => return Typed::Cancelled,
            (_, Some(KeyCode::Enter)) => return Typed::Entered(self.0.trim().into()),
            (_, Some(KeyCode::Backspace)) => drop(self.0.pop()),
            (Event::Key(key), Some(KeyCode::Char(typed))) if Key::of(key).is_some() => self.0.push(typed),
            (Event::Paste(text), _) => self.0 += &printable(text),
            _ => {}
        }
        self.0 = self.0.chars().take(MAX_TYPED_CHARS).collect();
        Typed::Unfinished
    }

    /// Its end, where not all of it fits.
    pub(super) fn line(&self, label: &str, theme: Theme, width: u16) -> Line<'static> {
        let label = Span::styled(format!(" {label} "), theme.text(Paint::Accent));
        let mut shown = self.0.chars();
        while label.width() + Span::raw(shown.as_str()).width() >= width.into() && shown.next().is_some() {}
        Line::from(vec![label, format!("{}_", shown.as_str()).into()])
    }
}
