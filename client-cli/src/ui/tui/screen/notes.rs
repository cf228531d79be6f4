//! The notes, fitted into the space available.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use sapper_guide::{analysis, phrases};

use crate::game::text;
use crate::game::view::RoomView;
use crate::storage::settings::Command;
use crate::ui::tui::app::App;
use crate::ui::tui::text::wrapped;
use crate::ui::tui::theme::QUIET;

pub(super) fn of(app: &App, view: &RoomView) -> Vec<String> {
    let risk = view.risk_elsewhere().filter(|&risk| app.overlays.shows_odds && risk < 1.0);
    let odds = risk.map(|risk| format!("{} {}%.", phrases::RISK_ELSEWHERE, analysis::risk(risk)));
    text::notes(view).into_iter().chain(odds).collect()
}

/// Adds to `lines` as many `notes` as fit, and says how to see the rest.
pub(super) fn append(
    app: &App,
    lines: &mut Vec<Line<'static>>,
    mut notes: Vec<Line<'static>>,
    width: u16,
    height: usize,
) {
    let room = height.saturating_sub(lines.len());
    let key = app.appearance.keymap.name(Command::Details);
    if notes.len() <= room {
        return lines.append(&mut notes);
    } else if room > 1 {
        lines.extend(notes.drain(..room - 1));
        return lines.push(Line::styled(format!("... {key} for the rest"), QUIET));
    }
    let mark = Span::styled(format!(" ... {key}"), QUIET.not_bold());
    let width = width.saturating_sub(mark.width() as u16);
    let first = notes.iter().map(ToString::to_string).find(|line| !line.is_empty()).unwrap_or_default();
    lines.extend(wrapped(&first, width, Style::new()).into_iter().take(room));
    if let Some(last) = lines.iter_mut().take(height).rfind(|line| line.width() <= width.into()) {
        last.push_span(mark);
    }
}
