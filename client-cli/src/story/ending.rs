//! How a round ended and what it did to the score, in words.

use sapper_protocol::minesweeper::{Mode, Sweep};
use sapper_protocol::{Outcome, Phase, PlayerId, Role, RoundResult};

use super::people::who;
use super::{count, duration};
use crate::seen::Seen;

pub(super) fn ending(seen: &Seen, result: &RoundResult) -> String {
    let swept_by = seen.details().swept_by;
    let (sweeper, time) = (subject(seen, swept_by), duration(seen.elapsed_ms()));
    let event = match result.outcome {
        Outcome::Cleared => format!("{sweeper} cleared the board in {time}."),
        Outcome::Exploded => format!("{sweeper} hit a mine after {time}."),
        Outcome::Timeout => format!("{sweeper} ran out of time."),
        Outcome::Resigned if swept_by.is_some_and(|player| result.winners.contains(&player)) => {
            format!("{} gave up.", if seen.game().role == Role::Layer { "You" } else { "The layer" })
        }
        Outcome::Resigned => format!("{sweeper} gave up."),
        Outcome::Unknown => "The round is over.".into(),
    };
    match result.winners.first().filter(|_| seen.details().mode == Mode::Duel) {
        Some(&winner) => format!("{event} {} won the round.", subject(seen, Some(winner))),
        None => event,
    }
}

pub(super) fn pair(seen: &Seen) -> Option<String> {
    let feat = |sweep: &Sweep| match sweep {
        Sweep { conceded: true, .. } => "a win by resignation".into(),
        Sweep { cleared: true, .. } => format!("a clear in {}", duration(sweep.time_ms)),
        _ => count(sweep.cells, "cell"),
    };
    match (seen.details().sweeps.as_slice(), seen.details().pair_winner) {
        ([_], _) if seen.game().phase == Phase::Over => None,
        ([first], _) => {
            Some(format!("To beat for the point: {} ({}).", feat(first), who(seen, first.player)))
        }
        ([first, second], Some(winner)) => {
            let (better, worse) = if first.player == winner { (first, second) } else { (second, first) };
            Some(format!("A point for {}: {} beats {}.", who(seen, winner), feat(better), feat(worse)))
        }
        ([first, _], None) => Some(format!("No point: {} each.", feat(first))),
        _ => None,
    }
}

pub(super) fn rematch(seen: &Seen) -> Option<String> {
    let members = seen.room().members.iter().filter(|_| seen.game().phase == Phase::Over);
    match members.filter(|(_, member)| member.ready).map(|(&player, _)| player).next()? {
        player if player == seen.me => Some("Waiting for the other player to play again.".into()),
        player => Some(format!("{} wants to play again.", seen.name(player))),
    }
}

/// Like [`who`], for the start of a sentence. Names keep their own spelling.
fn subject(seen: &Seen, player: Option<PlayerId>) -> String {
    match player.filter(|player| seen.room().members.contains_key(player)) {
        Some(player) if player == seen.me => "You".into(),
        Some(player) => seen.name(player),
        None => "A player who has left".into(),
    }
}
