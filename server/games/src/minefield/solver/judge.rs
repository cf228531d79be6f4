//! Plays a layout by reasoning alone, to see whether and how it can be cleared.

use sapper_protocol::minesweeper::{Reasoning, Steps, Verdict};

use super::{Position, Status};
use crate::minefield::Layout;
use crate::{Budget, TooHard};

/// Whether `layout` can be cleared without a guess from `start`, which must be a safe cell.
pub fn judge(layout: &Layout, start: usize, budget: &mut Budget) -> Verdict {
    let mut walk = Walk::new(layout, start);
    match walk.solve(layout, Reasoning::Count, budget) {
        Ok(true) => Verdict {
            fair: true,
            difficulty: Some(difficulty(walk.steps)),
            steps: Some(walk.steps),
            ..Verdict::default()
        },
        stuck => {
            let undecided =
                walk.position.spots(Status::Unknown).map(|spot| layout.size().pos(walk.position.cell(spot)));
            Verdict { undecided: Some(undecided.collect()), too_hard: stuck.is_err(), ..Verdict::default() }
        }
    }
}

/// A weighted sum of the steps. Single-number steps are routine and add little; harder ones take thought.
pub(crate) fn difficulty(steps: Steps) -> u32 {
    steps.single.div_ceil(5) + 3 * steps.pair + 5 * steps.count + 8 * steps.chain
}

/// The solver's progress through a layout, without guessing. It reads from the layout only the numbers of
/// cells that it has already proven safe.
pub(crate) struct Walk {
    pub(crate) position: Position,
    pub(crate) steps: Steps,
}

impl Walk {
    pub(crate) fn new(layout: &Layout, start: usize) -> Self {
        let mut position = Position::blank(layout.size(), layout.mines());
        position.conclude(position.spot(start), false);
        Self { position, steps: Steps::default() }
    }

    /// Solves as far as reasoning up to `limit` allows, and returns whether that clears the board.
    pub(crate) fn solve(
        &mut self,
        layout: &Layout,
        limit: Reasoning,
        budget: &mut Budget,
    ) -> Result<bool, TooHard> {
        let unknown_before = self.position.unknown();
        let is_cleared = loop {
            self.position.open_safe_cells(layout);
            if self.position.mines_left() == Ok(self.position.unknown()) {
                break true;
            }
            // The numbers of a real layout never contradict each other.
            match self.position.deduce(limit, budget).or(Err(TooHard))? {
                Some(Reasoning::Single) => self.steps.single += 1,
                Some(Reasoning::Pair) => self.steps.pair += 1,
                Some(Reasoning::Chain) => self.steps.chain += 1,
                Some(_) => self.steps.count += 1,
                None => break false,
            }
        };
        let work = 8 * (unknown_before - self.position.unknown()) + layout.size().area() / 2 + 50;
        budget.spend(work).map(|()| is_cleared)
    }
}

impl Position {
    /// Opens every cell that is proven safe, with the number that `layout` gives it.
    pub(super) fn open_safe_cells(&mut self, layout: &Layout) {
        while let Some(spot) = self.take_safe() {
            self.open(spot, layout.board()[self.cell(spot)] - b'0');
        }
    }
}
