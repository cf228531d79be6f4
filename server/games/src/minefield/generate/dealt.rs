//! Dealing a board before anyone has moved, so that several players get the same start.

use rand::{Rng, RngExt};
use sapper_protocol::minesweeper::FirstClick;
use sapper_protocol::{Pos, Size};
use serde::{Deserialize, Serialize};

use super::{Deal, scatter};
use crate::Budget;
use crate::minefield::Layout;

/// A board with the cell that is opened for everyone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DealtBoard {
    pub(crate) layout: Layout,
    pub(crate) start: Option<Pos>,
    pub(crate) no_guess: bool,
    pub(crate) is_given: bool,
}

/// The parameters for dealing a [`DealtBoard`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DealSpec {
    pub(crate) size: Size,
    pub(crate) mines: usize,
    pub(crate) no_guess: bool,
}

impl DealtBoard {
    /// A board that someone chose, with the cell that is opened first.
    pub fn given(layout: Layout, start: Option<Pos>) -> Self {
        Self { layout, start, no_guess: false, is_given: true }
    }

    /// Its mines.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The cell that is opened when play begins.
    pub fn start(&self) -> Option<Pos> {
        self.start
    }

    /// A board with uniformly random mines and no start.
    pub(crate) fn scattered(size: Size, mines: usize, rng: &mut dyn Rng) -> Self {
        let mut layout = Layout::empty(size);
        scatter(&mut layout, mines, &[], rng);
        Self { layout, start: None, no_guess: false, is_given: false }
    }
}

impl DealSpec {
    /// Never fails, since players are waiting. If no fair board is found, it deals any, with `no_guess`
    /// unset.
    pub(crate) fn deal(self, rng: &mut dyn Rng, budget: &mut Budget) -> DealtBoard {
        let Self { size, mines, no_guess } = self;
        let mut inward = |side: usize| rng.random_range(side / 4..side - side / 4);
        let first = inward(size.height) * size.width + inward(size.width);
        let has_room = mines <= Deal::most_mines(size, FirstClick::Opening);
        let first_click = if has_room { FirstClick::Opening } else { FirstClick::Safe };
        let deal = Deal { size, mines, first, first_click };
        let fair = (no_guess && has_room).then(|| deal.no_guess(rng, budget).ok()).flatten();
        let no_guess = fair.is_some();
        let layout = fair.unwrap_or_else(|| deal.any(rng));
        DealtBoard { layout, start: Some(size.pos(first)), no_guess, is_given: false }
    }
}
