//! Lays out a game's screen: who and how long above the board, what to do below it.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Flex, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};
use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{Phase, Role};

use super::app::App;
use super::keys::{self, Binding};
use super::theme::{ACCENT, BAD, GOOD, NOTICE, QUIET};
use super::viewport::GUTTER;
use super::{board, dialog};
use crate::seen::Seen;
use crate::story;

const MESSAGE_LINES: u16 = 3;
const PANEL_WIDTHS: std::ops::RangeInclusive<u16> = 28..=44;
const PANEL_LINES: u16 = 17;

pub(super) fn draw(frame: &mut Frame, app: &mut App, seen: &Seen) {
    let whole = frame.area();
    // The messages take whatever a tall window has to spare, and give way in a low one.
    let message_lines =
        if whole.height >= 30 { MESSAGE_LINES + 3 } else { MESSAGE_LINES.min(whole.height / 5) };
    let has_company = seen.server.is_some() || seen.details().mode != Mode::Solo;
    let (company_lines, message_lines) =
        if has_company { (1, message_lines) } else { (0, message_lines + 1) };
    let rows = [Length(1), Length(company_lines), Fill(1), Length(message_lines), Length(1)];
    let [title, company, board, messages, keys] = Layout::vertical(rows).areas(whole);

    ends(frame, title, title_line(seen), gauges(seen));
    if has_company {
        let score = story::score(seen).map(|score| format!("{score} ")).unwrap_or_default();
        ends(
            frame,
            company,
            format!(" {}", story::company(seen).join("  ·  ")).into(),
            Line::styled(score, Style::new().bold()),
        );
    }
    let fit = |space| app.viewport.fit(space, seen.field().size(), app.cursor, app.theme.has_colour);
    let (board, panel) = make_room_for_panel(board, fit(board).area.width + GUTTER);
    app.viewport = fit(board);
    let mut remarks: Vec<Line> = story::remarks(seen).into_iter().map(Line::from).collect();
    if let Some(risk) = seen.risk_elsewhere().filter(|&risk| app.shows_odds && risk < 1.0) {
        remarks.push(
            format!("Risks are in percent. Away from the numbers it is {}%.", story::risk(risk)).into(),
        );
    }
    if let Some(panel) = panel {
        let spaced = remarks.drain(..).flat_map(|remark| [remark, Line::default()]);
        let top = app.viewport.area.y.clamp(panel.y, panel.bottom().saturating_sub(PANEL_LINES).max(panel.y));
        let panel = Rect { y: top, height: panel.bottom() - top, ..panel };
        frame.render_widget(Paragraph::new(spaced.collect::<Vec<_>>()).wrap(Wrap { trim: true }), panel);
    }
    board::draw(frame.buffer_mut(), app, seen);
    let lines = message_lines_of(app, seen, remarks, messages.height.into());
    frame.render_widget(Paragraph::new(lines).centered().wrap(Wrap { trim: true }), messages);
    frame.render_widget(key_line(keys::bindings(seen), keys.width).centered(), keys);
    if let Some(open) = app.dialog {
        dialog::draw(frame, open, seen);
    }
}

/// Beside a narrow board the remarks get a panel. It is kept even while empty, so nothing jumps.
fn make_room_for_panel(space: Rect, board_width: u16) -> (Rect, Option<Rect>) {
    let spare = space.width.saturating_sub(board_width + 5).min(*PANEL_WIDTHS.end());
    if !PANEL_WIDTHS.contains(&spare) {
        return (space, None);
    }
    let [board, panel] =
        Layout::horizontal([board_width, spare].map(Length)).spacing(3).flex(Flex::Center).areas(space);
    (board, Some(panel))
}

/// The right end wins where the two meet.
fn ends(frame: &mut Frame, area: Rect, left: Line, right: Line) {
    let [left_area, right_area] =
        Layout::horizontal([Fill(1), Length(right.width() as u16)]).spacing(1).areas(area);
    frame.render_widget(left, left_area);
    frame.render_widget(right, right_area);
}

fn title_line(seen: &Seen) -> Line<'static> {
    let mut facts = vec![story::title(seen)];
    facts.extend((seen.details().mode == Mode::Duel).then(|| format!("round {}", seen.game().round)));
    facts.extend(seen.server.is_some().then(|| format!("room {}", seen.code())));
    Line::from(vec![Span::styled(" Sapper  ", ACCENT), Span::styled(facts.join(" · "), QUIET)])
}

fn gauges(seen: &Seen) -> Line<'static> {
    let minutes = |time_ms: u64| format!("{}:{:02}", time_ms / 60_000, time_ms / 1000 % 60);
    let limit =
        seen.details().rules.time_limit_ms.map(|limit| format!(" / {}", minutes(limit))).unwrap_or_default();
    Line::styled(
        format!("⚑ {}   {}{limit} ", seen.details().mines_left, minutes(seen.elapsed_ms())),
        Style::new().bold(),
    )
}

/// The headline, then as much of the rest as there are lines for. A notice always gets one.
fn message_lines_of<'a>(app: &App, seen: &Seen, remarks: Vec<Line<'a>>, room: usize) -> Vec<Line<'a>> {
    if let Some(cause) = seen.outage() {
        return vec![
            Line::styled("Reconnecting… your game is safe.", BAD),
            Line::styled(story::sentence(cause), QUIET),
        ];
    }
    let mood = match &seen.game().result {
        Some(result) if result.winners.contains(&seen.me) => GOOD,
        Some(_) if seen.game().role != Role::Watcher => BAD,
        _ => Style::new().bold(),
    };
    let mut lines = vec![Line::styled(story::headline(seen), mood)];
    let is_inviting =
        story::has_free_seat(seen) || (seen.details().mode == Mode::Solo && seen.game().phase != Phase::Over);
    if let Some((link, reach)) = story::invitation(seen).filter(|_| is_inviting) {
        lines.push(Line::from(vec![
            "Invite: ".into(),
            Span::styled(link, ACCENT),
            Span::styled(format!(" (works {reach})"), QUIET),
        ]));
    }
    lines.extend(remarks);
    if let Some(notice) = &app.notice {
        lines.truncate(room.saturating_sub(1));
        lines.push(Line::styled(notice.clone(), NOTICE));
    }
    lines
}

/// Where not all fit, the last two stay: they lead to the rest, and out.
fn key_line(mut bindings: Vec<Binding>, width: u16) -> Line<'static> {
    loop {
        let line = hints(bindings.iter().map(|binding| (binding.key_name(), binding.label)));
        if line.width() <= width.into() || bindings.len() <= 2 {
            return line;
        }
        bindings.remove(bindings.len() - 3);
    }
}

/// Keys and what they do, side by side.
pub(super) fn hints<K: Into<String>>(keys: impl IntoIterator<Item = (K, &'static str)>) -> Line<'static> {
    let spans = keys
        .into_iter()
        .flat_map(|(key, label)| ["  ".into(), Span::styled(key.into(), ACCENT), format!(" {label}").into()]);
    spans.skip(1).collect()
}
