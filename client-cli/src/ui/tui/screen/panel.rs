//! The panel beside the board: each player's progress, the notes, and the chat.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;
use sapper_protocol::Phase;
use sapper_protocol::minesweeper::Mode;

use super::{notes, scoreboard};
use crate::game::text;
use crate::game::view::RoomView;
use crate::ui::tui::app::App;
use crate::ui::tui::text::wrapped;
use crate::ui::tui::theme::QUIET;

/// However much else there is, the chat keeps this many lines.
const CHAT_LINES: usize = 4;

pub(super) fn draw(frame: &mut Frame, area: Rect, app: &App, view: &RoomView, notes: &[String]) {
    let style = |is_aside| if is_aside { QUIET } else { Style::new() };
    let recent = view.chat().iter().skip(view.chat().len().saturating_sub(area.height.into()));
    let chat: Vec<Line> =
        recent.flat_map(|line| wrapped(&text::chat_line(line), area.width, style(line.aside))).collect();
    let room = usize::from(area.height).saturating_sub(chat.len().min(CHAT_LINES));

    let has_table = (has_bars(view) || has_many_scores(view)) && !view.guide().shows_scoreboard;
    let mut lines = if has_table {
        scoreboard::lines(view, app.appearance.theme, has_bars(view), area.width, room)
    } else {
        Vec::new()
    };
    let paragraph = |note: &String| [vec![Line::default()], wrapped(note, area.width, Style::new())].concat();
    let paragraphs = notes.iter().flat_map(paragraph).skip(lines.is_empty().into()).collect();
    notes::append(app, &mut lines, paragraphs, area.width, room);
    lines.extend((1..room).contains(&lines.len()).then(Line::default));
    let unseen = (lines.len() + chat.len()).saturating_sub(area.height.into());
    lines.extend(chat.into_iter().skip(unseen));
    frame.render_widget(Paragraph::new(lines), area);
}

/// Whether to show progress bars. Once a race is over, its ranking replaces them.
pub(super) fn has_bars(view: &RoomView) -> bool {
    view.minesweeper().is_some_and(|state| {
        let is_ranked = view.game().phase == Phase::Over && state.mode != Mode::Coop;
        state.progress.is_some() && !is_ranked
    })
}

/// Whether there are too many scores for the line above the board.
pub(super) fn has_many_scores(view: &RoomView) -> bool {
    view.guide().roster.iter().filter(|entry| entry.score.is_some()).count() > 2
}
