//! Bots. They get a member's view like anyone else, so they cannot cheat.

mod coin_flips;
mod endgame;
mod guess;
mod selfplay;

use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};
use sapper_protocol::minesweeper::{FIELD, Reasoning, State};
use sapper_protocol::{Action, Board, Millis, Phase, Pos, Role, Snapshot, Strength};
pub use selfplay::self_play;

use super::generate::devious;
use super::solver::{Position, Puzzle, Status};
use crate::{Budget, Decision};

/// How a strength plays.
struct Style {
    /// The hardest reasoning that it sees. Past that it guesses.
    sees: Reasoning,
    /// The time for a routine move.
    pace_ms: Millis,
    /// The steps beyond single numbers that it tries to lay for every ten mines.
    deviousness: u32,
}

impl Style {
    fn of(strength: Strength) -> Self {
        match strength {
            Strength::Easy => Self { sees: Reasoning::Single, pace_ms: 1500, deviousness: 0 },
            Strength::Medium | Strength::Unknown => {
                Self { sees: Reasoning::Pair, pace_ms: 900, deviousness: 5 }
            }
            Strength::Hard => Self { sees: Reasoning::Count, pace_ms: 450, deviousness: 15 },
        }
    }
}

/// `is_ready` is the bot's own flag among the members.
pub(crate) fn decide(
    view: &Snapshot,
    state: &State,
    is_ready: bool,
    strength: Strength,
    rng: &mut dyn Rng,
    budget: &mut Budget,
) -> Option<Decision> {
    let (style, field) = (Style::of(strength), view.boards.get(FIELD)?);
    let after = |pause_ms, action| Some(Decision::Move { pause_ms, cursor: None, action });
    match (view.state.game.phase, view.state.game.role) {
        (Phase::Laying, Role::Layer) if state.start.is_some() && state.verdict.is_none() => None,
        (Phase::Laying, Role::Layer) if state.verdict.is_some() => {
            let can_seal = !state.rules.fair || state.verdict.as_ref().is_some_and(|verdict| verdict.fair);
            if can_seal {
                after(style.pace_ms, Action::Seal)
            } else {
                Some(Decision::GiveUp("I found no fair way to lay this board."))
            }
        }
        (Phase::Laying, Role::Layer) => {
            let wanted = (style.deviousness * state.mines as u32).div_ceil(10);
            let setup = devious(field.size(), state.mines, wanted, rng, budget);
            after(
                style.pace_ms,
                Action::Load { rows: setup.layout.rows(), start: Some(field.size().pos(setup.start)) },
            )
        }
        (Phase::Waiting, Role::Sweeper) => after(1000, Action::Ready),
        (Phase::Playing, Role::Sweeper) => sweep(field, state.mines, &style, rng, budget),
        (Phase::Over, _) if !is_ready => after(1000, Action::Again),
        _ => None,
    }
}

fn sweep(
    field: &Board,
    mines: usize,
    style: &Style,
    rng: &mut dyn Rng,
    budget: &mut Budget,
) -> Option<Decision> {
    let mut position = Position::of(&Puzzle::new(field, mines));
    let mut hardest = Reasoning::Single;
    let (spot, thought) = loop {
        if let Some(safe) = position.take_safe() {
            break (safe, hardest);
        }
        match position.deduce(style.sees, budget) {
            Ok(Some(reasoning)) => hardest = hardest.max(reasoning),
            Ok(None) if style.sees == Reasoning::Count => {
                break (
                    guess::best(&position, budget).or_else(|| rough_guess(&position, rng))?,
                    Reasoning::Count,
                );
            }
            _ => break (rough_guess(&position, rng)?, Reasoning::Count),
        }
    };
    let at = field.size().pos(position.cell(spot));
    let Pos { x, y } = at;
    let beats = match thought {
        Reasoning::Single => 1.0,
        Reasoning::Pair => 2.5,
        _ => 4.0,
    };
    let pause_ms = (style.pace_ms as f64 * beats * rng.random_range(0.7..1.3)) as Millis;
    Some(Decision::Move { pause_ms, cursor: Some(at), action: Action::Open { x, y } })
}

/// Judges a cell by the most alarming number beside it, as people do.
fn rough_guess(position: &Position, rng: &mut dyn Rng) -> Option<usize> {
    let elsewhere = 1000 * position.mines_left().ok()? / position.unknown().max(1);
    let risk = |spot| {
        let clues =
            position.around(spot).map(|other| position[other]).into_iter().filter(|place| place.is_clue());
        clues.map(|clue| 1000 * clue.need as usize / clue.room as usize).max().unwrap_or(elsewhere)
    };
    let least = position.spots(Status::Unknown).map(risk).min()?;
    position.spots(Status::Unknown).filter(|&spot| risk(spot) == least).choose(rng)
}
