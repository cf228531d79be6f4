//! How a round ended, and what that did to the score.

use sapper_protocol::minesweeper::{Mode, Standing, State, Sweep, deed};
use sapper_protocol::{Outcome, Phase, PlayerId, count, duration};

use super::{race, size};
use crate::games::Traits;
use crate::model::Note;
use crate::room::roster::score;
use crate::view::MemberView;

pub(super) fn ending(state: &State, view: &MemberView) -> Option<String> {
    match state.mode {
        Mode::Race if state.series_round.is_some() && state.series_round == state.rules.rounds => {
            race::series(state, view)
        }
        Mode::Race | Mode::Crossfire | Mode::Flags | Mode::Unknown => contest(state, view),
        Mode::Duel if state.sweeps.len() == 2 => {
            let point = state
                .pair_winner
                .map_or("No point".into(), |winner| format!("The point goes to {}", view.who(winner)));
            let score = score(view, Traits::default()).map(|score| format!(" ({score})")).unwrap_or_default();
            Some(format!("{point}{score}. {}", sweep(state, view)?))
        }
        Mode::Duel => Some(format!("{} {} won the round.", sweep(state, view)?, view.winners())),
        Mode::Puzzle if view.is_seated() && view.outcome() != Some(Outcome::Cleared) => {
            Some(sweep(state, view)? + " The mines stay hidden, so you can try again.")
        }
        _ => sweep(state, view),
    }
}

/// The cells that a player opened themselves, of those that are open on their board.
pub(super) fn own_cells(state: &State, player: PlayerId, open: usize) -> usize {
    open.saturating_sub(state.head_starts.as_ref().and_then(|all| all.get(&player).copied()).unwrap_or(0))
}

fn contest(state: &State, view: &MemberView) -> Option<String> {
    let winners = view.winners();
    Some(match view.outcome()? {
        Outcome::Cleared => format!(
            "{winners} cleared the board first, in {}.",
            duration(state.standings.first().map_or(view.round_ms(), |first| first.time_ms))
        ),
        Outcome::Exploded | Outcome::Timeout if winners.is_empty() => {
            "Nobody cleared the board: a tie.".into()
        }
        Outcome::Exploded | Outcome::Timeout
            if state.standings.iter().any(|it| it.outcome == Outcome::Resigned) =>
        {
            format!(
                "Nobody cleared the board. Of those who stayed in, {} got furthest.",
                winners.replacen(
                    "You",
                    "you",
                    usize::from(view.game.result.as_ref()?.winners.iter().any(|&it| view.is_me(it)))
                )
            )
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
            let layer = view.room.participants.keys().copied().find(|&player| Some(player) != state.swept_by);
            format!("{} gave up.", layer.map_or("The layer".into(), |layer| view.subject(Some(layer))))
        }
        Outcome::Resigned if state.swept_by.is_some_and(|player| view.was_away(player)) => {
            format!("{sweeper} stayed offline for too long.")
        }
        Outcome::Resigned => format!("{sweeper} gave up."),
        _ => return None,
    })
}

/// The ranking of a race that is over.
pub(super) fn standings(state: &State, view: &MemberView) -> Option<Note> {
    let safe_cells = size(view).area().saturating_sub(state.mines).max(1);
    let place = |&Standing { player, outcome, cells, time_ms }: &Standing| {
        let opened = match state.head_starts {
            Some(_) => count(own_cells(state, player, cells), "cell"),
            None => format!("{}%", 100 * cells.min(safe_cells) / safe_cells),
        };
        let result = if view.was_away(player) {
            format!("opened {opened} and stayed offline")
        } else {
            deed(outcome, &opened, time_ms)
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
        _ => count(sweep.own_cells(), "cell") + " beyond the start",
    };
    Some(match (state.sweeps.as_slice(), state.pair_winner) {
        ([_], _) if view.is_in(Phase::Over) => {
            "No point yet: it goes to the better sweep of this round and the next.".into()
        }
        ([first], _) if !view.room.members.contains_key(&first.player) => return None,
        ([first], _) => format!("To beat for the point: {} ({}).", result(first), view.who(first.player)),
        ([first, second], Some(winner)) => {
            let (better, worse) = if first.player == winner { (first, second) } else { (second, first) };
            format!("The better sweep: {}, against {}.", result(better), result(worse))
        }
        ([first, _], None) => format!("The sweeps were equal: {} each.", result(first)),
        _ => return None,
    })
}

/// For a player who comes back to find that the next round has begun.
pub(super) fn last_round(state: &State, view: &MemberView) -> Option<String> {
    let sweep = state.last_sweep.filter(|sweep| view.room.members.contains_key(&sweep.player))?;
    let point = state
        .last_point
        .map(|winner| format!("The point went to {}. ", view.who(winner)))
        .unwrap_or_default();
    let deed = match sweep {
        Sweep { conceded: true, .. } => "won by resignation".into(),
        Sweep { cleared: true, .. } => format!("cleared the board in {}", duration(sweep.time_ms)),
        _ => format!("opened {} and did not clear the board", count(sweep.own_cells(), "cell")),
    };
    Some(format!("{point}Last round {} {deed}.", view.who(sweep.player)))
}
