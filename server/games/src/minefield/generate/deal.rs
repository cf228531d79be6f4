//! Dealing a board around a first move.

use rand::Rng;
use sapper_protocol::minesweeper::FirstClick;
use sapper_protocol::{Size, count};

use super::make_fair::make_fair;
use super::{LayoutWithStart, opening, scatter};
use crate::Budget;
use crate::minefield::Layout;

/// Up to these limits at least one random board in about twenty is fair, so rejection sampling is cheap.
const MAX_EVEN_MINES: usize = 110;
const MAX_EVEN_DENSITY: f64 = 0.215;
const EVEN_DEALS: usize = 400;

/// A board to be dealt around a first move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deal {
    /// Its width and height.
    pub size: Size,
    /// The number of mines. They must leave room for the `first_click` guarantee.
    pub mines: usize,
    /// The cell that is opened first.
    pub first: usize,
    /// What is guaranteed of that cell: that it is safe, or that it opens an area.
    pub first_click: FirstClick,
}

/// No board without a guess was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("found no {} board with {} that needs no guess from {}; try another size or number of mines", .0.size, count(.0.mines, "mine"), .0.size.pos(.0.first))]
pub struct DealError(Deal);

impl Deal {
    /// The most mines that leave room for `first_click` wherever it falls.
    pub(crate) fn most_mines(size: Size, first_click: FirstClick) -> usize {
        match first_click {
            FirstClick::Opening => size.area() - size.width.min(3) * size.height.min(3),
            FirstClick::Safe => size.area() - 1,
        }
    }

    /// A uniformly random layout among those that meet the `first_click` guarantee.
    pub fn any(&self, rng: &mut dyn Rng) -> Layout {
        let mut layout = Layout::empty(self.size);
        scatter(&mut layout, self.mines, &self.kept_clear(), rng);
        layout
    }

    /// A layout that can be cleared without a guess. Up to expert it is sampled uniformly. On larger or
    /// denser boards hardly any random layout is fair, so mines are moved until it is.
    pub fn no_guess(&self, rng: &mut dyn Rng, budget: &mut Budget) -> Result<Layout, DealError> {
        let is_even =
            self.mines <= MAX_EVEN_MINES && self.mines as f64 <= self.size.area() as f64 * MAX_EVEN_DENSITY;
        let mut deal = || LayoutWithStart { layout: self.any(rng), start: self.first };
        let mut even_deals = std::iter::repeat_with(&mut deal).take(if is_even { EVEN_DEALS } else { 0 });
        if let Some(fair) = even_deals.find(|setup| setup.is_proven_fair(budget)) {
            return Ok(fair.layout);
        }
        let mut setup = deal();
        make_fair(&mut setup, &self.kept_clear(), rng, budget)
            .map(|()| setup.layout)
            .or(Err(DealError(*self)))
    }

    fn kept_clear(&self) -> Vec<usize> {
        match self.first_click {
            FirstClick::Opening => opening(self.size, self.first),
            FirstClick::Safe => vec![self.first],
        }
    }
}
