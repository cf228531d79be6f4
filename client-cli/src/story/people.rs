//! Who is in the room, in words.

use sapper_protocol::{PlayerId, Role};

use crate::seen::Seen;

/// Such as `ann (you) lays` or `bob sweeps, offline`.
pub(crate) fn member(seen: &Seen, player: PlayerId) -> String {
    let Some(member) = seen.room().members.get(&player) else { return String::new() };
    let part = match member.role {
        Role::Layer => "lays",
        Role::Sweeper => "sweeps",
        Role::Watcher | Role::Unknown => "watches",
    };
    let you = if player == seen.me { " (you)" } else { "" };
    format!("{}{you} {part}{}", seen.name(player), if member.online { "" } else { ", offline" })
}

/// The members with the layer first and the watchers last.
pub(crate) fn roster(seen: &Seen) -> Vec<PlayerId> {
    let mut members: Vec<_> = seen.room().members.iter().collect();
    members.sort_by_key(|(_, member)| (member.role != Role::Layer, member.role == Role::Watcher));
    members.into_iter().map(|(&player, _)| player).collect()
}

/// Each player, and then how many are watching.
pub(crate) fn company(seen: &Seen) -> Vec<String> {
    let is_watcher = |player: &PlayerId| seen.room().members[player].role == Role::Watcher;
    let (watchers, players): (Vec<_>, Vec<_>) = roster(seen).into_iter().partition(is_watcher);
    let watching = (!watchers.is_empty()).then(|| format!("{} watching", watchers.len()));
    players.into_iter().map(|player| member(seen, player)).chain(watching).collect()
}

/// Such as `you 2 : 1 bob`.
pub(crate) fn score(seen: &Seen) -> Option<String> {
    let mut scores: Vec<_> = seen.game().scores.as_ref()?.iter().collect();
    scores.sort_by_key(|(player, _)| **player != seen.me);
    scores.retain(|(player, _)| seen.room().members.contains_key(player));
    let [(left, ours), (right, theirs)] = scores[..] else { return None };
    Some(format!("{} {ours} : {theirs} {}", who(seen, *left), who(seen, *right)))
}

pub(super) fn who(seen: &Seen, player: PlayerId) -> String {
    if player == seen.me { "you".into() } else { seen.name(player) }
}
