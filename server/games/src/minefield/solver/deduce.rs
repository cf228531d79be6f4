//! The order in which the kinds of reasoning are tried.

use sapper_protocol::minesweeper::Reasoning;

use super::diagram::Diagram;
use super::{Odds, Position, Status, Unsolved, frontier};
use crate::Budget;

impl Position {
    /// Makes one deduction with the simplest reasoning that yields any, up to `limit`. Returns the reasoning
    /// used, or `None` if nothing can be deduced.
    pub(crate) fn deduce(
        &mut self,
        limit: Reasoning,
        budget: &mut Budget,
    ) -> Result<Option<Reasoning>, Unsolved> {
        if self.deduce_from_one() {
            return Ok(Some(Reasoning::Single));
        }
        let mines_left = self.mines_left()?;
        Ok(if limit >= Reasoning::Pair && self.deduce_from_two() {
            Some(Reasoning::Pair)
        } else if limit >= Reasoning::Count && mines_left == 0 {
            self.conclude_all(self.spots(Status::Unknown).map(|spot| (spot, false)).collect())
                .then_some(Reasoning::Count)
        } else if limit >= Reasoning::Chain && self.deduce_from_a_region(budget)? {
            Some(Reasoning::Chain)
        } else if limit >= Reasoning::Count {
            self.conclude_all(Odds::of(self, budget)?.certainties(self)).then_some(Reasoning::Count)
        } else {
            None
        })
    }

    /// Tries the smallest region first, as a person would, so a huge one often need not be counted.
    fn deduce_from_a_region(&mut self, budget: &mut Budget) -> Result<bool, Unsolved> {
        let mut regions = frontier::regions(self, budget)?;
        regions.sort_by_key(|region| (region.is_too_wide, region.groups.len()));
        for region in regions {
            if self.conclude_all(Diagram::of(region, budget)?.certainties(self)) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
