//! Who is in the room, in words.

use std::cmp::Reverse;

use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{ChatLine, Member, Phase, PlayerId, Role, printable};

use crate::game::view::RoomView;

/// Such as `ann (you) lays` or `bob sweeps, offline`.
pub(crate) fn member(view: &RoomView, player: PlayerId) -> String {
    let Some(member) = view.room().members.get(&player) else { return String::new() };
    let is_gathering = view.game().phase == Phase::Waiting && view.details().mode != Mode::Duel;
    let is_over = view.game().phase == Phase::Over;
    let part = match member.role {
        Role::Watcher | Role::Unknown => "watches",
        _ if is_gathering && member.ready => "is ready",
        _ if is_gathering => "is not ready",
        Role::Layer if is_over => "laid",
        Role::Sweeper if is_over => "swept",
        Role::Sweeper if player == view.me && view.details().out => "is out",
        Role::Layer => "lays",
        Role::Sweeper => "sweeps",
        Role::Player => &view
            .letter(player)
            .map_or(if is_over { "played" } else { "plays" }.into(), |letter| format!("is {letter}")),
    };
    let you = if player == view.me { " (you)" } else { "" };
    let bomb = if view.details().bombs.contains(&player) { ", has a bomb" } else { "" };
    format!("{}{you} {part}{bomb}{}", view.name(player), if member.online { "" } else { ", offline" })
}

/// The members by seat, and then the watchers. A player is shown none of those during play, since
/// a name can coach as well as the chat can.
pub(crate) fn roster(view: &RoomView) -> Vec<PlayerId> {
    let mut members: Vec<_> = view.room().members.iter().collect();
    members.retain(|(_, member)| member.role != Role::Watcher || !(view.is_seated() && view.is_under_way()));
    members.sort_by_key(|(_, member)| (member.role == Role::Watcher, member.seat));
    members.into_iter().map(|(&player, _)| player).collect()
}

/// Each player, and then how many are watching.
pub(crate) fn company(view: &RoomView) -> Vec<String> {
    let players = roster(view).into_iter().filter(|player| view.room().members[player].role != Role::Watcher);
    players.map(|player| member(view, player)).chain(watching(view)).collect()
}

pub(crate) fn watching(view: &RoomView) -> Option<String> {
    let watchers = view.room().members.values().filter(|member| member.role == Role::Watcher).count();
    (watchers > 0).then(|| format!("{watchers} watching"))
}

/// The percentage of the safe cells that each player has opened, the highest first.
pub(crate) fn progress(view: &RoomView) -> Vec<(PlayerId, usize)> {
    let mut opened: Vec<_> = view.details().progress.iter().flatten().collect();
    opened.retain(|(player, _)| view.room().members.contains_key(player));
    opened.sort_by_key(|(_, cells)| Reverse(**cells));
    opened.into_iter().map(|(&player, &cells)| (player, view.percent(cells))).collect()
}

/// Such as `you 2 : 1 bob`, or with more players `you 2, bob 1, eve 0`.
pub(crate) fn score(view: &RoomView) -> Option<String> {
    let mut scores: Vec<_> = view.game().scores.as_ref()?.iter().collect();
    scores.retain(|(player, _)| view.room().members.contains_key(player));
    scores.sort_by_key(|(player, points)| {
        (**player != view.me, Reverse(**points), view.room().members[player].seat)
    });
    let each = |(player, points): &(&PlayerId, &u32)| format!("{} {points}", view.who(**player));
    match scores[..] {
        [(_, points)] if !view.is_minesweeper() && view.game().clock.is_some() => {
            Some(format!("score {points}"))
        }
        [] | [_] => None,
        [left, (right, theirs)] => Some(format!("{} : {theirs} {}", each(&left), view.who(*right))),
        _ => Some(scores.iter().take(3).map(each).collect::<Vec<_>>().join(", ")),
    }
}

pub(crate) fn said(line: &ChatLine) -> String {
    format!(
        "<{}{}> {}",
        printable(&line.name),
        if line.aside { ", to watchers" } else { "" },
        printable(&line.text)
    )
}

pub(super) fn names(view: &RoomView, is_wanted: impl Fn(&Member) -> bool) -> Vec<String> {
    roster(view)
        .into_iter()
        .filter(|player| is_wanted(&view.room().members[player]))
        .map(|player| view.name(player))
        .collect()
}
