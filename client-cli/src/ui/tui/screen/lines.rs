//! The lines of text above and below the board.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use sapper_guide::{LessonMove, LessonStep, Tone, phrases};
use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{Millis, count};

use super::{notes, panel};
use crate::game::text;
use crate::game::view::RoomView;
use crate::storage::settings::Command;
use crate::ui::tui::app::App;
use crate::ui::tui::palette::Paint;
use crate::ui::tui::text::{fitting_hints, hints, wrapped};
use crate::ui::tui::theme::QUIET;

pub(super) fn title(app: &App, view: &RoomView) -> Line<'static> {
    let mut facts = vec![text::title(view)];
    if let Some(round) = view.guide().round {
        facts.push(format!("round {round}"));
    }
    let room = if view.room().public { "public room" } else { "room" };
    if view.server.is_some() && view.guide().invitation.is_some() {
        facts.push(format!("{room} {}", view.code()));
    }
    Line::from(vec![
        Span::styled(" Sapper  ", app.appearance.theme.text(Paint::Accent)),
        Span::styled(facts.join(" · "), QUIET),
    ])
}

pub(super) fn gauges(app: &App, view: &RoomView) -> Line<'static> {
    let state = view.minesweeper();
    let minutes = |time_ms: Millis| format!("{}:{:02}", time_ms / 60_000, time_ms / 1000 % 60);
    let limit = view.guide().time_limit_ms.map(|limit| format!(" / {}", minutes(limit))).unwrap_or_default();
    let is_editor = state.is_some_and(|state| state.mode == Mode::Editor && state.test_play.is_none());
    if let (true, Some(state)) = (is_editor, state) {
        return Line::styled(count(state.mines, "mine") + " ", Style::new().bold());
    }
    let clock = app.appearance.has_timer.then(|| minutes(view.elapsed_ms()) + &limit);
    let gauges = [
        state.and_then(|state| state.lives_left).map(|lives| format!("lives {lives}")),
        state.map(|state| format!("⚑ {}", state.mines_left)),
        clock,
    ];
    Line::styled(gauges.into_iter().flatten().collect::<Vec<_>>().join("   ") + " ", Style::new().bold())
}

/// The players, each with a square in their seat's colour. Without a panel, it shows
/// progress instead of roles.
pub(super) fn company(app: &App, view: &RoomView, width: usize) -> Line<'static> {
    let guide = view.guide();
    let players: Vec<_> = match panel::has_bars(view) && !app.shows_chat {
        true => view
            .progress()
            .into_iter()
            .map(|(it, percent)| (it, format!("{} {percent}%", view.member_view().who(it))))
            .collect(),
        false => guide
            .roster
            .iter()
            .filter(|entry| entry.seat.is_some())
            .map(|entry| (entry.player, entry.badge.clone()))
            .collect(),
    };
    let spans = |(player, text)| {
        [
            Span::styled(" ■ ", app.appearance.theme.text(Paint::Seat(view.seat(player)))),
            Span::raw(text + " "),
        ]
    };
    let line = |shown: usize| -> Line {
        let rest = match players.len() - shown {
            0 => guide.watching.clone(),
            more => Some(format!("+{more} more ({})", app.appearance.keymap.name(Command::People))),
        };
        players[..shown]
            .iter()
            .cloned()
            .flat_map(spans)
            .chain(rest.map(|rest| format!(" {rest}").into()))
            .collect()
    };
    (0..=players.len()).rev().map(line).find(|line| line.width() <= width).unwrap_or_default()
}

/// The score. Those of three or more Minesweeper players are in the panel instead.
pub(super) fn score(view: &RoomView) -> Line<'static> {
    if view.minesweeper().is_some() && panel::has_many_scores(view) {
        return Line::default();
    }
    Line::styled(view.guide().score.clone().map(|score| score + " ").unwrap_or_default(), Style::new().bold())
}

