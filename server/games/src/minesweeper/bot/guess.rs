//! The best guess, where no cell is safe.
//!
//! An unavoidable guess is made at once, for the information that it may give. With few layouts left, the
//! endgame is searched exhaustively. Otherwise the safer cells are compared two moves deep.

use super::{coin_flips, endgame};
use crate::Budget;
use crate::minefield::solver::{Odds, Position, Status, Unsolved};

/// The endgame search runs once at most this many layouts remain, with at most this much work.
const ENDGAME_LAYOUTS: f64 = 4000.0;
const ENDGAME_UNITS: u64 = 3_000_000;

/// A cell gets a look-ahead only if it is at least this fraction as safe as the safest cell.
const NEARLY_SAFEST: f64 = 0.88;
const INTERIOR_CELLS_TRIED: usize = 12;

/// The bonus for a guess that leads to a safe next move.
const PROGRESS_BONUS: f64 = 0.05;

/// The weight of the second safest cell in the next guess's value, since having a choice helps.
const SECOND_CHOICE: f64 = 0.2;

/// `None` only where the position is too hard, or has no unknown cell.
pub(super) fn best(position: &Position, budget: &mut Budget) -> Option<usize> {
    let odds = Odds::after_simple_steps(&mut position.clone(), budget).ok()?;
    if let Some(spot) = coin_flips::unavoidable(position) {
        return Some(spot);
    }
    if odds.ln_layouts <= ENDGAME_LAYOUTS.ln()
        && let Ok(spot) = budget.within(ENDGAME_UNITS, |budget| endgame::best(position, budget))
    {
        return Some(spot);
    }
    let risks = odds.by_spot(position);
    let bonus = coin_flips::bonuses(position, &odds, budget);
    let promise = |spot: usize| (1.0 - risks[spot]) * bonus[spot];
    let candidates = candidates(position, promise);
    let mut best = (0.0, *candidates.first()?);
    for &spot in &candidates {
        if best.0 > 0.0 && promise(spot) < NEARLY_SAFEST * promise(candidates[0]) {
            break;
        }
        let to_beat = best.0 / bonus[spot];
        match look_ahead(position, &odds, spot, 1.0 - risks[spot], to_beat, budget) {
            Ok(worth) if worth > to_beat => best = (worth * bonus[spot], spot),
            Ok(_) => {}
            Err(_) => break,
        }
    }
    Some(best.1)
}

/// All frontier cells and the best few interior cells, the most promising first.
fn candidates(position: &Position, promise: impl Fn(usize) -> f64) -> Vec<usize> {
    let (mut interior, mut all): (Vec<usize>, Vec<usize>) =
        position.spots(Status::Unknown).partition(|&spot| position.is_interior(spot));
    // Prefer cells with few interior neighbours, since their number gives the most information.
    interior.sort_by_cached_key(|&spot| {
        position.unknown_around(spot).filter(|&other| position.is_interior(other)).count()
    });
    all.extend(interior.into_iter().take(INTERIOR_CELLS_TRIED));
    all.sort_by(|&a, &b| promise(b).total_cmp(&promise(a)));
    all
}

/// Roughly the chance to survive opening `spot` and the move after it. Returns 0 if the result cannot exceed
/// `to_beat`, or if the cell can show only one number and so gives no information.
fn look_ahead(
    position: &Position,
    odds: &Odds,
    spot: usize,
    safety: f64,
    to_beat: f64,
    budget: &mut Budget,
) -> Result<f64, Unsolved> {
    let known_mines = position[spot].need.unsigned_abs();
    let mut worth = 0.0;
    let mut unseen = safety;
    for number in known_mines..=known_mines + position[spot].room.unsigned_abs() {
        if worth + unseen * (1.0 + PROGRESS_BONUS) <= to_beat {
            return Ok(0.0);
        }
        let mut next = position.clone();
        next.open(spot, number);
        let after = match Odds::after_simple_steps(&mut next, budget) {
            Err(Unsolved::Impossible) => continue,
            other => other?,
        };
        let chance = (after.ln_layouts - odds.ln_layouts).exp();
        let has_safe_cell = next.take_safe().is_some();
        if chance > safety * (1.0 - 1e-9) {
            return Ok(0.0);
        }
        worth += chance * if has_safe_cell { 1.0 + PROGRESS_BONUS } else { next_move(&after) };
        unseen -= chance;
        if unseen < 1e-4 {
            break;
        }
    }
    Ok(worth)
}

fn next_move(odds: &Odds) -> f64 {
    let frontier = odds
        .frontier
        .iter()
        .flat_map(|&(cells, risk)| std::iter::repeat_n(risk, cells.count().min(2).into()));
    let interior = odds.interior.into_iter().flat_map(|risk| [risk; 2]);
    let two_least = |(least, second): (f64, f64), risk: f64| (least.min(risk), second.min(least.max(risk)));
    match frontier.chain(interior).fold((1.0, 1.0), two_least) {
        // Either a cell is safe, or only mines are left and the game is won.
        (0.0 | 1.0, _) => 1.0 + PROGRESS_BONUS,
        (least, second) => 1.0 - least - SECOND_CHOICE * (second - least),
    }
}
