//! Judges each move of a replay by what its player could see.

use sapper_protocol::minesweeper::{BOMB_REACH, Mode, Reasoning, cell};
use sapper_protocol::{Action, Board, Change, Judgement, Mark, Replay, ReplayBoard, Run, Step};

use crate::Budget;
use crate::minefield::solver::{Position, Status, VisibleBoard};

/// A cap per move, so that one deliberately hard position cannot use up the other moves' budget.
const UNITS_PER_MOVE: u64 = Budget::FULL / 10;

/// Judges the moves on one board. Deductions stay true, so they are kept from move to move.
struct MoveJudge {
    field: Board,
    layout: Board,
    position: Position,
    /// No cell is open yet, and the first move is guaranteed to be safe.
    is_protected: bool,
}

/// Judges as many of a replay's moves as the budget allows.
pub fn annotate(replay: &mut Replay, budget: &mut Budget) {
    let seeks_mines = replay.round.game == Mode::Flags.name();
    let Some(mut judges) = replay.boards.iter().map(MoveJudge::new).collect::<Option<Vec<_>>>() else {
        return;
    };
    for step in &mut replay.steps {
        let own = replay.boards.iter().position(|board| board.owner.is_none() || board.owner == step.by);
        if let (Some(own), Some(action)) = (own, &step.action) {
            step.judged = budget.within(UNITS_PER_MOVE, |budget| match seeks_mines {
                true => judges[own].judge_hunt(action, budget),
                false => judges[own].judge_sweep(action, budget),
            });
        }
        if learn(&mut judges, step).is_none() {
            return;
        }
    }
}

fn learn(judges: &mut [MoveJudge], step: &Step) -> Option<()> {
    for Change(board, runs) in &step.changes {
        let MoveJudge { field, position, is_protected, .. } = judges.get_mut(*board)?;
        for run @ Run(x, y, text) in runs {
            field.apply(run).ok()?;
            for (at, shown) in (y * field.size().width + x..).zip(text.bytes()) {
                if let Some(number) = cell::number(shown) {
                    position.open(position.spot(at), number);
                    *is_protected = false;
                } else if cell::is_known_mine(shown) {
                    position.conclude(position.spot(at), true);
                }
            }
        }
    }
    Some(())
}

impl MoveJudge {
    fn new(board: &ReplayBoard) -> Option<Self> {
        let layout = board.hidden.clone().filter(|layout| layout.size() == board.start.size())?;
        let mines = layout.cells().iter().filter(|&&shown| shown == cell::MINE).count();
        let position = Position::of(&VisibleBoard::new(&board.start, mines));
        Some(Self { field: board.start.clone(), layout, position, is_protected: board.first_is_safe })
    }

    fn judge_sweep(&mut self, action: &Action, budget: &mut Budget) -> Option<Judgement> {
        let at = self.field.size().cell(action.cell()?)?;
        let cells: Vec<usize> = match action {
            Action::Mark { mark: Mark::Flag, .. } if self.layout[at] != cell::MINE => {
                return Some(Judgement::Mistake);
            }
            Action::Mark { .. } => return Some(Judgement::Safe),
            _ if self.is_protected => return Some(Judgement::Safe),
            Action::Chord { .. } => {
                self.field.size().neighbours(at).filter(|&other| cell::can_open(self.field[other])).collect()
            }
            _ => vec![at],
        };
        Some(if self.proves(&cells, Status::Safe, budget)? {
            Judgement::Safe
        } else if self.hides(Status::Safe) || cells.iter().any(|&cell| self.status(cell) == Status::Mine) {
            Judgement::Mistake
        } else {
            Judgement::Guess
        })
    }

    /// Judges a move in flags mode, where the safe move is a proven mine. A bomb counts as its best cell.
    fn judge_hunt(&mut self, action: &Action, budget: &mut Budget) -> Option<Judgement> {
        let size = self.field.size();
        let target = action.cell()?;
        let reach = if matches!(action, Action::Bomb { .. }) { BOMB_REACH } else { 0 };
        for cell in size.square(target, reach) {
            if cell::can_open(self.field[cell]) && self.proves(&[cell], Status::Mine, budget)? {
                return Some(Judgement::Safe);
            }
        }
        Some(if self.hides(Status::Mine) { Judgement::Mistake } else { Judgement::Guess })
    }

    /// Reasons until all of `cells` have `status`, or nothing more follows.
    fn proves(&mut self, cells: &[usize], status: Status, budget: &mut Budget) -> Option<bool> {
        while !cells.iter().all(|&cell| self.status(cell) == status) {
            if self.position.deduce(Reasoning::Count, budget).ok()?.is_none() {
                return Some(false);
            }
        }
        Some(true)
    }

    /// Whether some cell that is still covered is proven to have `status`.
    fn hides(&self, status: Status) -> bool {
        self.position.spots(status).any(|spot| !cell::is_known_mine(self.field[self.position.cell(spot)]))
    }

    fn status(&self, cell: usize) -> Status {
        self.position[self.position.spot(cell)].status
    }
}
