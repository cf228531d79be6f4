//! The sentences that tell a player where the game stands, for both screens.

use sapper_protocol::minesweeper::{Mode, Sweep};
use sapper_protocol::{Millis, Outcome, Phase, PlayerId, Role, RoundResult};

use crate::address::Reach;
use crate::seen::{Proof, Seen};

/// What is going on, and what is ours to do.
pub(crate) fn headline(seen: &Seen) -> String {
    let name = |role| seen.seated(role).map(|(player, _)| seen.name(player));
    let (layer, sweeper, details) = (name(Role::Layer), name(Role::Sweeper), seen.details());
    if let Some(result) = &seen.game().result {
        return ending(seen, result);
    }
    match (seen.game().phase, seen.game().role, layer, sweeper) {
        (Phase::Laying, Role::Layer, ..) if details.mines_left > 0 => {
            format!("Hide your mines: {} of {} to go.", details.mines_left, details.mines)
        }
        (Phase::Laying, Role::Layer, ..) => "All mines are laid. Seal the board when you like it.".into(),
        (Phase::Laying, _, Some(layer), _) => format!("{layer} is laying the mines."),
        (Phase::Laying, ..) => "Waiting for someone to join and lay the mines.".into(),
        (Phase::Waiting, Role::Sweeper, ..) if details.rules.fair => {
            "The board is sealed, and needs no guess. Your clock starts when you are ready.".into()
        }
        (Phase::Waiting, Role::Sweeper, ..) => {
            "The board is sealed. Your clock starts when you are ready.".into()
        }
        (Phase::Waiting, _, _, Some(sweeper)) => format!("Sealed. Waiting for {sweeper} to be ready."),
        (Phase::Waiting, ..) => "Sealed. Waiting for a friend to join.".into(),
        (_, Role::Sweeper, ..) if details.check_again => {
            "As many flags as mines, but some are wrong: check again.".into()
        }
        (_, Role::Sweeper, ..) if details.rules.win_by_flags => {
            "Open every safe cell, or flag every mine.".into()
        }
        (_, Role::Sweeper, ..) => "Open every cell that holds no mine.".into(),
        (.., sweeper) => format!("{} is sweeping.", sweeper.unwrap_or_else(|| "Someone".into())),
    }
}

/// What else is worth knowing now, the most pressing first.
pub(crate) fn remarks(seen: &Seen) -> Vec<String> {
    let proof = seen.proof().map(|proof| match proof {
        Proof::NeverMoved => "Checked against the seal: the mines never moved.",
        Proof::Unwitnessed => "The mines fit the seal, which you did not see before the round.",
        Proof::Broken => "WARNING: the mines do not fit the seal. Do not trust this server.",
    });
    let absence = seen.claim().map(|(absent, wait_ms)| match wait_ms {
        0 => format!("{} is still offline. You may claim the round.", seen.name(absent)),
        _ => format!(
            "{} is offline. You may claim the round in {} s.",
            seen.name(absent),
            wait_ms.div_ceil(1000)
        ),
    });
    [absence, pair(seen), proof.map(String::from), rematch(seen)].into_iter().flatten().collect()
}

/// The link, and how far it reaches.
pub(crate) fn invitation(seen: &Seen) -> Option<(String, &'static str)> {
    let reach = match seen.server.as_ref()?.reach() {
        Reach::ThisMachine => "on this machine only",
        Reach::LocalNetwork => "on your network",
        Reach::Anywhere => "anywhere",
    };
    Some((seen.invite_link()?, reach))
}

pub(crate) fn has_free_seat(seen: &Seen) -> bool {
    seen.details().mode == Mode::Duel
        && [Role::Layer, Role::Sweeper].iter().any(|&role| seen.seated(role).is_none())
}

/// Such as `duel 8x8, 10 mines`.
pub(crate) fn title(seen: &Seen) -> String {
    let mode = format!("{:?}", seen.details().mode).to_lowercase();
    format!("{mode} {}, {}", seen.field().size(), count(seen.details().mines, "mine"))
}

