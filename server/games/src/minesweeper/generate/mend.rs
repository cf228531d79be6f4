//! Makes a layout fair by moving mines wherever reasoning gets stuck.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};
use sapper_protocol::minesweeper::Reasoning;

use super::Setup;
use crate::minesweeper::solver::{Status, Walk};
use crate::{Budget, TooHard};

/// The cells in `fixed`, and the start, stay as they are.
///
/// A move may undo what an earlier step relied on, so only a walk that needed none is proof.
pub(super) fn mend(
    setup: &mut Setup,
    fixed: &[usize],
    rng: &mut dyn Rng,
    budget: &mut Budget,
) -> Result<(), TooHard> {
    let mut is_fixed = vec![false; setup.layout.size().area()];
    fixed.iter().chain([&setup.start]).for_each(|&cell| is_fixed[cell] = true);
    loop {
        let walk = Walk::new(&setup.layout, setup.start);
        let mut mender = Mender { setup, walk, is_fixed: &is_fixed, rng };
        if mender.is_cleared(budget)? {
            return Ok(());
        }
        loop {
            budget.spend(is_fixed.len())?;
            if !mender.settle_a_number() {
                mender.move_a_known_mine().ok_or(TooHard)?;
                break;
            } else if mender.is_cleared(budget)? {
                break;
            }
        }
    }
}

struct Mender<'a> {
    setup: &'a mut Setup,
    walk: Walk,
    is_fixed: &'a [bool],
    rng: &'a mut dyn Rng,
}

impl Mender<'_> {
    fn is_cleared(&mut self, budget: &mut Budget) -> Result<bool, TooHard> {
        let is_cleared = self.walk.go_on(&self.setup.layout, Reasoning::Pair, budget)?;
        Ok(is_cleared || self.walk.position.mines_left() == Ok(0))
    }

    fn is_mine(&self, spot: usize) -> bool {
        self.setup.layout.is_mine(self.walk.position.cell(spot))
    }

    fn is_movable(&self, spot: usize) -> bool {
        !self.is_fixed[self.walk.position.cell(spot)]
    }

    /// Empties or fills the unknown cells of one number by trading with other unknown cells, so that
    /// the number decides them. The walk can go on from where it stands.
    fn settle_a_number(&mut self) -> bool {
        let position = &self.walk.position;
        let mut clues: Vec<usize> = position.clues().collect();
        clues.shuffle(self.rng);
        let mut others: [Vec<usize>; 2] = Default::default();
        for spot in position.spots(Status::Unknown).filter(|&spot| self.is_movable(spot)) {
            others[usize::from(self.is_mine(spot))].push(spot);
        }
        for clue in clues {
            let place = position[clue];
            // Filling as often as mines occur keeps the rest of the board as dense as it was.
            let fills_first = self.rng.random_range(0..position.unknown()) < others[1].len()
                && place.room <= 2 * place.need + 1;
            for fills in [fills_first, !fills_first] {
                let own: Vec<usize> =
                    position.unknown_around(clue).filter(|&spot| self.is_mine(spot) != fills).collect();
                let pool = &others[usize::from(fills)];
                let is_elsewhere = |spot: &&usize| !position.around(clue).contains(spot);
                let mut partners: Vec<usize> =
                    pool.sample(self.rng, 8 + 2 * own.len()).filter(is_elsewhere).copied().collect();
                if partners.len() >= own.len() && own.iter().all(|&spot| self.is_movable(spot)) {
                    partners.sort_by_key(|&spot| !position.is_interior(spot));
                    own.iter().chain(&partners[..own.len()]).for_each(|&spot| self.turn(spot));
                    return true;
                }
            }
        }
        false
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
        let (is_mine, position) = (!self.is_mine(spot), &mut self.walk.position);
        self.setup.layout.set(position.cell(spot), is_mine);
        for other in position.around(spot) {
            if position[other].status == Status::Open {
                position.shift_need(other, if is_mine { 1 } else { -1 });
            }
        }
    }
}
