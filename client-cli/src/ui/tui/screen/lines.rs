//! The lines of text above and below the board.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{Millis, Phase, PlayerId, Role};

use super::{panel, remarks};
use crate::game::input::CellInput;
use crate::game::view::RoomView;
use crate::game::{story, tutorial};
use crate::storage::settings::Command;
use crate::ui::tui::app::{App, Prompt, offers};
use crate::ui::tui::palette::Paint;
use crate::ui::tui::text::{fitting_hints, wrapped};
use crate::ui::tui::theme::QUIET;

pub(super) fn title(app: &App, view: &RoomView) -> Line<'static> {
    let mut facts = vec![story::title(view)];
    facts.extend(
        (!view.is_minesweeper() || view.details().mode.seats() > 1)
            .then(|| format!("round {}", view.game().round)),
    );
    let room = if view.room().public { "public room" } else { "room" };
    if view.server.is_some() {
        facts.push(format!("{room} {}", view.code()));
    }
    Line::from(vec![
        Span::styled(" Sapper  ", app.appearance.theme.text(Paint::Accent)),
        Span::styled(facts.join(" · "), QUIET),
    ])
}

pub(super) fn gauges(app: &App, view: &RoomView) -> Line<'static> {
    let details = view.details();
    let minutes = |time_ms: Millis| format!("{}:{:02}", time_ms / 60_000, time_ms / 1000 % 60);
    let limit = details.rules.time_limit_ms.filter(|_| details.mode != Mode::Daily);
    let limit = limit.map(|limit| format!(" / {}", minutes(limit))).unwrap_or_default();
    let clock = app.appearance.has_timer.then(|| minutes(view.elapsed_ms()) + &limit);
    let gauges = [
        details.lives_left.map(|lives| format!("lives {lives}")),
        view.is_minesweeper().then(|| format!("⚑ {}", details.mines_left)),
        clock,
    ];
    Line::styled(gauges.into_iter().flatten().collect::<Vec<_>>().join("   ") + " ", Style::new().bold())
}

/// Each name has a square in its seat's colour. Without a panel, progress takes the place of roles.
pub(super) fn company(app: &App, view: &RoomView) -> Line<'static> {
    let roster = story::roster(view);
    let members = &view.room().members;
    let players: Vec<_> = match panel::has_bars(view) && !app.shows_chat {
        true => story::progress(view)
            .into_iter()
            .map(|(it, percent)| (it, format!("{} {percent}%", view.who(it))))
            .collect(),
        false => roster
            .iter()
            .filter(|it| members[it].role != Role::Watcher)
            .map(|&it| (it, badge(view, it)))
            .collect(),
    };
    let spans = |(player, text)| {
        [
            Span::styled(" ■ ", app.appearance.theme.text(Paint::Seat(view.seat(player)))),
            Span::raw(text + " "),
        ]
    };
    players
        .into_iter()
        .flat_map(spans)
        .chain(story::watching(view).map(|watching| format!(" {watching}").into()))
        .collect()
}

/// As [`story::member`], but without what goes without saying, since many share one line.
fn badge(view: &RoomView, player: PlayerId) -> String {
    let member = &view.room().members[&player];
    let details = view.details();
    if details.mode.is_laid() || view.game().phase == Phase::Waiting {
        return story::member(view, player);
    }
    let notes = [
        view.letter(player).map(String::from),
        details.bombs.contains(&player).then(|| "bomb".into()),
        (!member.online).then(|| "offline".into()),
    ];
    [view.who(player)].into_iter().chain(notes.into_iter().flatten()).collect::<Vec<_>>().join(", ")
}

/// That of three racers or more takes too much room during play.
pub(super) fn score(view: &RoomView) -> Line<'static> {
    if view.game().phase != Phase::Over
        && view.is_minesweeper()
        && view.game().scores.as_ref().is_some_and(|scores| scores.len() > 2)
    {
        return Line::default();
    }
    Line::styled(story::score(view).map(|score| score + " ").unwrap_or_default(), Style::new().bold())
}