/// The headline, then as many notes as fit. A notice always gets a line.
pub(super) fn messages(
    app: &App,
    view: &RoomView,
    notes: &[String],
    width: u16,
    height: u16,
) -> Vec<Line<'static>> {
    let theme = app.appearance.theme;
    let height = usize::from(height);
    if let Some(cause) = view.outage() {
        let news = wrapped(phrases::RECONNECTING, width, theme.text(Paint::Bad));
        return news.into_iter().chain(wrapped(&text::sentence(cause), width, QUIET)).take(height).collect();
    }
    let notice = app.notice.as_ref();
    let notice =
        notice.map(|notice| wrapped(notice, width, theme.text(Paint::Notice).not_bold())).unwrap_or_default();
    let mut lines = state_of_play(app, view, width);
    let room = height.saturating_sub(notice.len()).max(usize::from(height > 1));
    let notes = notes.iter().flat_map(|note| wrapped(&note.replace('\n', "  "), width, Style::new()));
    notes::append(app, &mut lines, notes.collect(), width, room);
    lines.into_iter().take(room).chain(notice).take(height).collect()
}

fn state_of_play(app: &App, view: &RoomView, width: u16) -> Vec<Line<'static>> {
    let (theme, wrap) = (app.appearance.theme, |text: &str, style| wrapped(text, width, style));
    let (headline, tone) = text::headline(view);
    let style = match tone {
        Tone::Good => theme.text(Paint::Good),
        Tone::Bad => theme.text(Paint::Bad),
        Tone::Neutral | Tone::Quiet => Style::new().bold(),
    };
    let mut lines = wrap(&headline, style);
    if let Some(LessonStep { action, cell: pos, .. }) = view.guide().lesson {
        let (command, button) = if action == LessonMove::Flag {
            (Command::Flag, "right-click")
        } else {
            (Command::Open, "click")
        };
        lines.extend(wrap(
            &format!(
                "Go to {pos} with the arrows and press {}, or {button} it.",
                app.appearance.keymap.name(command)
            ),
            theme.text(Paint::Accent),
        ));
    }
    if let Some((link, reach)) = text::invitation(view).filter(|_| view.guide().shows_link) {
        let link = Span::styled(link, theme.text(Paint::Accent));
        let reach = Span::styled(format!(" (works {reach})"), QUIET);
        match link.width() + reach.width() + "Invite: ".len() <= width.into() {
            true => lines.push(Line::from(vec!["Invite: ".into(), link, reach])),
            false => lines.extend([wrap(&link.content, link.style), vec![reach.into()]].concat()),
        }
    }
    lines
}

pub(super) fn keys(app: &App, view: &RoomView, width: u16, height: u16) -> Vec<Line<'static>> {
    let theme = app.appearance.theme;
    let keymap = &app.appearance.keymap;
    if let Some((prompt, editor)) = &app.prompt {
        return vec![editor.line(&prompt.label(), theme, width)];
    }
    let offers = app.commands(view).into_iter().map(|(command, label)| (keymap.name(command), label));
    let last_key = |command| keymap.keys(command).last().map(ToString::to_string).unwrap_or_default();
    let walking = [([Command::Up, Command::Down], "walk"), ([Command::Left, Command::Right], "turn")];
    let walking = walking
        .into_iter()
        .filter(|_| app.walker.is_some() && !view.is_paused())
        .map(|(pair, label)| (pair.map(last_key).join(" "), label.into()));
    let steering = view.is_steering().then(|| ("arrows".into(), "steer".into()));
    let mut keys: Vec<_> = walking.chain(steering).chain(offers).collect();
    let fitting = (1..keys.len())
        .take_while(|&count| hints(theme, keys[..count].iter().cloned()).width() <= width.into())
        .count();
    let first = (height > 1)
        .then(|| hints(theme, keys.drain(..fitting.min(keys.len().saturating_sub(2)))).centered());
    first.into_iter().chain([fitting_hints(theme, keys, width)]).collect()
}
