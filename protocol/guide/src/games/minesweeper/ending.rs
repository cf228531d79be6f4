//! How a round ended, and what that did to the score.

use sapper_protocol::minesweeper::{Mode, Standing, State, Sweep};
use sapper_protocol::{Outcome, Phase, Role, count, duration};

use super::size;
use crate::model::Note;
use crate::view::MemberView;

pub(super) fn ending(state: &State, view: &MemberView) -> Option<String> {
    match state.mode {
        Mode::Race | Mode::Crossfire | Mode::Flags | Mode::Unknown => contest(view),
        Mode::Duel => Some(format!("{} {} won the round.", sweep(state, view)?, view.winners())),
        Mode::Puzzle if view.is_seated() && view.outcome() != Some(Outcome::Cleared) => {
            Some(sweep(state, view)? + " The mines stay hidden, so you can try again.")
        }
        _ => sweep(state, view),
    }
}

fn contest(view: &MemberView) -> Option<String> {
    let winners = view.winners();
    Some(match view.outcome()? {
        Outcome::Cleared => format!("{winners} cleared the board first, in {}.", duration(view.round_ms())),
        Outcome::Exploded | Outcome::Timeout if winners.is_empty() => {
            "Nobody cleared the board: a tie.".into()
        }
        Outcome::Exploded | Outcome::Timeout => format!("Nobody cleared the board. {winners} got furthest."),
        Outcome::Majority => format!("{winners} won, with more than half of the mines."),
        _ => return None,
    })
}

fn sweep(state: &State, view: &MemberView) -> Option<String> {
    let result = view.game.result.as_ref()?;
    let sweeper = view.subject(state.swept_by);
    let time = duration(view.round_ms());
    Some(match result.outcome {
        Outcome::Cleared if state.mode == Mode::Coop => format!("Cleared together in {time}."),
        Outcome::Timeout if state.mode == Mode::Coop => "The time ran out.".into(),
        Outcome::Cleared => format!("{sweeper} cleared the board in {time}."),
        Outcome::Exploded => format!("{sweeper} hit a mine after {time}."),
        Outcome::Timeout => format!("{sweeper} ran out of time."),
        Outcome::Resigned if state.swept_by.is_some_and(|player| result.winners.contains(&player)) => {
            format!("{} gave up.", if view.game.role == Role::Layer { "You" } else { "The layer" })
        }
        Outcome::Resigned => format!("{sweeper} gave up."),
        _ => return None,
    })
}

/// The ranking of a race that is over.
pub(super) fn standings(state: &State, view: &MemberView) -> Option<Note> {
    let safe_cells = size(view).area().saturating_sub(state.mines).max(1);
    let place = |&Standing { player, outcome, cells, time_ms }: &Standing| {
        let percent = 100 * cells.min(safe_cells) / safe_cells;
        let result = match outcome {
            Outcome::Cleared => format!("cleared it in {}", duration(time_ms)),
            Outcome::Exploded => format!("hit a mine at {percent}%"),
            Outcome::Resigned => format!("gave up at {percent}%"),
            _ => format!("got to {percent}%"),
        };
        format!("{} {result}", view.subject(Some(player)))
    };
    (!state.standings.is_empty())
        .then(|| Note::Ranking { places: state.standings.iter().map(place).collect() })
}

/// What the sweeps of a duel's pair of rounds mean for the score.
pub(super) fn pair(state: &State, view: &MemberView) -> Option<String> {
    let result = |sweep: &Sweep| match sweep {
        Sweep { conceded: true, .. } => "a win by resignation".into(),
        Sweep { cleared: true, .. } => format!("a clear in {}", duration(sweep.time_ms)),
        _ => count(sweep.cells, "cell"),
    };
    Some(match (state.sweeps.as_slice(), state.pair_winner) {
        ([_], _) if view.is_in(Phase::Over) => {
            "No point yet: it goes to the better sweep of this round and the next.".into()
        }
        ([first], _) => format!("To beat for the point: {} ({}).", result(first), view.who(first.player)),
        ([first, second], Some(winner)) => {
            let (better, worse) = if first.player == winner { (first, second) } else { (second, first) };
            format!("A point for {}: {} beats {}.", view.who(winner), result(better), result(worse))
        }
        ([first, _], None) => format!("No point: {} each.", result(first)),
        _ => return None,
    })
}

/// For a player who comes back to find that the next round has begun.
pub(super) fn last_round(sweep: Sweep, view: &MemberView) -> String {
    let deed = match sweep {
        Sweep { conceded: true, .. } => "won by resignation".into(),
        Sweep { cleared: true, .. } => format!("cleared the board in {}", duration(sweep.time_ms)),
        _ => format!("did not clear the board, and had {} open", count(sweep.cells, "cell")),
    };
    format!("Last round {} {deed}.", view.who(sweep.player))
}
