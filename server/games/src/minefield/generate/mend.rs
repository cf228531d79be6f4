//! Makes a layout fair by moving mines wherever reasoning gets stuck.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};
use sapper_protocol::minesweeper::Reasoning;

use super::LayoutWithStart;
use crate::minefield::solver::{CellState, Status, Walk};
use crate::{Budget, TooHard};

/// After passes over this many cells in all, only single numbers are relied on. No move can undo
/// what they decided, so the mending then comes to an end even on a huge, dense board.
const CELLS_WITH_PAIRS: usize = 60_000;

/// With fewer numbers than this to go on from, filling one might wall the walk in.
const NARROW_FRONTIER: usize = 12;

/// The cells in `fixed`, and the start, stay as they are.
///
/// A move may undo what an earlier step relied on, so only a walk that needed none is proof.
pub(super) fn mend(
    setup: &mut LayoutWithStart,
    fixed: &[usize],
    rng: &mut dyn Rng,
    budget: &mut Budget,
) -> Result<(), TooHard> {
    let area = setup.layout.size().area();
    let mut is_fixed = vec![false; area];
    fixed.iter().chain([&setup.start]).for_each(|&cell| is_fixed[cell] = true);
    // A small board that has not given way by then never will.
    budget.within(200 * (area * area + 1000) as u64, |budget| {
        let mut cells_passed = 0;
        loop {
            let limit = if cells_passed < CELLS_WITH_PAIRS { Reasoning::Pair } else { Reasoning::Single };
            let walk = Walk::new(&setup.layout, setup.start);
            if (Mender { setup, walk, limit, is_fixed: &is_fixed, rng }).pass(budget)? {
                return Ok(());
            }
            cells_passed += area;
        }
    })
}

struct Mender<'a> {
    setup: &'a mut LayoutWithStart,
    walk: Walk,
    limit: Reasoning,
    is_fixed: &'a [bool],
    rng: &'a mut dyn Rng,
}

impl Mender<'_> {
    /// Walks the board once, mending on the way. `true` if it needed no mending.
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
        let is_cleared = self.walk.go_on(&self.setup.layout, self.limit, budget)?;
        Ok(is_cleared || self.walk.position.mines_left() == Ok(0))
    }

    fn is_mine(&self, spot: usize) -> bool {
        self.setup.layout.is_mine(self.walk.position.cell(spot))
    }

    fn is_movable(&self, spot: usize) -> bool {
        !self.is_fixed[self.walk.position.cell(spot)]
    }

    /// Settles a few of the numbers at which the walk is stuck, so that it can go on from there.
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
            // Filling as often as mines occur keeps the rest of the board as dense as it was.
            let is_due = self.rng.random_range(..self.walk.position.unknown()) < others[1].len();
            let fills = is_due && !is_narrow && room <= 2 * need + 1;
            [fills, !fills].into_iter().any(|fills| self.settle(clue, fills, &others[usize::from(fills)]))
        };
        clues.iter().filter(|clue| settle(clue)).take(wanted).count() > 0
    }

    /// Fills or empties the unknown cells of one number, by trading with some of `pool`.
    fn settle(&mut self, clue: usize, fills: bool, pool: &[usize]) -> bool {
        let position = &self.walk.position;
        let own: Vec<usize> =
            position.unknown_around(clue).filter(|&spot| self.is_mine(spot) != fills).collect();
        let mut partners: Vec<usize> = pool.sample(self.rng, 8 + 2 * own.len()).copied().collect();
        partners.retain(|&spot| self.is_mine(spot) == fills && !position.around(clue).contains(&spot));
        partners.sort_by_key(|&spot| !position.is_interior(spot));
        let can_trade = partners.len() >= own.len() && own.iter().all(|&spot| self.is_movable(spot));
        if can_trade {
            own.iter().chain(&partners[..own.len()]).for_each(|&spot| self.turn(spot));
        }
        can_trade
    }

    /// The last resort: a mine beside the unknown cells moves into them. The walk must start over.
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
        // Now and then the other way round, or a pocket among fixed mines would never be emptied.
        let ways = if self.rng.random_ratio(1, 8) { [outwards, inwards] } else { [inwards, outwards] };
        let (from, to) = ways
            .iter()
            .find_map(|(mines, safe)| Some((*mines.choose(self.rng)?, *safe.choose(self.rng)?)))?;
        [from, to].into_iter().for_each(|spot| self.turn(spot));
        Some(())
    }

    fn turn(&mut self, spot: usize) {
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
