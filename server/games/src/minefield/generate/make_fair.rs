//! Makes a layout fair by moving mines wherever reasoning gets stuck.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};
use sapper_protocol::minesweeper::Reasoning;

use super::LayoutWithStart;
use crate::minefield::solver::{CellState, Status, Walk};
use crate::{Budget, TooHard};

/// Once the passes have covered this many cells in total, the solver uses single numbers only. Moving a mine
/// cannot undo those deductions, so mending terminates even on a huge, dense board.
const CELLS_WITH_PAIRS: usize = 60_000;

/// With fewer frontier numbers than this, filling one's neighbours with mines might wall the solver in.
const NARROW_FRONTIER: usize = 12;

/// Moves mines until `setup` is fair. The cells in `fixed`, and the start, stay as they are.
///
/// Moving a mine may invalidate an earlier deduction, so only a pass that moves none proves fairness.
pub(super) fn make_fair(
    setup: &mut LayoutWithStart,
    fixed: &[usize],
    rng: &mut dyn Rng,
    budget: &mut Budget,
) -> Result<(), TooHard> {
    let area = setup.layout.size().area();
    let mut is_fixed = vec![false; area];
    fixed.iter().chain([&setup.start]).for_each(|&cell| is_fixed[cell] = true);
    // Give up early on a small board: if this much work has not made it fair, more will not.
    budget.within(200 * (area * area + 1000) as u64, |budget| {
        let mut cells_passed = 0;
        loop {
            let limit = if cells_passed < CELLS_WITH_PAIRS { Reasoning::Pair } else { Reasoning::Single };
            let walk = Walk::new(&setup.layout, setup.start);
            if (FairnessSearch { setup, walk, limit, is_fixed: &is_fixed, rng }).pass(budget)? {
                return Ok(());
            }
            cells_passed += area;
        }
    })
}

/// One pass of the solver over a layout, which moves mines wherever the solver gets stuck.
struct FairnessSearch<'a> {
    setup: &'a mut LayoutWithStart,
    walk: Walk,
    limit: Reasoning,
    is_fixed: &'a [bool],
    rng: &'a mut dyn Rng,
}

impl FairnessSearch<'_> {
    /// Solves the board once, moving mines where it gets stuck. Returns `true` if none had to move.
    fn pass(&mut self, budget: &mut Budget) -> Result<bool, TooHard> {
        let mut is_untouched = true;
        while !self.is_cleared(budget)? {
            is_untouched = false;
            budget.spend(self.is_fixed.len() / 2)?;
            if !self.settle_numbers() {
                return self.move_a_known_mine().map(|()| false).ok_or(TooHard);
            }
        }
        Ok(is_untouched)
    }

    fn is_cleared(&mut self, budget: &mut Budget) -> Result<bool, TooHard> {
        let is_cleared = self.walk.solve(&self.setup.layout, self.limit, budget)?;
        Ok(is_cleared || self.walk.position.mines_left() == Ok(0))
    }

    fn is_mine(&self, spot: usize) -> bool {
        self.setup.layout.is_mine(self.walk.position.cell(spot))
    }

    fn is_movable(&self, spot: usize) -> bool {
        !self.is_fixed[self.walk.position.cell(spot)]
    }

    /// Applies `settle` to a few of the numbers at which the solver is stuck, so that it can continue.
    fn settle_numbers(&mut self) -> bool {
        let position = &self.walk.position;
        let mut clues: Vec<usize> = position.clues().collect();
        clues.shuffle(self.rng);
        let mut others: [Vec<usize>; 2] = Default::default();
        for spot in position.spots(Status::Unknown).filter(|&spot| self.is_movable(spot)) {
            others[usize::from(self.is_mine(spot))].push(spot);
        }
        let is_narrow = clues.len() < NARROW_FRONTIER;
        let wanted = 1 + clues.len() / (4 * NARROW_FRONTIER);
        let mut settle = |&clue: &usize| {
            let CellState { need, room, .. } = self.walk.position[clue];
            // Fill with a probability equal to the mine density, so that the rest of the board keeps its
            // density.
            let is_due = self.rng.random_range(..self.walk.position.unknown()) < others[1].len();
            let fills = is_due && !is_narrow && room <= 2 * need + 1;
            [fills, !fills].into_iter().any(|fills| self.settle(clue, fills, &others[usize::from(fills)]))
        };
        clues.iter().filter(|clue| settle(clue)).take(wanted).count() > 0
    }

    /// Makes the unknown neighbours of `clue` all mines (if `fills`) or all safe, by swapping with cells of
    /// `pool`.
    fn settle(&mut self, clue: usize, fills: bool, pool: &[usize]) -> bool {
        let position = &self.walk.position;
        let own: Vec<usize> =
            position.unknown_around(clue).filter(|&spot| self.is_mine(spot) != fills).collect();
        let mut partners: Vec<usize> = pool.sample(self.rng, 8 + 2 * own.len()).copied().collect();
        partners.retain(|&spot| self.is_mine(spot) == fills && !position.around(clue).contains(&spot));
        partners.sort_by_key(|&spot| !position.is_interior(spot));
        let can_trade = partners.len() >= own.len() && own.iter().all(|&spot| self.is_movable(spot));
        if can_trade {
            own.iter().chain(&partners[..own.len()]).for_each(|&spot| self.toggle(spot));
        }
        can_trade
    }

    /// The last resort: moves a known mine from beside the unknown cells into them. The pass must then
    /// restart.
    fn move_a_known_mine(&mut self) -> Option<()> {
        let position = &self.walk.position;
        let movable = |status, is_mine| -> Vec<usize> {
            position
                .spots(status)
                .filter(|&spot| self.is_mine(spot) == is_mine && self.is_movable(spot))
                .collect()
        };
        let mut known = movable(Status::Mine, true);
        if known.iter().any(|&spot| position[spot].room > 0) {
            known.retain(|&spot| position[spot].room > 0);
        }
        let inwards = (known, movable(Status::Unknown, false));
        let outwards = (movable(Status::Unknown, true), movable(Status::Open, false));
        // Sometimes move a mine outwards instead, or a pocket enclosed by fixed mines would never be emptied.
        let ways = if self.rng.random_ratio(1, 8) { [outwards, inwards] } else { [inwards, outwards] };
        let (from, to) = ways
            .iter()
            .find_map(|(mines, safe)| Some((*mines.choose(self.rng)?, *safe.choose(self.rng)?)))?;
        [from, to].into_iter().for_each(|spot| self.toggle(spot));
        Some(())
    }

    fn toggle(&mut self, spot: usize) {
        let is_mine = !self.is_mine(spot);
        let position = &mut self.walk.position;
        self.setup.layout.set(position.cell(spot), is_mine);
        for other in position.around(spot) {
            if position[other].status == Status::Open {
                position.shift_need(other, if is_mine { 1 } else { -1 });
            }
        }
    }
}
