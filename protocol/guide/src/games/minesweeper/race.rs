//! What is particular to a race: sitting out, not waiting, and a series for points.

use sapper_protocol::minesweeper::{Mode, State};
use sapper_protocol::{Action, Outcome, Phase, PlayerId, count};

use super::size;
use crate::model::{Line, Offer, OfferKind, Tone};
use crate::phrases::list;
use crate::view::MemberView;

/// Whether the viewer has a seat but no part in the round, by choice or because they were not ready.
pub(super) fn sits_out(state: &State, view: &MemberView) -> bool {
    let Some(me) = view.me.filter(|_| state.mode == Mode::Race && view.is_seated()) else { return false };
    state.progress.as_ref().map_or(view.sits_out(me), |racers| !racers.contains_key(&me))
}

pub(super) fn shows_scoreboard(state: &State, view: &MemberView) -> bool {
    let has_no_board = !view.is_seated() || sits_out(state, view);
    state.mode == Mode::Race && has_no_board && (state.rules.everyone_finishes || !view.is_in(Phase::Over))
}

/// For a racer whose own sweep has ended.
pub(super) fn waiting_for_others(state: &State, view: &MemberView) -> Line {
    match state.own_outcome {
        _ if view.me.is_some_and(|me| view.was_away(me)) => {
            "You were offline for too long, so the others went on without you.".into()
        }
        Some(Outcome::Cleared) => {
            Line::new("You cleared the board. The others are still sweeping.", Tone::Good)
        }
        Some(Outcome::Resigned) => "You gave up. The others are still sweeping.".into(),
        _ if state.rules.everyone_finishes => {
            Line::new("You hit a mine. Stay, since the cells that you opened decide your place.", Tone::Bad)
        }
        _ => Line::new(
            "You are out, but stay: if nobody clears the board, the most open cells win.",
            Tone::Bad,
        ),
    }
}

pub(super) fn has_cleared(state: &State, view: &MemberView, player: PlayerId) -> bool {
    let opened = state.progress.as_ref().and_then(|progress| progress.get(&player));
    opened.is_some_and(|opened| opened + state.mines >= size(view).area())
}

/// Once the series is over: who has most points, and how many.
pub(super) fn series_winners(state: &State, view: &MemberView) -> Option<(Vec<PlayerId>, u32)> {
    let (round, rounds) = state.series_round.zip(state.rules.rounds)?;
    let scores = view.scores();
    let most =
        scores.iter().map(|score| score.1).max().filter(|_| round >= rounds && view.is_in(Phase::Over))?;
    Some((scores.iter().filter(|score| score.1 == most).map(|score| score.0).collect(), most))
}

pub(super) fn series(state: &State, view: &MemberView) -> Option<String> {
    let Some((winners, points)) = series_winners(state, view) else {
        return Some(format!("Round {} of {}.", state.series_round?, state.rules.rounds?));
    };
    let winners: Vec<_> = winners.into_iter().map(|player| view.who(player)).collect();
    Some(format!("The series goes to {}, with {}.", list(&winners), count(points as usize, "point")))
}

pub(super) fn offers(state: &State, view: &MemberView) -> Vec<Offer> {
    let Some(me) = view.me.filter(|_| state.mode == Mode::Race && view.is_seated()) else {
        return Vec::new();
    };
    if view.is_in(Phase::Playing) {
        let has_finisher = state.progress.iter().flatten().any(|(&racer, _)| has_cleared(state, view, racer));
        let end = Offer::act(OfferKind::GoOn, "end the round", Action::GoOn).confirmed(
            "End the round now? Whoever is still sweeping is placed by their open cells.",
            "end it",
        );
        return Vec::from_iter((view.is_host() && has_finisher).then_some(end));
    }
    let racers = view.players().into_iter().filter(|&(player, _)| !view.sits_out(player));
    let (ready, unready): (Vec<_>, Vec<_>) = racers.partition(|(_, member)| member.ready);
    let start = (view.is_host() && view.game.starts_ms.is_none() && ready.len() >= 2 && !unready.is_empty())
        .then(|| {
            let names: Vec<_> = unready.iter().map(|&(player, _)| view.who(player)).collect();
            Offer::act(OfferKind::GoOn, "start now", Action::GoOn).confirmed(
                format!("Start without {}? Nobody loses their seat or their points.", list(&names)),
                "start",
            )
        });
    let on = !view.sits_out(me);
    let sit_out = (view.is_host() || !on).then(|| {
        Offer::act(OfferKind::SitOut, if on { "sit out" } else { "race too" }, Action::SitOut { on })
    });
    start.into_iter().chain(sit_out).collect()
}
