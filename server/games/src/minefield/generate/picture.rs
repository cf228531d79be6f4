//! Makes a drawing fair without moving the mines that form its picture.

use std::collections::BTreeSet;

use rand::Rng;
use rand::seq::SliceRandom;

use super::{LayoutWithStart, best_start};
use crate::minefield::Layout;
use crate::minefield::solver::{Position, Status};
use crate::{Budget, TooHard};

/// How many changes are compared before one is made.
const CHANGES_TRIED: usize = 120;
/// How often the search starts over, to find a way with fewer new mines.
const SEARCHES: usize = 4;

/// A draft in the editor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(crate) layout: Layout,
    pub(crate) start: Option<usize>,
    /// The mines that may be moved or lifted. All others stay.
    pub(crate) unlocked: BTreeSet<usize>,
}

impl Picture {
    /// Tries another start, and then adds mines or lifts unlocked ones where the solver gets stuck.
    /// It gives up rather than add so many that they would bury the picture.
    pub(crate) fn make_fair(
        &self,
        rng: &mut dyn Rng,
        budget: &mut Budget,
    ) -> Result<LayoutWithStart, TooHard> {
        let with_start = |start| LayoutWithStart { layout: self.layout.clone(), start };
        if let Some(fair) = self.start.map(with_start).filter(|own| own.is_proven_fair(budget)) {
            return Ok(fair);
        }
        let (start, is_fair) = budget.within(Budget::FULL / 8, |budget| best_start(&self.layout, budget));
        if is_fair {
            return Ok(with_start(start));
        }
        let found = (0..SEARCHES).filter_map(|_| self.search(with_start(start), rng, budget).ok());
        found
            .min_by_key(|fair| self.changes(&fair.layout).map(|cell| 1 + self.blur(cell)).sum::<usize>())
            .ok_or(TooHard)
    }

    fn is_locked(&self, cell: usize) -> bool {
        self.layout.is_mine(cell) && !self.unlocked.contains(&cell)
    }

    /// How many mines of the picture a new one on `cell` would touch.
    fn blur(&self, cell: usize) -> usize {
        self.layout.size().neighbours(cell).filter(|&other| self.is_locked(other)).count()
    }

    fn changes(&self, layout: &Layout) -> impl Iterator<Item = usize> {
        (0..layout.size().area()).filter(|&cell| layout.is_mine(cell) != self.layout.is_mine(cell))
    }

    /// Makes the change that leaves the fewest cells undecided, again and again.
    fn search(
        &self,
        mut board: LayoutWithStart,
        rng: &mut dyn Rng,
        budget: &mut Budget,
    ) -> Result<LayoutWithStart, TooHard> {
        for _ in 0..4 + self.layout.mines() / 3 {
            let (stuck, is_fair) = board.walk(budget)?;
            if is_fair {
                return Ok(self.without_needless_changes(board, budget));
            }
            let mut cells = self.candidates(&board, &stuck.position);
            cells.shuffle(rng);
            let mut best = None;
            for cell in cells.into_iter().take(CHANGES_TRIED) {
                let changed = toggled(&board, cell);
                let (walk, is_fair) = changed.walk(budget)?;
                let score = (if is_fair { 0 } else { walk.position.unknown() }, self.blur(cell));
                if best.as_ref().is_none_or(|(least, _)| score < *least) {
                    best = Some((score, changed));
                }
            }
            board = best.ok_or(TooHard)?.1;
        }
        Err(TooHard)
    }

    /// The cells that may change among those that are undecided or touch one.
    fn candidates(&self, board: &LayoutWithStart, stuck: &Position) -> Vec<usize> {
        let size = self.layout.size();
        let undecided = stuck.spots(Status::Unknown).map(|spot| stuck.cell(spot));
        let near: BTreeSet<usize> = undecided.flat_map(|cell| size.neighbours(cell).chain([cell])).collect();
        // A cell changes once at most, so the search cannot go round in circles.
        let is_unchanged = |cell| board.layout.is_mine(cell) == self.layout.is_mine(cell);
        near.into_iter()
            .filter(|&cell| cell != board.start && !self.is_locked(cell) && is_unchanged(cell))
            .collect()
    }

    fn without_needless_changes(&self, mut board: LayoutWithStart, budget: &mut Budget) -> LayoutWithStart {
        for cell in self.changes(&board.layout).collect::<Vec<_>>() {
            let restored = toggled(&board, cell);
            if restored.is_proven_fair(budget) {
                board = restored;
            }
        }
        board
    }
}

fn toggled(board: &LayoutWithStart, cell: usize) -> LayoutWithStart {
    let mut changed = board.clone();
    changed.layout.set(cell, !board.layout.is_mine(cell));
    changed
}