/// The headline, then as much of the rest as there are lines for. A notice always gets one.
pub(super) fn messages(
    app: &App,
    view: &RoomView,
    remarks: &[String],
    width: u16,
    height: u16,
) -> Vec<Line<'static>> {
    let theme = app.appearance.theme;
    let height = usize::from(height);
    if let Some(cause) = view.outage() {
        let news = wrapped("Reconnecting... your game is safe.", width, theme.text(Paint::Bad));
        return news.into_iter().chain(wrapped(&story::sentence(cause), width, QUIET)).take(height).collect();
    }
    let notice = app.notice.as_ref();
    let notice =
        notice.map(|notice| wrapped(notice, width, theme.text(Paint::Notice).not_bold())).unwrap_or_default();
    let mut lines = state_of_play(app, view, width);
    let room = height.saturating_sub(notice.len()).max(usize::from(height > 1));
    let remarks = remarks.iter().flat_map(|remark| wrapped(&remark.replace('\n', "  "), width, Style::new()));
    remarks::append(app, &mut lines, remarks.collect(), width, room);
    lines.into_iter().take(room).chain(notice).take(height).collect()
}

fn state_of_play(app: &App, view: &RoomView, width: u16) -> Vec<Line<'static>> {
    let (theme, wrap) = (app.appearance.theme, |text: &str, style| wrapped(text, width, style));
    let mood = match &view.game().result {
        Some(result) if result.winners.contains(&view.me) => theme.text(Paint::Good),
        Some(_) if view.is_seated() => theme.text(Paint::Bad),
        _ if view.has_turn() => theme.text(Paint::Good),
        _ if view.details().out || view.frozen_seconds() > 0 => theme.text(Paint::Bad),
        _ => Style::new().bold(),
    };
    let mut lines = wrap(&story::headline(view), mood);
    if let Some((input, pos)) = tutorial::advice(view).and_then(|advice| advice.step) {
        let (command, button) =
            if input == CellInput::Flag { (Command::Flag, "right-click") } else { (Command::Open, "click") };
        lines.extend(wrap(
            &format!(
                "Go to {pos} with the arrows and press {}, or {button} it.",
                app.appearance.keymap.name(command)
            ),
            theme.text(Paint::Accent),
        ));
    }
    let is_alone = view.room().members.len() == 1 && view.game().phase != Phase::Over;
    let is_inviting =
        is_alone || (view.room().free_seat && !view.is_under_way() && view.game().phase != Phase::Over);
    if let Some((link, reach)) = story::invitation(view).filter(|_| is_inviting && view.is_seated()) {
        let link = Span::styled(link, theme.text(Paint::Accent));
        let reach = Span::styled(format!(" (works {reach})"), QUIET);
        match link.width() + reach.width() + "Invite: ".len() <= width.into() {
            true => lines.push(Line::from(vec!["Invite: ".into(), link, reach])),
            false => lines.extend([wrap(&link.content, link.style), vec![reach.into()]].concat()),
        }
    }
    lines
}

pub(super) fn keys(app: &App, view: &RoomView, width: u16) -> Line<'static> {
    let theme = app.appearance.theme;
    let keymap = &app.appearance.keymap;
    if let Some((prompt, editor)) = &app.prompt {
        return editor.line(if *prompt == Prompt::Chat { "Say:" } else { "Go to cell:" }, theme, width);
    }
    let offers =
        offers(view, app.walker.is_some()).into_iter().map(|(command, label)| (keymap.name(command), label));
    let last_key = |command| keymap.keys(command).last().map(ToString::to_string).unwrap_or_default();
    let walking = [([Command::Up, Command::Down], "walk"), ([Command::Left, Command::Right], "turn")];
    let walking = walking
        .into_iter()
        .filter(|_| app.walker.is_some() && !view.details().paused)
        .map(|(pair, label)| (pair.map(last_key).join(" "), label));
    let steering = view.is_steering().then(|| ("arrows".into(), "steer"));
    fitting_hints(theme, walking.chain(steering).chain(offers).collect(), width)
}
