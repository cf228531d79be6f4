//! The moves that the two players of a room make.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use sapper_games::Budget;
use sapper_games::minefield::Deal;
use sapper_protocol::minesweeper::FirstClick;
use sapper_protocol::{Action, Mark, Pos, Size};
use serde_json::{Value, json};

#[derive(Clone)]
pub(crate) struct Step {
    pub(crate) seat: usize,
    pub(crate) action: Action,
    /// Whether this step must wait until all earlier steps have been answered.
    pub(crate) waits: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Script {
    /// Whole fair duels on a square board, one cell a move, with the roles swapped after each.
    Duels(usize),
    /// One sweep that never ends, on a square board: flags are set and taken off.
    Flags(usize),
    /// A co-op round on 8×8 that never ends: the players take turns to set a flag and take it off.
    Coop,
}

pub(crate) type Steps = Box<dyn Iterator<Item = Step>>;

impl Script {
    /// The number of steps in one round of [`Script::Duels`] on 8×8.
    pub(crate) const ROUND: usize = 68;

    pub(crate) fn settings(self) -> Value {
        let (mode, side) = match self {
            Self::Duels(side) | Self::Flags(side) => ("duel", side),
            Self::Coop => ("coop", 8),
        };
        json!({"kind": "minesweeper", "mode": mode, "width": side, "height": side, "mines": mines(side), "cascade": false})
    }

    pub(crate) fn steps(self, seed: usize) -> Steps {
        let mut rng = ChaCha8Rng::seed_from_u64(seed as u64);
        let side = match self {
            Self::Duels(side) => {
                return Box::new((0..).flat_map(move |round| duel(side, round % 2, &mut rng)));
            }
            Self::Coop => return Box::new(coop()),
            Self::Flags(side) => side,
        };
        let opening = [(0, Action::Fill), (0, Action::Seal), (1, Action::Ready)];
        let marks = (0..).flat_map(move |turn: usize| {
            let Pos { x, y } = Size::new(side, side).pos(turn * 37 % (side * side));
            [Mark::Flag, Mark::None].map(|mark| Step {
                seat: 1,
                action: Action::Mark { x, y, mark },
                waits: turn == 0,
            })
        });
        Box::new(opening.into_iter().map(|(seat, action)| Step { seat, action, waits: true }).chain(marks))
    }
}

fn mines(side: usize) -> usize {
    side * side * 10 / 64
}

/// The first cell is safe and does not cascade, so all the others stay hidden.
fn coop() -> impl Iterator<Item = Step> {
    let opening = Step { seat: 0, action: Action::Open { x: 0, y: 0 }, waits: true };
    let marks = (0..).flat_map(|turn: usize| {
        let Pos { x, y } = Size::new(8, 8).pos(1 + turn * 37 % 63);
        [Mark::Flag, Mark::None].map(|mark| Step {
            seat: turn % 2,
            action: Action::Mark { x, y, mark },
            waits: mark == Mark::Flag,
        })
    });
    std::iter::once(opening).chain(marks)
}

fn duel(side: usize, layer: usize, rng: &mut ChaCha8Rng) -> Vec<Step> {
    let size = Size::new(side, side);
    let start = 3 * side + 3;
    let sweeper = 1 - layer;
    let deal = Deal { size, mines: mines(side), first: start, first_click: FirstClick::Opening };
    let layout = deal.no_guess(rng, &mut Budget::new(Budget::FULL)).unwrap();
    let mut cells: Vec<usize> = (0..size.area()).filter(|&cell| cell != start).collect();
    cells.shuffle(rng);
    let last_safe = cells.iter().rposition(|&cell| !layout.is_mine(cell)).unwrap();
    cells.swap(last_safe, size.area() - 2);

    let sweep = cells.iter().enumerate().map(|(index, &cell)| {
        let Pos { x, y } = size.pos(cell);
        let action = if layout.is_mine(cell) {
            Action::Mark { x, y, mark: Mark::Flag }
        } else {
            Action::Open { x, y }
        };
        Step { seat: sweeper, action, waits: index == 0 || index == cells.len() - 1 }
    });
    let in_turn = |(seat, action)| Step { seat, action, waits: true };
    let load = Action::Load { rows: layout.rows(), start: Some(size.pos(start)) };
    let opening = [(layer, load), (layer, Action::Seal), (sweeper, Action::Ready)].map(in_turn);
    opening
        .into_iter()
        .chain(sweep)
        .chain([(layer, Action::Again), (sweeper, Action::Again)].map(in_turn))
        .collect()
}
