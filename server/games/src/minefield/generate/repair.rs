//! Makes a layer's draft fair with as little change as can be found.

use rand::Rng;

use super::make_fair::make_fair;
use super::{LayoutWithStart, best_start, opening};
use crate::minefield::solver::{Position, Status};
use crate::{Budget, TooHard};

/// The search tries this many mines, those nearest where the solver is stuck, and this many of the nearest
/// destinations for each. That covers every single move on a duel's usual board.
const MINES_TRIED: usize = 16;
const PLACES_TRIED: usize = 64;

/// Once the search has solved this many cells in total, it takes the best move found so far.
const SEARCH_LIMIT_CELLS: usize = 100_000;

/// Tries another start, then moves one mine at a time, and as a last resort moves many.
pub(crate) fn repair(
    draft: &LayoutWithStart,
    rng: &mut dyn Rng,
    budget: &mut Budget,
) -> Result<LayoutWithStart, TooHard> {
    let mut setup = draft.clone();
    if budget.within(Budget::FULL / 8, |budget| setup.is_proven_fair(budget)) {
        return Ok(setup);
    }
    let (other_start, is_fair) = budget.within(Budget::FULL / 8, |budget| best_start(&setup.layout, budget));
    if is_fair {
        return Ok(LayoutWithStart { start: other_start, ..setup });
    }
    // Hardly any board is fair from a start that opens no area.
    if setup.layout.board()[setup.start] != b'0' {
        setup.start = other_start;
    }
    if budget.within(Budget::FULL / 2, |budget| move_singly(&mut setup, budget)) != Ok(true) {
        let clear =
            opening(setup.layout.size(), setup.start).into_iter().filter(|&cell| !setup.layout.is_mine(cell));
        let clear: Vec<usize> = clear.collect();
        make_fair(&mut setup, &clear, rng, budget)?;
    }
    Ok(setup)
}

/// Greedily moves one mine at a time until the layout is fair. Returns `false` once no move helps.
fn move_singly(setup: &mut LayoutWithStart, budget: &mut Budget) -> Result<bool, TooHard> {
    loop {
        let (stuck, _) = setup.walk(budget)?;
        let mut least_unknown = stuck.position.unknown();
        let mut best = None;
        for (tried, (from, to)) in moves(setup, &stuck.position).into_iter().enumerate() {
            if best.is_some() && tried * setup.layout.size().area() > SEARCH_LIMIT_CELLS {
                break;
            }
            let mut moved = setup.clone();
            moved.layout.set(from, false);
            moved.layout.set(to, true);
            match moved.walk(budget)? {
                (_, true) => {
                    *setup = moved;
                    return Ok(true);
                }
                (walk, _) if walk.position.unknown() < least_unknown => {
                    least_unknown = walk.position.unknown();
                    best = Some(moved);
                }
                _ => {}
            }
        }
        let Some(better) = best else { return Ok(false) };
        *setup = better;
    }
}

/// The candidate moves of one mine as `(from, to)`, the shortest first.
fn moves(setup: &LayoutWithStart, stuck: &Position) -> Vec<(usize, usize)> {
    let layout = &setup.layout;
    let size = setup.layout.size();
    let distance = |a, b| (size.pos(a).x - size.pos(b).x).pow(2) + (size.pos(a).y - size.pos(b).y).pow(2);
    let mut mines: Vec<usize> = layout.mine_cells().collect();
    mines.sort_by_key(|&mine| {
        let spot = stuck.spot(mine);
        (stuck.is_interior(spot), stuck[spot].status != Status::Unknown, stuck[spot].room == 0)
    });
    let mut moves = Vec::new();
    for from in mines.into_iter().take(MINES_TRIED) {
        let mut places: Vec<usize> =
            (0..size.area()).filter(|&to| !layout.is_mine(to) && to != setup.start).collect();
        places.sort_by_cached_key(|&to| distance(from, to));
        moves.extend(places.into_iter().take(PLACES_TRIED).map(|to| (from, to)));
    }
    moves.sort_by_key(|&(from, to)| distance(from, to));
    moves
}
