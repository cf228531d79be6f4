//! The best next cell and the numbers that prove it, during a game and after a loss.

use sapper_protocol::minesweeper::{Hint, Reasoning, Review};

use super::{Position, Status, Unsolved, VisibleBoard, probabilities};
use crate::Budget;

/// A hint compares up to this many equally simple safe cells, and names the one with the shortest proof.
const CELLS_COMPARED: usize = 12;

/// A safe cell with its proof, or else the cell of least risk.
pub fn hint(visible: &VisibleBoard, budget: &mut Budget) -> Result<Hint, Unsolved> {
    let size = visible.field.size();
    let mut position = Position::of(visible);
    let mut hardest = Reasoning::Single;
    loop {
        while position.deduce_from_one() {}
        if position.spots(Status::Safe).next().is_some() {
            break;
        }
        match position.deduce(Reasoning::Count, budget)? {
            Some(reasoning) => hardest = hardest.max(reasoning),
            None => return least_risk(visible, budget),
        }
    }
    let safe = position.spots(Status::Safe).map(|spot| position.cell(spot)).take(CELLS_COMPARED);
    let proofs = safe.map(|cell| (cell, prove(visible, cell, hardest, budget)));
    let (cell, (reasoning, clues)) =
        proofs.min_by_key(|(_, (reasoning, clues))| (*reasoning, clues.len())).ok_or(Unsolved::Impossible)?;
    let clues = clues.into_iter().map(|clue| size.pos(clue)).collect();
    Ok(Hint { cell: size.pos(cell), risk_permille: 0, reasoning: Some(reasoning), clues })
}

/// `visible` is the board just before the loss, and `hit` the mine that was opened, if one was.
pub(crate) fn review(visible: &VisibleBoard, hit: Option<usize>, budget: &mut Budget) -> Review {
    let best = hint(visible, budget).ok();
    let risk = hit.and_then(|hit| *probabilities(visible, budget).ok()?.get(hit)?);
    Review { best, risk_taken_permille: risk.map(permille) }
}

fn least_risk(visible: &VisibleBoard, budget: &mut Budget) -> Result<Hint, Unsolved> {
    let risks = probabilities(visible, budget)?
        .into_iter()
        .enumerate()
        .filter_map(|(cell, risk)| Some((cell, risk?)));
    let (cell, risk) = risks.min_by(|a, b| a.1.total_cmp(&b.1)).ok_or(Unsolved::Impossible)?;
    Ok(Hint {
        cell: visible.field.size().pos(cell),
        risk_permille: permille(risk),
        reasoning: None,
        clues: Vec::new(),
    })
}

/// Converts to thousandths. Only a certain outcome becomes 0 or 1000.
fn permille(risk: f64) -> u16 {
    let rounded = (risk * 1000.0).round() as u16;
    if risk == 0.0 || risk == 1.0 { rounded } else { rounded.clamp(1, 999) }
}

/// Finds a small set of numbers that decide `cell`, and the hardest reasoning that the proof takes.
/// Widens the set around the cell until it suffices, then drops redundant numbers while the budget lasts.
pub(super) fn prove(
    visible: &VisibleBoard,
    cell: usize,
    limit: Reasoning,
    budget: &mut Budget,
) -> (Reasoning, Vec<usize>) {
    let size = visible.field.size();
    let mut blind = Position::blank(size, visible.mines);
    visible.known_mines().for_each(|mine| blind.conclude(blind.spot(mine), true));
    visible.numbers().for_each(|(open, _)| blind.conclude(blind.spot(open), false));
    let mut clues: Vec<usize> =
        visible.numbers().map(|(open, _)| open).filter(|&open| blind[blind.spot(open)].room > 0).collect();
    let to = size.pos(cell);
    let at = |clue| size.pos(clue);
    clues.sort_by_key(|&clue| (at(clue).x - to.x).pow(2) + (at(clue).y - to.y).pow(2));

    let mut follows_from = |clues: &[usize]| {
        budget.spend(size.area()).ok()?;
        let mut position = blind.clone();
        let mut hardest = Reasoning::Single;
        clues.iter().for_each(|&clue| position.open(blind.spot(clue), visible.field[clue] - b'0'));
        while position[blind.spot(cell)].status == Status::Unknown {
            hardest = hardest.max(position.deduce(limit, budget).ok()??);
        }
        Some(hardest)
    };
    let lengths =
        std::iter::successors(Some(4), |length| Some(length * 2)).take_while(|&length| length < clues.len());
    let nearby = lengths.into_iter().find_map(|length| Some((length, follows_from(&clues[..length])?)));
    let (length, mut reasoning) = nearby.unwrap_or((clues.len(), limit));
    clues.truncate(length);
    for index in (0..clues.len()).rev() {
        let dropped = clues.remove(index);
        match follows_from(&clues) {
            Some(without) => reasoning = without,
            None => clues.insert(index, dropped),
        }
    }
    clues.sort_unstable();
    (reasoning, clues)
}
