//! One try at one board: its moves, its clock and its end. Every mode is built on this.

use sapper_protocol::minesweeper::{Rules, State};
use sapper_protocol::{Action, Clock, Mark, Millis, Outcome, Pos, Refusal, Size};
use serde::{Deserialize, Serialize};

use super::field::Field;
use super::{Layout, locate};

/// A sweeper's action, with its cell found on the board.
#[derive(Clone, Copy)]
pub(super) enum Move {
    Open(usize),
    Chord(usize),
    Mark(usize, Mark),
}

impl Move {
    /// `None` for an action that is not a sweeper's move.
    pub(super) fn read(action: &Action, size: Size) -> Option<Result<Self, Refusal>> {
        let at = |x, y| locate(size, Pos::new(x, y));
        match *action {
            Action::Open { x, y } => Some(at(x, y).map(Self::Open)),
            Action::Chord { x, y } => Some(at(x, y).map(Self::Chord)),
            Action::Mark { x, y, mark } => Some(at(x, y).map(|cell| Self::Mark(cell, mark))),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Attempt {
    rules: Rules,
    field: Field,
    /// Absent until the board is dealt or sealed.
    layout: Option<Layout>,
    clock: Option<Clock>,
    outcome: Option<Outcome>,
}

impl Attempt {
    pub(super) fn new(size: Size, rules: Rules) -> Self {
        Self { rules, field: Field::new(size), layout: None, clock: None, outcome: None }
    }

    pub(super) fn field(&self) -> &Field {
        &self.field
    }

    pub(super) fn layout(&self) -> Option<&Layout> {
        self.layout.as_ref()
    }

    pub(super) fn clock(&self) -> Option<Clock> {
        self.clock
    }

    pub(super) fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Fixes the mines. They never move afterwards.
    pub(super) fn arm(&mut self, layout: Layout) {
        self.layout.get_or_insert(layout);
    }

    pub(super) fn start_clock(&mut self, now: Millis) {
        self.clock.get_or_insert(Clock { started_ms: now, stopped_ms: None });
    }

    /// Opens the cell that goes with the layout, if there is one.
    pub(super) fn open_start(&mut self, start: Option<Pos>, now: Millis) {
        if let Some(cell) = start.and_then(|start| self.field.board().size().cell(start)) {
            self.play(Move::Open(cell), now);
        }
    }

    pub(super) fn play(&mut self, step: Move, now: Millis) {
        match (step, &self.layout) {
            (Move::Mark(cell, mark), _) => self.field.mark(cell, mark),
            (Move::Open(cell), Some(layout)) => self.field.open(cell, layout, self.rules.cascade),
            (Move::Chord(cell), Some(layout)) => self.field.chord(cell, layout, self.rules.cascade),
            (_, None) => {}
        }
        if self.field.opened() > 0 || self.field.has_exploded() {
            self.start_clock(now);
        }
        if let Some(outcome) = self.outcome_on_the_board() {
            self.end(outcome, now);
        }
    }

    pub(super) fn end(&mut self, outcome: Outcome, now: Millis) {
        self.outcome = Some(outcome);
        if let Some(clock) = &mut self.clock {
            clock.stopped_ms = Some(now);
        }
        match (&self.layout, outcome) {
            (Some(layout), Outcome::Cleared) => self.field.show_win(layout),
            (Some(layout), _) => self.field.show_loss(layout),
            (None, _) => {}
        }
    }

    pub(super) fn deadline(&self) -> Option<Millis> {
        let running = self.clock.filter(|_| self.outcome.is_none())?;
        Some(running.started_ms + self.rules.time_limit_ms?)
    }

    /// Adds what the field says to the state that the settings give.
    pub(super) fn describe(&self, state: &mut State) {
        state.mines_left = state.mines as i64 - self.field.flags() as i64;
        let is_live = self.outcome.is_none() && self.field.flags() > 0;
        state.check_again = self.rules.win_by_flags && is_live && state.mines_left == 0;
    }

    fn outcome_on_the_board(&self) -> Option<Outcome> {
        let layout = self.layout.as_ref()?;
        if self.field.has_exploded() {
            return Some(Outcome::Exploded);
        }
        let is_flagged = self.rules.win_by_flags && self.field.flags_exactly(layout);
        (self.field.opened() == layout.safe_cells() || is_flagged).then_some(Outcome::Cleared)
    }
}
