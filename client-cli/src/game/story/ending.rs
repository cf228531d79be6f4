//! How a round ended and what it did to the score, in words.

use sapper_protocol::minesweeper::{Mode, Standing, Sweep};
use sapper_protocol::{Outcome, Phase, Role, RoundResult, count, duration};

use super::people::names;
use crate::game::view::{RoomView, list};

pub(super) fn ending(view: &RoomView, result: &RoundResult) -> String {
    let mode = view.details().mode;
    let swept_by = view.details().swept_by;
    let sweeper = view.subject(swept_by);
    let time = duration(view.elapsed_ms());
    let winners = view.winners();
    let is_contest = matches!(mode, Mode::Race | Mode::Crossfire | Mode::Flags | Mode::Unknown);
    let event = match result.outcome {
        Outcome::Cleared if is_contest => format!("{winners} cleared the board first, in {time}."),
        Outcome::Exploded | Outcome::Timeout if is_contest && winners.is_empty() => {
            "Nobody cleared the board: a tie.".into()
        }
        Outcome::Exploded | Outcome::Timeout if is_contest => {
            format!("Nobody cleared the board. {winners} got furthest.")
        }
        Outcome::Resigned if is_contest => format!("{winners} won by resignation."),
        Outcome::Majority => format!("{winners} won, with more than half of the mines."),
        Outcome::Draw => "A draw.".into(),
        Outcome::Cleared if mode == Mode::Coop => format!("Cleared together in {time}."),
        Outcome::Timeout if mode == Mode::Coop => "The time ran out.".into(),
        Outcome::Cleared => format!("{sweeper} cleared the board in {time}."),
        Outcome::Exploded => format!("{sweeper} hit a mine after {time}."),
        Outcome::Timeout => format!("{sweeper} ran out of time."),
        Outcome::Resigned if swept_by.is_some_and(|player| result.winners.contains(&player)) => {
            format!("{} gave up.", if view.game().role == Role::Layer { "You" } else { "The layer" })
        }
        Outcome::Resigned => format!("{sweeper} gave up."),
        _ => "The round is over.".into(),
    };
    if mode == Mode::Duel && !winners.is_empty() {
        format!("{event} {winners} won the round.")
    } else {
        event
    }
}

/// The ranking of a race that is over, a line for each.
pub(super) fn standings(view: &RoomView) -> Option<String> {
    let line = |(&Standing { player, outcome, cells, time_ms }, rank): (&Standing, usize)| {
        let feat = match outcome {
            Outcome::Cleared => format!("cleared it in {}", duration(time_ms)),
            Outcome::Exploded => format!("hit a mine at {}%", view.percent(cells)),
            Outcome::Resigned => format!("gave up at {}%", view.percent(cells)),
            _ => format!("got to {}%", view.percent(cells)),
        };
        format!("{rank}. {} {feat}.", view.subject(Some(player)))
    };
    let lines: Vec<String> = view.details().standings.iter().zip(1..).map(line).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

pub(super) fn pair(view: &RoomView) -> Option<String> {
    let feat = |sweep: &Sweep| match sweep {
        Sweep { conceded: true, .. } => "a win by resignation".into(),
        Sweep { cleared: true, .. } => format!("a clear in {}", duration(sweep.time_ms)),
        _ => count(sweep.cells, "cell"),
    };
    match (view.details().sweeps.as_slice(), view.details().pair_winner) {
        ([_], _) if view.game().phase == Phase::Over => {
            Some("No point yet: it goes to the better sweep of this round and the next.".into())
        }
        ([first], _) => Some(format!("To beat for the point: {} ({}).", feat(first), view.who(first.player))),
        ([first, second], Some(winner)) => {
            let (better, worse) = if first.player == winner { (first, second) } else { (second, first) };
            Some(format!("A point for {}: {} beats {}.", view.who(winner), feat(better), feat(worse)))
        }
        ([first, _], None) => Some(format!("No point: {} each.", feat(first))),
        _ => None,
    }
}

pub(super) fn rematch(view: &RoomView) -> Option<String> {
    let eager = names(view, |member| member.ready);
    let others = names(view, |member| member.role != Role::Watcher && !member.ready);
    (view.game().phase == Phase::Over && !eager.is_empty()).then(|| match &others[..] {
        _ if view.is_asked() || !view.is_seated() => {
            format!("{} {} to play again.", list(&eager), if eager.len() > 1 { "want" } else { "wants" })
        }
        [] => "Waiting for another player to play again.".into(),
        others => format!("Waiting for {} to play again.", list(others)),
    })
}
