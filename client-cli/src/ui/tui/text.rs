//! Text helpers that all screens share.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::palette::Paint;
use super::theme::Theme;

/// Keys and what they do, side by side.
pub(super) fn hints<K: Into<String>, L: std::fmt::Display>(
    theme: Theme,
    keys: impl IntoIterator<Item = (K, L)>,
) -> Line<'static> {
    let spans = |(key, label): (K, _)| {
        ["  ".into(), Span::styled(key.into(), theme.text(Paint::Accent)), format!(" {label}").into()]
    };
    keys.into_iter().flat_map(spans).skip(1).collect()
}

/// Drops hints until the line fits. The last two always remain, since they show the help and quit.
pub(super) fn fitting_hints<L: std::fmt::Display + Clone>(
    theme: Theme,
    mut keys: Vec<(String, L)>,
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

/// Draws text at both ends of a line. If they overlap, the left one is cut.
pub(super) fn ends(frame: &mut Frame, area: Rect, left: Line, right: Line) {
    let [left_area, right_area] =
        Layout::horizontal([Fill(1), Length(right.width() as u16)]).spacing(1).areas(area);
    frame.render_widget(left, left_area);
    frame.render_widget(right, right_area);
}
