//! Alpha-beta search with iterative deepening, while the budget lasts. On 3×3 it reaches the end of every
//! game.

use std::cmp::Reverse;

use rand::Rng;
use rand::seq::SliceRandom;
use sapper_protocol::tictactoe::cell::{EMPTY, MARKS};
use sapper_protocol::tictactoe::{GRID, State};
use sapper_protocol::{Action, Board, Pos, Snapshot, Strength};

use super::AXES;
use crate::{Bot, Budget, Decision, TooHard};

/// Less than [`Budget::QUICK`], so that a move never waits for a solver worker with a larger budget.
const UNITS: u64 = Budget::QUICK * 9 / 10;

/// Only this many of the most promising cells are tried in each position. That covers all of 3×3.
const BREADTH: usize = 9;

const WIN: i64 = 1 << 50;

/// The position during a search, indexed by stretch: a line of `run` cells that would win.
struct Search {
    run: u8,
    /// For each cell, the stretches of `run` cells that it is part of.
    stretches_of: Vec<Vec<usize>>,
    /// For each stretch, how many marks each seat has in it.
    marks: Vec<[u8; 2]>,
    /// The empty cells, shuffled so that ties are broken at random.
    empty: Vec<usize>,
}

pub(crate) fn decide(
    bot: Bot,
    view: &Snapshot,
    state: &State,
    rng: &mut dyn Rng,
    budget: &mut Budget,
) -> Option<Decision> {
    view.state.game.turn.filter(|&player| player == bot.player)?;
    let grid = view.boards.get(GRID)?;
    let seat = usize::from(view.state.room.members.get(&bot.player)?.seat?);
    let mut search = Search::new(grid, state.run, rng);
    let (depth, pause_ms) = match bot.strength {
        Strength::Easy => (0, 700),
        Strength::Medium | Strength::Unknown => (2, 500),
        Strength::Hard => (search.empty.len(), 100),
    };
    // The easy bot takes a win and blocks a loss, and otherwise plays anywhere.
    let urgent = search.empty.iter().copied().find(|&cell| search.wins(cell, seat));
    let urgent = urgent.or_else(|| search.empty.iter().copied().find(|&cell| search.wins(cell, 1 - seat)));
    let deepest = budget.within(UNITS, |budget| {
        (1..=depth).map_while(|depth| search.best(seat, depth, 0, [-2 * WIN, 2 * WIN], budget).ok()).last()
    });
    let Pos { x, y } =
        grid.size().pos(urgent.or(deepest.and_then(|(_, cell)| cell)).or(search.empty.first().copied())?);
    Some(Decision::Move { pause_ms, cursor: None, action: Action::Place { x, y } })
}

impl Search {
    fn new(grid: &Board, run: usize, rng: &mut dyn Rng) -> Self {
        let size = grid.size();
        let mut empty: Vec<usize> = (0..size.area()).filter(|&at| grid[at] == EMPTY).collect();
        empty.shuffle(rng);
        let mut search =
            Self { run: run as u8, stretches_of: vec![Vec::new(); size.area()], marks: Vec::new(), empty };
        for (Pos { x, y }, (right, down)) in
            (0..size.area()).flat_map(|at| AXES.map(|axis| (size.pos(at), axis)))
        {
            let cells = (0..run as i64).map(|step| size.cell(Pos::new(x + step * right, y + step * down)));
            let Some(cells) = cells.collect::<Option<Vec<usize>>>() else { continue };
            cells.iter().for_each(|&cell| search.stretches_of[cell].push(search.marks.len()));
            search
                .marks
                .push(MARKS.map(|mark| cells.iter().filter(|&&cell| grid[cell] == mark).count() as u8));
        }
        search
    }

    /// Negamax: returns the position's value for `seat` after `depth` more moves, and the best first move.
    /// `lead` is what `seat` has gained from the moves so far.
    fn best(
        &mut self,
        seat: usize,
        depth: usize,
        lead: i64,
        [mut least, most]: [i64; 2],
        budget: &mut Budget,
    ) -> Result<(i64, Option<usize>), TooHard> {
        if self.empty.is_empty() || depth == 0 {
            return Ok((if self.empty.is_empty() { 0 } else { lead }, None));
        }
        budget.spend(10 + self.empty.len() * usize::from(self.run))?;
        if let Some(&cell) = self.empty.iter().find(|&&cell| self.wins(cell, seat)) {
            return Ok((WIN + depth as i64, Some(cell)));
        }
        let mut moves: Vec<(i64, usize)> =
            self.empty.iter().map(|&cell| (self.gain(cell, seat), cell)).collect();
        moves.sort_by_key(|&(gain, _)| Reverse(gain));
        let mut best = None;
        for (gain, cell) in moves.into_iter().take(BREADTH) {
            let index = self.empty.iter().position(|&other| other == cell).unwrap_or(0);
            self.empty.remove(index);
            self.stretches_of[cell].iter().for_each(|&stretch| self.marks[stretch][seat] += 1);
            let reply = self.best(1 - seat, depth - 1, -(lead + gain), [-most, -least], budget);
            self.stretches_of[cell].iter().for_each(|&stretch| self.marks[stretch][seat] -= 1);
            self.empty.insert(index, cell);
            let worth = -reply?.0;
            if worth > least {
                least = worth;
                best = Some(cell);
            }
            if least >= most {
                break;
            }
        }
        Ok((least, best))
    }

    fn wins(&self, cell: usize, seat: usize) -> bool {
        self.stretches_of[cell].iter().any(|&stretch| self.marks[stretch][seat] + 1 == self.run)
    }

    /// The value of a mark on `cell`. A stretch is worth more the fewer marks it lacks, and nothing once both
    /// seats have a mark in it.
    fn gain(&self, cell: usize, seat: usize) -> i64 {
        let worth = |marks: u8| if marks == 0 { 0 } else { 1i64 << (3 * (8 - (self.run - marks).min(8))) };
        let gain = |&stretch: &usize| match (self.marks[stretch][seat], self.marks[stretch][1 - seat]) {
            (own, 0) => worth(own + 1) - worth(own),
            (0, theirs) => worth(theirs) * 2,
            _ => 0,
        };
        self.stretches_of[cell].iter().map(gain).sum()
    }
}
