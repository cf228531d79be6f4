//! Fair layouts that take a lot of thought.

use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};
use sapper_protocol::Size;

use super::{Fill, LayoutWithStart};
use crate::Budget;
use crate::minefield::Layout;
use crate::minefield::solver::difficulty;

/// The search restarts after this many tries per mine without an improvement.
const STALL_LIMIT: usize = 150;

/// Hill-climbs from a random fair layout until solving it takes `wanted` steps beyond single numbers, or the
/// budget is spent. The result is unfair only if no fair layout of that size was found at all.
pub fn devious(
    size: Size,
    mines: usize,
    wanted: u32,
    rng: &mut dyn Rng,
    budget: &mut Budget,
) -> LayoutWithStart {
    let fill = Fill { draft: Layout::empty(size), mines, start: None };
    let mut best = Climber::new(fill.fair(rng, budget), budget);
    let mut climber = best.clone();
    let mut tries_since_rise = 0;
    budget.within(Budget::FULL / 2, |budget| {
        while best.height.is_some_and(|(steps, _)| steps < wanted) && budget.spend(size.area()).is_ok() {
            let next = if tries_since_rise > STALL_LIMIT * mines {
                climber.height = None;
                fill.fair(rng, budget)
            } else {
                nudge(climber.setup.clone(), rng)
            };
            let next = Climber::new(next, budget);
            tries_since_rise = if next.steps() > climber.steps() { 0 } else { tries_since_rise + 1 };
            if next.height > best.height {
                best = next.clone();
            }
            if next.steps() >= climber.steps() {
                climber = next;
            }
        }
    });
    best.setup
}

/// A candidate layout in the hill climb, with its score.
#[derive(Clone)]
struct Climber {
    setup: LayoutWithStart,
    /// The score: the steps beyond single numbers, then the difficulty. `None` if the layout is unfair.
    height: Option<(u32, u32)>,
}

impl Climber {
    fn new(setup: LayoutWithStart, budget: &mut Budget) -> Self {
        let fair = setup.walk(budget).ok().filter(|(_, is_fair)| *is_fair);
        Self { setup, height: fair.map(|(walk, _)| (walk.steps.non_trivial(), difficulty(walk.steps))) }
    }

    fn steps(&self) -> Option<u32> {
        self.height.map(|(steps, _)| steps)
    }
}

/// Moves one mine, or the start.
fn nudge(mut setup: LayoutWithStart, rng: &mut dyn Rng) -> LayoutWithStart {
    let to = rng.random_range(..setup.layout.size().area());
    if setup.layout.is_mine(to) || to == setup.start {
        return setup;
    }
    let from = setup.layout.mine_cells().choose(rng).filter(|_| !rng.random_ratio(1, 10));
    if let Some(from) = from {
        setup.layout.set(from, false);
        setup.layout.set(to, true);
    } else {
        setup.start = to;
    }
    setup
}
