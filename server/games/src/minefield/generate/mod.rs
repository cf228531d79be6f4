//! Making layouts: at random, free of guesses, and from a layer's draft.

mod deal;
mod dealt;
mod devious;
mod fill;
mod make_fair;
mod picture;
mod repair;

pub use deal::{Deal, DealError};
pub(crate) use dealt::DealSpec;
pub use dealt::DealtBoard;
pub use devious::devious;
pub use fill::Fill;
pub(crate) use fill::best_start;
pub(crate) use picture::Picture;
use rand::Rng;
use rand::seq::SliceRandom;
pub(crate) use repair::repair;
use sapper_protocol::Size;
use sapper_protocol::minesweeper::Reasoning;

use super::Layout;
use super::solver::Walk;
use crate::{Budget, TooHard};

/// A layout with the safe cell that it is played from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayoutWithStart {
    /// The mines.
    pub layout: Layout,
    /// The cell that is opened first.
    pub start: usize,
}

impl LayoutWithStart {
    /// Solves from the start without guessing. Returns the final state, and whether the board was cleared.
    fn walk(&self, budget: &mut Budget) -> Result<(Walk, bool), TooHard> {
        let mut walk = Walk::new(&self.layout, self.start);
        let is_fair = walk.solve(&self.layout, Reasoning::Count, budget)?;
        Ok((walk, is_fair))
    }

    fn is_proven_fair(&self, budget: &mut Budget) -> bool {
        matches!(self.walk(budget), Ok((_, true)))
    }
}

/// `start` and its neighbours.
fn opening(size: Size, start: usize) -> Vec<usize> {
    size.neighbours(start).chain([start]).collect()
}

/// Adds mines outside `clear` until there are `total`, or no room is left.
fn scatter(layout: &mut Layout, total: usize, clear: &[usize], rng: &mut dyn Rng) {
    let is_free = |cell: &usize| !layout.is_mine(*cell) && !clear.contains(cell);
    let mut free: Vec<usize> = (0..layout.size().area()).filter(is_free).collect();
    let (chosen, _) = free.partial_shuffle(rng, total.saturating_sub(layout.mines()));
    for &mut cell in chosen {
        layout.set(cell, true);
    }
}
