//! Laying mines at random.

use rand::Rng;
use rand::seq::SliceRandom;
use sapper_protocol::minesweeper::FirstClick;
use sapper_protocol::{Pos, Size};

use super::Layout;

/// A board to be dealt around a first move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deal {
    /// Its width and height.
    pub size: Size,
    /// How many mines it gets.
    pub mines: usize,
    /// The cell that is opened first.
    pub first: usize,
    /// What that cell is promised.
    pub first_click: FirstClick,
}

impl Deal {
    /// Every layout that keeps the promise is equally likely.
    pub fn run(&self, rng: &mut impl Rng) -> Layout {
        let mut layout = Layout::empty(self.size);
        scatter(&mut layout, self.mines, &kept_clear(self.size, self.first, self.first_click), rng);
        layout
    }
}

/// A draft to be completed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fill {
    pub(super) draft: Layout,
    pub(super) mines: usize,
    pub(super) start: Option<usize>,
}

impl Fill {
    /// The laid mines stay. The rest keep away from the start for as long as there is other room.
    pub(crate) fn run(&self, rng: &mut impl Rng) -> Layout {
        let mut layout = self.draft.clone();
        for promise in [FirstClick::Opening, FirstClick::Safe] {
            let clear = self.start.map(|start| kept_clear(layout.size(), start, promise));
            scatter(&mut layout, self.mines, &clear.unwrap_or_default(), rng);
        }
        layout
    }

    pub(crate) fn start(&self) -> Option<Pos> {
        self.start.map(|start| self.draft.size().pos(start))
    }
}

fn kept_clear(size: Size, first: usize, promise: FirstClick) -> Vec<usize> {
    let around = size.neighbours(first).filter(|_| promise == FirstClick::Opening);
    around.chain([first]).collect()
}

/// Adds mines outside `clear` until there are `total`, or no room is left.
fn scatter(layout: &mut Layout, total: usize, clear: &[usize], rng: &mut impl Rng) {
    let is_free = |cell: &usize| !layout.is_mine(*cell) && !clear.contains(cell);
    let mut free: Vec<usize> = (0..layout.size().area()).filter(is_free).collect();
    let (chosen, _) = free.partial_shuffle(rng, total.saturating_sub(layout.mines()));
    for &mut cell in chosen {
        layout.set(cell, true);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use rand::SeedableRng;
    use rand::rngs::ChaCha8Rng;

    use super::*;

    #[test]
    fn every_allowed_layout_is_equally_likely() {
        // Five cells lie outside the corner's opening, so two mines have ten layouts.
        let deal = Deal { size: Size::new(3, 3), mines: 2, first: 0, first_click: FirstClick::Opening };
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut counts = HashMap::new();
        for _ in 0..10_000 {
            *counts.entry(deal.run(&mut rng)).or_insert(0.0) += 1.0;
        }
        assert_eq!(counts.len(), 10);
        assert!(counts.keys().all(|layout| layout.mines() == 2 && layout.board()[0] == b'0'));
        let chi_square: f64 = counts.values().map(|n: &f64| (n - 1000.0).powi(2) / 1000.0).sum();
        assert!(chi_square < 27.9, "{chi_square} passes the 99.9th percentile for 9 degrees of freedom");
    }

    #[test]
    fn a_fill_crowds_the_start_only_when_it_must() {
        let fill = |mines| {
            let draft = Layout::from_rows(&["....", "...*"]).unwrap();
            Fill { draft, mines, start: Some(0) }.run(&mut ChaCha8Rng::seed_from_u64(1)).rows()
        };
        assert_eq!(fill(4), ["..**", "..**"]);
        assert_eq!(fill(7), [".***", "****"]);
    }
}
