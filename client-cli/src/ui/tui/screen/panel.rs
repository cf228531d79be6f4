//! The panel beside the board: each player's progress, the notes, and the chat.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use sapper_protocol::Phase;
use sapper_protocol::minesweeper::Mode;

use super::notes;
use crate::game::text;
use crate::game::view::RoomView;
use crate::ui::tui::app::App;
use crate::ui::tui::palette::Paint;
use crate::ui::tui::text::wrapped;
use crate::ui::tui::theme::{QUIET, Theme};

const NAME_WIDTH: usize = 10;

/// However much else there is, the chat keeps this many lines.
const CHAT_LINES: usize = 4;

pub(super) fn draw(frame: &mut Frame, area: Rect, app: &App, view: &RoomView, notes: &[String]) {
    let style = |is_aside| if is_aside { QUIET } else { Style::new() };
    let recent = view.chat().iter().skip(view.chat().len().saturating_sub(area.height.into()));
    let chat: Vec<Line> =
        recent.flat_map(|line| wrapped(&text::chat_line(line), area.width, style(line.aside))).collect();
    let room = usize::from(area.height).saturating_sub(chat.len().min(CHAT_LINES));

    let mut lines = bars(view, app.appearance.theme, area.width, room);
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

/// Progress bars for the leaders, always including our own.
fn bars(view: &RoomView, theme: Theme, width: u16, most: usize) -> Vec<Line<'static>> {
    let mut shares = if has_bars(view) { view.progress() } else { Vec::new() };
    if let Some(own) =
        shares.iter().position(|share| share.0 == view.me).filter(|&own| own >= most && most > 0)
    {
        shares.swap(most - 1, own);
    }
    let length = usize::from(width).saturating_sub(NAME_WIDTH + 6);
    let bar = |(player, percent): (_, usize)| {
        let done = (length * percent).div_ceil(100);
        let colour = theme.text(Paint::Seat(view.seat(player)));
        Line::from(vec![
            Span::raw(text::column(&view.member_view().who(player), NAME_WIDTH) + " "),
            Span::styled("█".repeat(done), colour),
            Span::styled("░".repeat(length - done), QUIET),
            Span::raw(format!("{percent:>4}%")),
        ])
    };
    shares.into_iter().take(most).map(bar).collect()
}
