//! The sentences that tell a player where the game stands, for both screens.

mod analysis;
mod ending;
mod people;

pub(crate) use analysis::{hint, risk, verdict};
pub(crate) use people::{company, member, roster, score};
use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{Millis, Outcome, Phase, Role};

use crate::address::Reach;
use crate::seen::{Proof, Seen};

/// What is going on, and what is ours to do.
pub(crate) fn headline(seen: &Seen) -> String {
    let name = |role| seen.seated(role).map(|(player, _)| seen.name(player));
    let (layer, sweeper, details) = (name(Role::Layer), name(Role::Sweeper), seen.details());
    if let Some(result) = &seen.game().result {
        return ending::ending(seen, result);
    }
    match (seen.game().phase, seen.game().role, layer, sweeper) {
        (Phase::Laying, Role::Layer, ..) if details.mines_left > 0 => {
            format!("Hide your mines: {} of {} to go.", details.mines_left, details.mines)
        }
        (Phase::Laying, Role::Layer, ..) if details.rules.fair && details.start.is_none() => {
            "All mines are laid. Choose where the sweeper starts.".into()
        }
        (Phase::Laying, Role::Layer, ..)
            if details.rules.fair && details.verdict.as_ref().is_some_and(|it| !it.fair) =>
        {
            "Only a fair board can be sealed. Move some mines, or repair.".into()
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
    let details = seen.details();
    let warning = (seen.proof() == Some(Proof::Broken))
        .then(|| "WARNING: the mines do not fit the seal. Do not trust this server.".into());
    let proof = match seen.proof() {
        Some(Proof::NeverMoved) => Some("Checked against the seal: the mines never moved.".into()),
        Some(Proof::Unwitnessed) => {
            Some("The mines fit the seal, which you did not see before the round.".into())
        }
        _ => None,
    };
    let has_exploded = seen.game().result.as_ref().is_some_and(|result| result.outcome == Outcome::Exploded);
    let judged = details.verdict.as_ref().filter(|_| seen.game().phase == Phase::Laying);
    let mut judged = judged.map(|judged| verdict(judged, details.mines)).unwrap_or_default().into_iter();
    let absence = seen.claim().map(|(absent, wait_ms)| match wait_ms {
        0 => format!("{} is still offline. You may claim the round.", seen.name(absent)),
        _ => format!(
            "{} is offline. You may claim the round in {} s.",
            seen.name(absent),
            wait_ms.div_ceil(1000)
        ),
    });
    let remarks = [
        warning,
        absence,
        ending::rematch(seen),
        details.hint.as_ref().map(hint),
        details.suggested_start.map(|start| format!("A good start is {start}. Fill takes it.")),
        judged.next(),
        details.repair.as_ref().map(analysis::repair),
        judged.next(),
        details.review.as_ref().and_then(|review| analysis::review(review, has_exploded)),
        ending::pair(seen),
        details.stats.map(|stats| analysis::stats(stats, seen.elapsed_ms(), details.hinted)),
        details
            .difficulty
            .map(|difficulty| format!("Difficulty: {}.", analysis::meter(difficulty, details.mines))),
        proof,
    ];
    remarks.into_iter().flatten().collect()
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
    let part = if seen.game().role == Role::Layer { ", as the layer" } else { "" };
    title(seen) + &opponent + part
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
