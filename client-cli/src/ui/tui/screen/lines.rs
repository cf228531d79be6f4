//! The lines of text above and below the board.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{Millis, Phase, PlayerId, Role};

use super::{panel, remarks};
use crate::game::input::Touch;
use crate::game::view::Seen;
use crate::game::{story, tutorial};
use crate::storage::settings::Command;
use crate::ui::tui::app::{App, Prompt, offers};
use crate::ui::tui::palette::Paint;
use crate::ui::tui::text::{fitting_hints, wrapped};
use crate::ui::tui::theme::QUIET;

pub(super) fn title(app: &App, seen: &Seen) -> Line<'static> {
    let mut facts = vec![story::title(seen)];
    facts.extend(
        (!seen.is_minesweeper() || seen.details().mode.seats() > 1)
            .then(|| format!("round {}", seen.game().round)),
    );
    let room = if seen.room().public { "public room" } else { "room" };
    facts.extend(seen.server.is_some().then(|| format!("{room} {}", seen.code())));
    Line::from(vec![
        Span::styled(" Sapper  ", app.look.theme.text(Paint::Accent)),
        Span::styled(facts.join(" · "), QUIET),
    ])
}

pub(super) fn gauges(app: &App, seen: &Seen) -> Line<'static> {
    let details = seen.details();
    let minutes = |time_ms: Millis| format!("{}:{:02}", time_ms / 60_000, time_ms / 1000 % 60);
    let limit = details.rules.time_limit_ms.filter(|_| details.mode != Mode::Daily);
    let limit = limit.map(|limit| format!(" / {}", minutes(limit))).unwrap_or_default();
    let clock = app.look.has_timer.then(|| minutes(seen.elapsed_ms()) + &limit);
    let gauges = [
        details.lives_left.map(|lives| format!("lives {lives}")),
        seen.is_minesweeper().then(|| format!("⚑ {}", details.mines_left)),
        clock,
    ];
    Line::styled(gauges.into_iter().flatten().collect::<Vec<_>>().join("   ") + " ", Style::new().bold())
}

/// Each name has a square in its seat's colour. Without a panel, progress takes the place of roles.
pub(super) fn company(app: &App, seen: &Seen) -> Line<'static> {
    let (roster, members) = (story::roster(seen), &seen.room().members);
    let players: Vec<_> = match panel::has_bars(seen) && !app.shows_chat {
        true => story::progress(seen)
            .into_iter()
            .map(|(it, percent)| (it, format!("{} {percent}%", seen.who(it))))
            .collect(),
        false => roster
            .iter()
            .filter(|it| members[it].role != Role::Watcher)
            .map(|&it| (it, badge(seen, it)))
            .collect(),
    };
    let spans = |(player, text)| {
        [Span::styled(" ■ ", app.look.theme.text(Paint::Seat(seen.seat(player)))), Span::raw(text + " ")]
    };
    players
        .into_iter()
        .flat_map(spans)
        .chain(story::watching(seen).map(|watching| format!(" {watching}").into()))
        .collect()
}

/// As [`story::member`], but without what goes without saying, since many share one line.
fn badge(seen: &Seen, player: PlayerId) -> String {
    let (member, details) = (&seen.room().members[&player], seen.details());
    if details.mode.is_laid() || seen.game().phase == Phase::Waiting {
        return story::member(seen, player);
    }
    let notes = [
        seen.letter(player).map(String::from),
        details.bombs.contains(&player).then(|| "bomb".into()),
        (!member.online).then(|| "offline".into()),
    ];
    [seen.who(player)].into_iter().chain(notes.into_iter().flatten()).collect::<Vec<_>>().join(", ")
}

/// That of three racers or more takes too much room during play.
pub(super) fn score(seen: &Seen) -> Line<'static> {
    if seen.game().phase != Phase::Over
        && seen.is_minesweeper()
        && seen.game().scores.as_ref().is_some_and(|scores| scores.len() > 2)
    {
        return Line::default();
    }
    Line::styled(story::score(seen).map(|score| score + " ").unwrap_or_default(), Style::new().bold())
}

