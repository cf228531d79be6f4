//! What is worth knowing about a Minesweeper round besides its headline.

use sapper_protocol::minesweeper::{FIELD, Mode, State, Timing, cell};
use sapper_protocol::{Millis, Phase, Role, duration};

use super::drafting::is_previewing;
use super::offers::{has_bots, is_late_visitor};
use super::{analysis, ending, help, race};
use crate::model::{Line, Note, Tone};
use crate::phrases::paragraph;
use crate::view::MemberView;

const ONE_FRIEND: &str =
    "This link is for one friend, who then lays a board for you. For everyone in a group, make it a puzzle.";

pub(super) fn lead(state: &State, view: &MemberView) -> Option<String> {
    state
        .hint
        .as_ref()
        .map(analysis::hint)
        .or_else(|| wrong_flags(state, view))
        .or_else(|| review(state, view))
        .or_else(|| ending::pair(state, view).filter(|_| view.is_in(Phase::Over)))
        .or_else(|| match verdict(state, view).next()? {
            Note::Meter { label, grade, .. } => Some(format!("{label}: {grade}.")),
            note => Some(note.at(0)),
        })
}

/// The verdict on the draft, and then its details.
fn verdict(state: &State, view: &MemberView) -> impl Iterator<Item = Note> {
    let verdict = state.verdict.as_ref().filter(|_| view.is_in(Phase::Laying) && !is_previewing(state));
    verdict.into_iter().flat_map(|verdict| analysis::verdict(verdict, state.mines))
}

fn wrong_flags(state: &State, view: &MemberView) -> Option<String> {
    (!state.wrong_flags.is_empty() && !race::shows_scoreboard(state, view))
        .then(|| analysis::wrong_flags(&state.wrong_flags))
}

fn review(state: &State, view: &MemberView) -> Option<String> {
    let review = state.review.as_ref().filter(|_| !race::shows_scoreboard(state, view))?;
    analysis::review(review, view.board(FIELD).is_some_and(|field| field.cells().contains(&cell::EXPLODED)))
}

pub(super) fn notes(state: &State, view: &MemberView) -> Vec<Note> {
    let is_chosen = state.given && state.mode != Mode::Solo && !view.is_in(Phase::Over);
    let is_practice = state.daily.as_ref().is_some_and(|entry| !entry.first);
    let is_mid_series = state.series_round < state.rules.rounds || !view.is_in(Phase::Over);
    let mut verdict = verdict(state, view);
    let is_inviting = state.mode == Mode::Duel
        && view.game.role == Role::Layer
        && view.room.free_seat
        && !view.is_in(Phase::Over)
        && !is_previewing(state);
    let notes = [
        is_late_visitor(state, view)
            .then(|| Note::text("You are watching, because a duel has two seats and both are taken.")),
        (state.ranked == Some(false) && view.is_in(Phase::Playing))
            .then(|| Note::text("This attempt is not ranked.")),
        is_chosen.then(|| Note::text("The host chose this board, and may know it.")),
        is_practice.then(|| Note::text("You have seen this board before, so this attempt is not ranked.")),
        ending::last_round(state, view).filter(|_| !is_previewing(state)).map(Note::text),
        race::series(state, view).filter(|_| is_mid_series).map(Note::text),
        rules(state, view).map(Note::text),
        untimed(state, view).map(|why| Note::text(format!("This time sets no record, since {why}."))),
        ending::standings(state, view),
        state.hint.as_ref().map(|hint| Note::text(analysis::hint(hint))),
        state
            .suggested_start
            .filter(|_| state.mode != Mode::Editor)
            .map(|start| Note::text(format!("A good start is {start}. Choose it or another, or fill."))),
        verdict.next(),
        state.repair.as_ref().map(|repair| Note::text(analysis::repair(repair))),
        verdict.next(),
        wrong_flags(state, view).map(Note::text),
        review(state, view).map(Note::text),
        ending::pair(state, view).map(Note::text),
        state.stats.map(|stats| analysis::stats(stats, sweep_ms(state, view), state.hinted)),
        state.difficulty.map(|difficulty| analysis::meter("Difficulty", difficulty, state.mines)),
        (!state.unlocked.is_empty() && !is_previewing(state))
            .then(|| Note::text("The paler mines are unlocked: making it fair may move them.")),
        term(state, view).map(|text| Note::Line(Line::new(text, Tone::Quiet))),
        is_inviting.then(|| Note::Line(Line::new(ONE_FRIEND, Tone::Quiet))),
    ];
    notes.into_iter().flatten().collect()
}

fn untimed(state: &State, view: &MemberView) -> Option<&'static str> {
    Some(match state.timing.as_ref()? {
        Timing::Hinted => "a hint or the odds were used in this round",
        Timing::Stopped => "the clock stood still, for a pause or while the server was down",
        Timing::HitMine => "you hit a mine on the way",
        Timing::Unusual => "only the three levels are timed, on a dealt board under the usual rules",
        Timing::Counts(_) if has_bots(view) => "a bot took part",
        Timing::Counts(_) | Timing::Unknown => return None,
    })
}

/// Explains the word that this phase turns on.
fn term(state: &State, view: &MemberView) -> Option<&'static str> {
    match view.game.phase {
        Phase::Laying if state.rules.fair && view.game.role == Role::Layer && !is_previewing(state) => {
            Some(help::FAIR)
        }
        Phase::Waiting if state.mode.is_laid() => Some(help::SEALED),
        _ => None,
    }
}

/// What a player agrees to by saying that they are ready.
fn rules(state: &State, view: &MemberView) -> Option<String> {
    if !view.is_in(Phase::Waiting) || state.mode == Mode::Daily {
        return None;
    }
    let mine = matches!(state.mode, Mode::Race | Mode::Crossfire).then(|| match state.rules.freeze_ms {
        Some(freeze_ms) => format!("A mine freezes you for {} s.", freeze_ms.div_ceil(1000)),
        None => "A mine puts you out.".into(),
    });
    let limit = state.rules.time_limit_ms.map(|limit| format!("The time limit is {}.", duration(limit)));
    paragraph([mine, limit])
}

/// A racer's sweep may have ended before the round did.
fn sweep_ms(state: &State, view: &MemberView) -> Millis {
    let own = state.standings.iter().find(|standing| Some(standing.player) == state.swept_by);
    own.map_or_else(|| view.round_ms(), |standing| standing.time_ms)
}