/// Enough to recognise the game in a list.
pub(crate) fn summary(seen: &Seen) -> String {
    let others =
        seen.room().members.iter().filter(|(id, member)| **id != seen.me && member.role != Role::Watcher);
    let opponent: String = others.map(|(&id, _)| format!(", with {}", seen.name(id))).collect();
    title(seen) + &opponent
}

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
    let [(left, ours), (right, theirs)] = scores[..] else { return None };
    Some(format!("{} {ours} : {theirs} {}", who(seen, *left), who(seen, *right)))
}

/// Such as `42.3 s` or `2:05.0`.
pub(crate) fn duration(time_ms: Millis) -> String {
    let (seconds, tenths) = (time_ms / 1000, time_ms / 100 % 10);
    if seconds < 60 {
        format!("{seconds}.{tenths} s")
    } else {
        format!("{}:{:02}.{tenths}", seconds / 60, seconds % 60)
    }
}

/// Turns a refusal's clause into a sentence. One that opens with a cell's name keeps it as typed.
pub(crate) fn sentence(clause: &str) -> String {
    let first_word = clause.split(' ').next().unwrap_or_default();
    let capitals = usize::from(!first_word.contains(|c: char| c.is_ascii_digit()));
    clause
        .chars()
        .take(capitals)
        .flat_map(char::to_uppercase)
        .chain(clause.chars().skip(capitals))
        .chain(['.'])
        .collect()
}

pub(crate) fn count(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

fn who(seen: &Seen, player: PlayerId) -> String {
    if player == seen.me { "you".into() } else { seen.name(player) }
}

/// Like [`who`], for the start of a sentence. Names keep their own spelling.
fn subject(seen: &Seen, player: Option<PlayerId>) -> String {
    match player.filter(|player| seen.room().members.contains_key(player)) {
        Some(player) if player == seen.me => "You".into(),
        Some(player) => seen.name(player),
        None => "A player who has left".into(),
    }
}

fn ending(seen: &Seen, result: &RoundResult) -> String {
    let sweep = seen.details().sweeps.last();
    let sweeper = sweep.map(|sweep| sweep.player).or(seen.seated(Role::Sweeper).map(|(player, _)| player));
    let (sweeper, time) = (subject(seen, sweeper), duration(seen.elapsed_ms()));
    let event = match result.outcome {
        Outcome::Cleared => format!("{sweeper} cleared the board in {time}."),
        Outcome::Exploded => format!("{sweeper} hit a mine after {time}."),
        Outcome::Timeout => format!("{sweeper} ran out of time."),
        Outcome::Resigned if sweep.is_some_and(|sweep| sweep.conceded) => "The layer gave up.".into(),
        Outcome::Resigned => format!("{sweeper} gave up."),
        Outcome::Unknown => "The round is over.".into(),
    };
    match result.winners.first().filter(|_| seen.details().mode == Mode::Duel) {
        Some(&winner) => format!("{event} {} won the round.", subject(seen, Some(winner))),
        None => event,
    }
}

fn pair(seen: &Seen) -> Option<String> {
    let feat = |sweep: &Sweep| match sweep {
        Sweep { conceded: true, .. } => "a win by resignation".into(),
        Sweep { cleared: true, .. } => format!("a clear in {}", duration(sweep.time_ms)),
        _ => count(sweep.cells, "cell"),
    };
    match (seen.details().sweeps.as_slice(), seen.details().pair_winner) {
        ([_], _) if seen.game().phase == Phase::Over => None,
        ([first], _) => {
            Some(format!("To beat for the point: {} by {}.", feat(first), who(seen, first.player)))
        }
        ([first, second], Some(winner)) => {
            let (better, worse) = if first.player == winner { (first, second) } else { (second, first) };
            Some(format!("A point for {}: {} beats {}.", who(seen, winner), feat(better), feat(worse)))
        }
        ([first, _], None) => Some(format!("No point: {} each.", feat(first))),
        _ => None,
    }
}

fn rematch(seen: &Seen) -> Option<String> {
    let members = seen.room().members.iter().filter(|_| seen.game().phase == Phase::Over);
    match members.filter(|(_, member)| member.ready).map(|(&player, _)| player).next()? {
        player if player == seen.me => Some("Waiting for the other player to play again.".into()),
        player => Some(format!("{} wants to play again.", seen.name(player))),
    }
}