/// The headline, then as much of the rest as there are lines for. A notice always gets one.
pub(super) fn messages(
    app: &App,
    seen: &Seen,
    remarks: &[String],
    width: u16,
    height: u16,
) -> Vec<Line<'static>> {
    let (theme, height) = (app.look.theme, usize::from(height));
    if let Some(cause) = seen.outage() {
        let news = wrapped("Reconnecting... your game is safe.", width, theme.text(Paint::Bad));
        return news.into_iter().chain(wrapped(&story::sentence(cause), width, QUIET)).take(height).collect();
    }
    let notice = app.notice.as_ref();
    let notice =
        notice.map(|notice| wrapped(notice, width, theme.text(Paint::Notice).not_bold())).unwrap_or_default();
    let (mut lines, room) =
        (state_of_play(app, seen, width), height.saturating_sub(notice.len()).max(usize::from(height > 1)));
    let remarks = remarks.iter().flat_map(|remark| wrapped(&remark.replace('\n', "  "), width, Style::new()));
    remarks::append(app, &mut lines, remarks.collect(), width, room);
    lines.into_iter().take(room).chain(notice).take(height).collect()
}

fn state_of_play(app: &App, seen: &Seen, width: u16) -> Vec<Line<'static>> {
    let (theme, wrap) = (app.look.theme, |text: &str, style| wrapped(text, width, style));
    let mood = match &seen.game().result {
        Some(result) if result.winners.contains(&seen.me) => theme.text(Paint::Good),
        Some(_) if seen.is_seated() => theme.text(Paint::Bad),
        _ if seen.has_turn() => theme.text(Paint::Good),
        _ if seen.details().out || seen.frozen_seconds() > 0 => theme.text(Paint::Bad),
        _ => Style::new().bold(),
    };
    let mut lines = wrap(&story::headline(seen), mood);
    if let Some((touch, pos)) = tutorial::advice(seen).and_then(|advice| advice.step) {
        let (command, button) =
            if touch == Touch::Flag { (Command::Flag, "right-click") } else { (Command::Open, "click") };
        lines.extend(wrap(
            &format!(
                "Go to {pos} with the arrows and press {}, or {button} it.",
                app.look.keymap.name(command)
            ),
            theme.text(Paint::Accent),
        ));
    }
    let is_alone = seen.room().members.len() == 1 && seen.game().phase != Phase::Over;
    let is_inviting =
        is_alone || (seen.room().free_seat && !seen.is_under_way() && seen.game().phase != Phase::Over);
    if let Some((link, reach)) = story::invitation(seen).filter(|_| is_inviting && seen.is_seated()) {
        let (link, reach) =
            (Span::styled(link, theme.text(Paint::Accent)), Span::styled(format!(" (works {reach})"), QUIET));
        match link.width() + reach.width() + "Invite: ".len() <= width.into() {
            true => lines.push(Line::from(vec!["Invite: ".into(), link, reach])),
            false => lines.extend([wrap(&link.content, link.style), vec![reach.into()]].concat()),
        }
    }
    lines
}

pub(super) fn keys(app: &App, seen: &Seen, width: u16) -> Line<'static> {
    let (theme, keymap) = (app.look.theme, &app.look.keymap);
    if let Some((prompt, typing)) = &app.prompt {
        return typing.line(if *prompt == Prompt::Chat { "Say:" } else { "Go to cell:" }, theme, width);
    }
    let offers =
        offers(seen, app.walker.is_some()).into_iter().map(|(command, label)| (keymap.name(command), label));
    let last_key = |command| keymap.keys(command).last().map(ToString::to_string).unwrap_or_default();
    let walking = [([Command::Up, Command::Down], "walk"), ([Command::Left, Command::Right], "turn")];
    let walking = walking
        .into_iter()
        .filter(|_| app.walker.is_some() && !seen.details().paused)
        .map(|(pair, label)| (pair.map(last_key).join(" "), label));
    let steering = seen.is_steering().then(|| ("arrows".into(), "steer"));
    fitting_hints(theme, walking.chain(steering).chain(offers).collect(), width)
}
