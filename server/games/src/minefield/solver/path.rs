//! The solver's way through a layout, one step at a time, to show its author.

use std::cmp::Reverse;

use sapper_protocol::Board;
use sapper_protocol::minesweeper::{PathStep, Reasoning, cell};

use super::hint::prove;
use super::{Position, Status, Unsolved, VisibleBoard, Walk};
use crate::Budget;
use crate::minefield::Layout;

const HARDEST_LISTED: usize = 5;

/// Step `wanted`, or the end if there are fewer, and the board just before it with its known mines flagged.
pub(crate) fn path_step(
    layout: &Layout,
    start: usize,
    wanted: u32,
    budget: &mut Budget,
) -> Result<(PathStep, Board), Unsolved> {
    let mut position = Walk::new(layout, start).position;
    let mut kinds = Vec::new();
    let mut around_wanted = None;
    loop {
        position.open_safe_cells(layout);
        let before = (kinds.len() == wanted as usize).then(|| position.clone());
        let is_cleared = position.mines_left()? == position.unknown();
        let Some(kind) = (if is_cleared { None } else { position.deduce(Reasoning::Count, budget)? }) else {
            break;
        };
        if let Some(before) = before {
            around_wanted = Some((before, position.clone()));
        }
        kinds.push(kind);
    }
    let steps = kinds.len() as u32;
    let mut step =
        PathStep { step: wanted.min(steps), steps, hardest: hardest(&kinds), ..PathStep::default() };
    let Some((before, after)) = around_wanted else {
        step.stuck = stuck_cells(&position).into_iter().map(|at| layout.size().pos(at)).collect();
        return Ok((step, board_of(&position, layout, cell::FLAG)));
    };
    let decided = |status| {
        let spots = before.spots(Status::Unknown).filter(|&spot| after[spot].status == status);
        spots.map(|spot| before.cell(spot)).collect::<Vec<_>>()
    };
    let (safe, mines) = (decided(Status::Safe), decided(Status::Mine));
    step.reasoning = kinds.get(wanted as usize).copied();
    let visible = VisibleBoard::new(&board_of(&before, layout, cell::EXPLODED), layout.mines());
    let proof = safe.iter().chain(&mines).next().zip(step.reasoning);
    let clues = proof.map(|(&first, limit)| prove(&visible, first, limit, budget).1).unwrap_or_default();
    [step.clues, step.safe, step.mines] =
        [clues, safe, mines].map(|cells| cells.into_iter().map(|at| layout.size().pos(at)).collect());
    Ok((step, board_of(&before, layout, cell::FLAG)))
}

fn hardest(kinds: &[Reasoning]) -> Vec<u32> {
    let mut steps: Vec<_> = kinds.iter().zip(0..).filter(|(kind, _)| **kind != Reasoning::Single).collect();
    // As `difficulty` weighs them: a chain is harder than the mine count.
    steps.sort_by_key(|&(&kind, _)| Reverse((kind == Reasoning::Chain, kind)));
    let mut hardest: Vec<u32> = steps.into_iter().take(HARDEST_LISTED).map(|(_, step)| step).collect();
    hardest.sort_unstable();
    hardest
}

fn stuck_cells(position: &Position) -> Vec<usize> {
    if position.mines_left() == Ok(position.unknown()) {
        return Vec::new();
    }
    let has_frontier = position.spots(Status::Unknown).any(|spot| !position.is_interior(spot));
    let stuck = position.spots(Status::Unknown).filter(|&spot| !(has_frontier && position.is_interior(spot)));
    stuck.map(|spot| position.cell(spot)).collect()
}

fn board_of(position: &Position, layout: &Layout, known_mine: u8) -> Board {
    let mut board = Board::filled(layout.size(), cell::HIDDEN);
    for at in 0..layout.size().area() {
        match position[position.spot(at)].status {
            Status::Open => board[at] = layout.board()[at],
            Status::Mine => board[at] = known_mine,
            _ => {}
        }
    }
    board
}
