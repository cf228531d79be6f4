//! The bot for flags mode, where a mine scores a point and a safe cell gives the opponent information.

use rand::Rng;
use rand::seq::IteratorRandom;
use sapper_protocol::minesweeper::{BOMB_REACH, Reasoning, cell};
use sapper_protocol::{Action, Board, Pos};

use super::{Style, rough_risk};
use crate::Budget;
use crate::minefield::solver::{Position, Status, VisibleBoard, probabilities};

/// The assumed cost of opening a zero, in mines: the area that it opens reveals several to the opponent.
const ZERO_COST: f64 = 1.5;

/// The bomb is kept until it is expected to find this many mines, or the game is nearly lost.
const BOMB_WORTH: f64 = 7.0;

/// Whether the bot may throw its bomb, and whether this is its last chance to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bomb {
    Unusable,
    Usable,
    LastChance,
}

pub(super) fn hunt(
    field: &Board,
    mines: usize,
    bomb: Bomb,
    style: &Style,
    rng: &mut dyn Rng,
    budget: &mut Budget,
) -> Option<Action> {
    let size = field.size();
    let chances = chances(field, mines, style, budget);
    let hidden = || (0..size.area()).filter(|&at| field[at] == cell::HIDDEN);
    let chance = |at: usize| if field[at] == cell::HIDDEN { chances[at] } else { 0.0 };
    let worth = |at: usize| {
        let is_zero: f64 = size.neighbours(at).map(|other| 1.0 - chances[other]).product();
        let caution = if style.sees == Reasoning::Count { ZERO_COST } else { 0.0 };
        chance(at) - caution * (1.0 - chance(at)) * is_zero
    };
    let most = hidden().map(worth).max_by(f64::total_cmp)?;
    let best = hidden().filter(|&at| worth(at) >= most - 1e-9).choose(rng)?;

    if bomb != Bomb::Unusable && chance(best) < 1.0 {
        let haul = |at| size.square(size.pos(at), BOMB_REACH).map(chance).sum::<f64>();
        let (target, haul) = (0..size.area()).map(|at| (at, haul(at))).max_by(|a, b| a.1.total_cmp(&b.1))?;
        if haul >= BOMB_WORTH || bomb == Bomb::LastChance {
            let Pos { x, y } = size.pos(target);
            return Some(Action::Bomb { x, y });
        }
    }
    let Pos { x, y } = size.pos(best);
    Some(Action::Open { x, y })
}

/// Each cell's chance of being a mine, as well as `style` can tell.
fn chances(field: &Board, mines: usize, style: &Style, budget: &mut Budget) -> Vec<f64> {
    let visible = VisibleBoard::new(field, mines);
    if style.sees == Reasoning::Count
        && let Ok(exact) = probabilities(&visible, budget)
    {
        return exact.into_iter().map(Option::unwrap_or_default).collect();
    }
    let mut position = Position::of(&visible);
    while let Ok(Some(_)) = position.deduce(style.sees.min(Reasoning::Pair), budget) {}
    let chance = |spot| match position[spot].status {
        Status::Mine => 1.0,
        Status::Unknown => rough_risk(&position, spot) as f64 / 1000.0,
        _ => 0.0,
    };
    (0..field.size().area()).map(|at| chance(position.spot(at))).collect()
}
