//! The strongest bot against dealt boards, as fast as it can go.

use rand::Rng;
use sapper_protocol::Size;
use sapper_protocol::minesweeper::{FirstClick, Reasoning};

use super::guess;
use crate::Budget;
use crate::minefield::Deal;
use crate::minefield::solver::Walk;

/// Plays one game, and says whether it was won.
pub fn self_play(size: Size, mines: usize, first_click: FirstClick, rng: &mut dyn Rng) -> bool {
    // A corner is the likeliest cell to open an area. If an opening is guaranteed, a cell a little further in
    // opens a larger one.
    let inset = |side: usize| if first_click == FirstClick::Opening { (side / 4).min(3) } else { 0 };
    let inset = inset(size.width.min(size.height));
    let first = inset * size.width + inset;
    let layout = Deal { size, mines, first, first_click }.any(rng);
    let mut walk = Walk::new(&layout, first);
    loop {
        let budget = &mut Budget::new(Budget::FULL);
        if walk.solve(&layout, Reasoning::Count, budget) == Ok(true) {
            return true;
        }
        match guess::best(&walk.position, budget) {
            Some(spot) if !layout.is_mine(walk.position.cell(spot)) => walk.position.conclude(spot, false),
            _ => return false,
        }
    }
}
