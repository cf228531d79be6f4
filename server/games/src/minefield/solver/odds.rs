//! Exact chances, with every layout that fits the numbers and the mine count equally likely.

use std::sync::LazyLock;

use sapper_protocol::minesweeper::MAX_SIDE;

use super::diagram::Diagram;
use super::frontier::{self, Cells};
use super::weight::{Weight, Wide};
use super::{Position, Status, Unsolved, VisibleBoard};
use crate::Budget;

/// The binary orders of magnitude that an `f64` is trusted to span.
const F64_RANGE_BITS: usize = 900;

/// Each cell's chance of being a mine, row by row, with `None` for an open cell. It is exactly 0
/// or 1 only where that is certain.
pub fn probabilities(visible: &VisibleBoard, budget: &mut Budget) -> Result<Vec<Option<f64>>, Unsolved> {
    let mut position = Position::of(visible);
    let risks = Odds::after_simple_steps(&mut position, budget)?.by_spot(&position);
    let spots = (0..position.size().area()).map(|cell| position.spot(cell));
    Ok(spots.map(|spot| (position[spot].status != Status::Open).then_some(risks[spot])).collect())
}

/// The exact mine probabilities of a position's unknown cells.
pub(crate) struct Odds {
    /// The risk of each cell that a number touches.
    pub(crate) frontier: Vec<(Cells, f64)>,
    /// The risk of the other unknown cells, if there are any.
    pub(crate) interior: Option<f64>,
    /// The natural logarithm of the number of layouts that fit.
    pub(crate) ln_layouts: f64,
}

impl Odds {
    /// Applies the one- and two-number deductions first, which cut the frontier into far cheaper regions.
    pub(crate) fn after_simple_steps(position: &mut Position, budget: &mut Budget) -> Result<Self, Unsolved> {
        while position.deduce_from_one() || (position.mines_left().is_ok() && position.deduce_from_two()) {}
        Self::of(position, budget)
    }

    /// Requires that all single-number deductions in `position` have been made.
    pub(super) fn of(position: &Position, budget: &mut Budget) -> Result<Self, Unsolved> {
        let mines = position.mines_left()?;
        let regions = frontier::regions(position, budget)?.into_iter();
        let diagrams = regions.map(|region| Diagram::of(region, budget)).collect::<Result<Vec<_>, _>>()?;
        let touched: usize = diagrams.iter().map(Diagram::cells).sum();
        let (least, spread) =
            diagrams.iter().map(Diagram::mine_span).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        let spare = mines.checked_sub(least).ok_or(Unsolved::Impossible)?;
        let interior = Interior { cells: position.unknown() - touched, spare };
        // Use `f64` if the counts fit. Each extra interior mine multiplies them by at most the interior's
        // size.
        if touched + spread * (interior.cells + 1).next_power_of_two().ilog2() as usize <= F64_RANGE_BITS {
            weigh::<f64>(diagrams, interior, budget)
        } else {
            weigh::<Wide>(diagrams, interior, budget)
        }
    }

    pub(crate) fn by_spot(&self, position: &Position) -> Vec<f64> {
        let risk = |status| match status {
            Status::Unknown => self.interior.unwrap_or_default(),
            Status::Mine => 1.0,
            _ => 0.0,
        };
        let mut risks: Vec<f64> = position.states.iter().map(|place| risk(place.status)).collect();
        for &(cells, risk) in &self.frontier {
            cells.spots(position).for_each(|spot| risks[spot] = risk);
        }
        risks
    }

    /// The unknown spots that are certain, and whether they are mines.
    pub(crate) fn certainties(&self, position: &Position) -> Vec<(usize, bool)> {
        let risks = self.by_spot(position);
        let certain =
            position.spots(Status::Unknown).filter(|&spot| risks[spot] == 0.0 || risks[spot] == 1.0);
        certain.map(|spot| (spot, risks[spot] == 1.0)).collect()
    }
}

/// The unknown cells that no number touches.
#[derive(Clone, Copy)]
struct Interior {
    cells: usize,
    /// The mines left for the interior if every region holds its minimum.
    spare: usize,
}

/// Combines the regions and the interior into exact odds. Each list of weights is indexed by the number of
/// mines above the minimum that its regions can hold.
fn weigh<W: Weight>(
    mut diagrams: Vec<Diagram>,
    interior: Interior,
    budget: &mut Budget,
) -> Result<Odds, Unsolved> {
    // For each region: the combined counts of all earlier regions, and its own counts.
    let mut stages = Vec::with_capacity(diagrams.len());
    let mut so_far = vec![W::of(1.0)];
    for diagram in &mut diagrams {
        let ways = diagram.count_ways::<W>(budget)?;
        let own = &ways[ways.len() - 1 - diagram.mine_span().1..];
        budget.spend(W::COST * so_far.len() * own.len())?;
        let together = convolve(&so_far, own);
        stages.push((std::mem::replace(&mut so_far, together), ways));
    }

    // Count the interior's layouts for each mine count, relative to the count for its fewest possible mines.
    let fewest = interior.spare.saturating_sub(so_far.len() - 1);
    let mut onward = vec![W::ZERO; so_far.len()];
    let mut layouts = W::of(1.0);
    let mut total = W::ZERO;
    let mut mined = W::ZERO;
    let mut clear = W::ZERO;
    for mines in fewest..=interior.spare.min(interior.cells) {
        let extra = interior.spare - mines;
        let empty = (interior.cells - mines) as f64;
        onward[extra] = layouts;
        let weight = so_far[extra] * layouts;
        total = total + weight;
        mined = mined + weight * W::of(mines as f64);
        clear = clear + weight * W::of(empty);
        layouts = layouts * W::of(empty / (mines + 1) as f64);
    }
    if total.is_zero() {
        return Err(Unsolved::Impossible);
    }

    let mut frontier = Vec::new();
    for (diagram, (before, ways)) in diagrams.iter().zip(&stages).rev() {
        diagram.risks(ways, &correlate(before, &onward), &mut frontier);
        onward = correlate(&ways[ways.len() - 1 - diagram.mine_span().1..], &onward);
    }
    let ln_layouts = total.ln() + ln_choose(interior.cells, fewest);
    Ok(Odds { frontier, interior: (interior.cells > 0).then(|| W::risk(mined, clear)), ln_layouts })
}

/// The ways for two parts together to hold each number of mines.
fn convolve<W: Weight>(first: &[W], second: &[W]) -> Vec<W> {
    let mut both = vec![W::ZERO; first.len() + second.len() - 1];
    for (i, &a) in first.iter().enumerate() {
        both[i..].iter_mut().zip(second).for_each(|(sum, &b)| *sum = *sum + a * b);
    }
    both
}

/// The weight of each number of mines outside `part`, given the weight of each number with it.
fn correlate<W: Weight>(part: &[W], with_part: &[W]) -> Vec<W> {
    let weigh = |window: &[W]| window.iter().zip(part).fold(W::ZERO, |sum, (&a, &b)| sum + a * b);
    with_part.windows(part.len()).map(weigh).collect()
}

fn ln_choose(cells: usize, mines: usize) -> f64 {
    static LN_FACTORIAL: LazyLock<Vec<f64>> = LazyLock::new(|| {
        let running_sum = |sum: &mut f64, n: usize| {
            *sum += (n.max(1) as f64).ln();
            Some(*sum)
        };
        (0..=MAX_SIDE * MAX_SIDE).scan(0.0, running_sum).collect()
    });
    LN_FACTORIAL[cells] - LN_FACTORIAL[mines] - LN_FACTORIAL[cells - mines]
}
