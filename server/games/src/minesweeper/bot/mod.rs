//! Bots. They get a member's view like anyone else, so they cannot cheat.

mod coin_flips;
mod endgame;
mod guess;
mod hunt;
mod selfplay;

use hunt::{Bomb, hunt};
use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};
use sapper_protocol::minesweeper::{FIELD, Mode, Reasoning, State, cell};
use sapper_protocol::{Action, Board, Millis, Phase, PlayerId, Pos, Role, Snapshot, Strength};
pub use selfplay::self_play;

use crate::minefield::devious;
use crate::minefield::solver::{Position, Status, VisibleBoard};
use crate::{Bot, Budget, Decision};

/// In flags mode, a bot stops saving its bomb once the opponent is within this many mines of winning.
const LAST_CHANCE_MINES: u32 = 4;

/// The parameters of one bot strength.
struct Style {
    /// The hardest reasoning that the bot uses. Beyond that it guesses.
    sees: Reasoning,
    /// The time for a routine move.
    pace_ms: Millis,
    /// As the layer, the bot aims for this many steps beyond single numbers per ten mines.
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

pub(crate) fn decide(
    bot: Bot,
    view: &Snapshot,
    state: &State,
    rng: &mut dyn Rng,
    budget: &mut Budget,
) -> Option<Decision> {
    let style = Style::of(bot.strength);
    let field = view.boards.get(FIELD)?;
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
        (Phase::Playing, Role::Player) if view.state.game.turn == Some(bot.player) => {
            let action = hunt(field, state.mines, bomb(bot.player, view, state)?, &style, rng, budget)?;
            Some(Decision::Move { pause_ms: style.pace_ms.max(800), cursor: action.cell(), action })
        }
        (Phase::Playing, Role::Sweeper) if state.mode == Mode::Coop => {
            // In co-op a bot only assists: it never makes the first move, guesses, or plays with no person
            // online.
            let mut members = view.state.room.members.values();
            let is_multiplayer = members.any(|it| it.online && it.bot.is_none() && it.role != Role::Watcher);
            (is_multiplayer && view.state.game.clock.is_some())
                .then(|| sweep(field, state.mines, &style, false, rng, budget))?
        }
        (Phase::Playing, Role::Sweeper) if !state.out => sweep(field, state.mines, &style, true, rng, budget),
        _ => None,
    }
}

fn bomb(player: PlayerId, view: &Snapshot, state: &State) -> Option<Bomb> {
    let scores = view.state.game.scores.as_ref()?;
    let ours = *scores.get(&player)?;
    let best = *scores.values().max()?;
    Some(match state.bombs.contains(&player) && ours < best {
        false => Bomb::Unusable,
        true if best + LAST_CHANCE_MINES > state.mines as u32 / 2 => Bomb::LastChance,
        true => Bomb::Usable,
    })
}

fn sweep(
    field: &Board,
    mines: usize,
    style: &Style,
    may_guess: bool,
    rng: &mut dyn Rng,
    budget: &mut Budget,
) -> Option<Decision> {
    let mut position = Position::of(&VisibleBoard::new(field, mines));
    let mut hardest = Reasoning::Single;
    let (spot, thought) = loop {
        match position.take_safe() {
            // Leave a wrong flag for the player who set it to remove.
            Some(safe) if field[position.cell(safe)] == cell::FLAG => continue,
            Some(safe) => break (safe, hardest),
            None => {}
        }
        match position.deduce(style.sees, budget) {
            Ok(Some(reasoning)) => hardest = hardest.max(reasoning),
            _ if !may_guess => return None,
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

fn rough_guess(position: &Position, rng: &mut dyn Rng) -> Option<usize> {
    let risk = |spot| rough_risk(position, spot);
    let least = position.spots(Status::Unknown).map(risk).min()?;
    position.spots(Status::Unknown).filter(|&spot| risk(spot) == least).choose(rng)
}

/// Estimates the risk in thousandths from the worst number beside the cell, as people do.
fn rough_risk(position: &Position, spot: usize) -> usize {
    let elsewhere = || 1000 * position.mines_left().unwrap_or(0) / position.unknown().max(1);
    let clues =
        position.around(spot).map(|other| position[other]).into_iter().filter(|place| place.is_clue());
    clues.map(|clue| 1000 * clue.need as usize / clue.room as usize).max().unwrap_or_else(elsewhere)
}
