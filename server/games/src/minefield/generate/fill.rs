//! Completing a draft, and choosing where to start it.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::make_fair::make_fair;
use super::{LayoutWithStart, opening, scatter};
use crate::Budget;
use crate::minefield::{Clicks, Layout};

/// Random completions that are tried before mines are moved to make one fair.
const TRIES: usize = 200;

/// A draft whose remaining mines are to be laid. Those already there stay.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fill {
    /// The mines so far.
    pub draft: Layout,
    /// The total number of mines once the draft is complete.
    pub mines: usize,
    /// The start, if one is chosen.
    pub start: Option<usize>,
}

impl Fill {
    /// Completes the draft at random. New mines avoid the start's neighbours unless there is no other room.
    pub fn any(&self, rng: &mut dyn Rng) -> Layout {
        self.around(self.start, rng)
    }

    /// Completes the draft and gives it a start. The result is fair if a fair one is found.
    pub fn fair(&self, rng: &mut dyn Rng, budget: &mut Budget) -> LayoutWithStart {
        if self.draft.mines() == self.mines {
            let start = self.start.unwrap_or_else(|| best_start(&self.draft, budget).0);
            return LayoutWithStart { layout: self.draft.clone(), start };
        }
        let starts = self.start.map_or_else(|| quietest_cells(&self.draft), |start| vec![start]);
        let mut deal = || {
            let start = starts.choose(rng).copied().unwrap_or_default();
            LayoutWithStart { layout: self.around(Some(start), rng), start }
        };
        let found = budget.within(Budget::FULL / 10, |budget| {
            let mut deals = (0..TRIES).map_while(|_| {
                budget
                    .spend(self.mines)
                    .ok()
                    .map(|()| deal())
                    .map(|setup| (setup.is_proven_fair(budget), setup))
            });
            deals.find(|(is_fair, _)| *is_fair)
        });
        if let Some((_, fair)) = found {
            return fair;
        }
        let unfair = deal();
        let mut mended = unfair.clone();
        let fixed: Vec<usize> =
            self.draft.mine_cells().chain(opening(self.draft.size(), unfair.start)).collect();
        let outcome =
            budget.within(Budget::FULL * 9 / 10, |budget| make_fair(&mut mended, &fixed, rng, budget));
        if outcome.is_ok() { mended } else { unfair }
    }

    fn around(&self, start: Option<usize>, rng: &mut dyn Rng) -> Layout {
        let mut layout = self.draft.clone();
        let opening = start.map(|start| opening(layout.size(), start)).unwrap_or_default();
        scatter(&mut layout, self.mines, &opening, rng);
        scatter(&mut layout, self.mines, start.as_slice(), rng);
        layout
    }
}

/// The start that leaves the fewest cells undecided, and whether the layout is fair from it.
pub(crate) fn best_start(layout: &Layout, budget: &mut Budget) -> (usize, bool) {
    let openings = Clicks::of(layout).openings;
    let starts = if openings.is_empty() { quietest_cells(layout) } else { openings };
    let mut best = (usize::MAX, starts.first().copied().unwrap_or_default());
    for start in starts {
        match (LayoutWithStart { layout: layout.clone(), start }).walk(budget) {
            Ok((_, true)) => return (start, true),
            Ok((walk, false)) if walk.position.unknown() < best.0 => best = (walk.position.unknown(), start),
            Err(_) if budget.is_spent() => break,
            _ => {}
        }
    }
    (best.1, false)
}

/// The safe cells with the lowest number.
fn quietest_cells(layout: &Layout) -> Vec<usize> {
    let safe = || (0..layout.size().area()).filter(|&cell| !layout.is_mine(cell));
    let lowest = safe().map(|cell| layout.board()[cell]).min();
    safe().filter(|&cell| Some(layout.board()[cell]) == lowest).collect()
}
