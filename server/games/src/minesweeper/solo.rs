//! One sweeper against a dealt or a given board.

use sapper_protocol::minesweeper::{FIELD, LAYOUT};
use sapper_protocol::{
    Action, Details, GameState, Millis, Outcome, Phase, PlayerId, Pos, Refusal, Role, RoundResult,
};
use serde::{Deserialize, Serialize};

use super::attempt::{Attempt, Move};
use super::{Config, Deal, Task, not_allowed};
use crate::{Job, Progress, Rules, Seat, Supply, View};

/// Classic Minesweeper.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Solo {
    config: Config,
    round: u32,
    sweeper: Option<PlayerId>,
    attempt: Attempt,
    /// Whose attempt it is, which outlasts their seat.
    attempted_by: Option<PlayerId>,
}

impl Solo {
    pub(crate) fn new(config: Config, now: Millis) -> Self {
        Self { attempt: fresh_attempt(&config, now), config, round: 1, sweeper: None, attempted_by: None }
    }

    fn play(&mut self, step: Move, supply: Option<&Supply>, now: Millis) -> Progress {
        if let Move::Open(first) = step
            && self.attempt.layout().is_none()
            && self.attempt.field().can_open(first)
        {
            let Some(Supply::Layout { layout, .. }) = supply else {
                let Config { size, mines, first_click, .. } = self.config;
                let task = if self.config.rules.no_guess { Task::DealNoGuess } else { Task::Deal };
                return task(Deal { size, mines, first, first_click }).needed();
            };
            self.attempt.arm(layout.clone());
        }
        self.attempt.play(step, now);
        Progress::Done
    }
}

fn fresh_attempt(config: &Config, now: Millis) -> Attempt {
    let mut attempt = Attempt::new(config.size, config.rules);
    if let Some(layout) = &config.layout {
        attempt.arm(layout.clone());
        attempt.open_start(config.start, now);
    }
    attempt
}

impl Rules for Solo {
    fn has_free_seat(&self) -> bool {
        self.sweeper.is_none()
    }

    fn sit(&mut self, player: PlayerId) {
        self.sweeper = Some(player);
        self.attempted_by.get_or_insert(player);
    }

    fn leave(&mut self, _: PlayerId, now: Millis) {
        self.sweeper = None;
        if self.phase() == Phase::Playing {
            self.attempt.end(Outcome::Resigned, now);
        }
    }

    fn seat(&self, _: PlayerId) -> Seat {
        Seat { role: Role::Sweeper, ready: self.phase() == Phase::Playing }
    }

    fn phase(&self) -> Phase {
        if self.attempt.outcome().is_some() { Phase::Over } else { Phase::Playing }
    }

    fn act(
        &mut self,
        player: PlayerId,
        action: &Action,
        supply: Option<&Supply>,
        now: Millis,
    ) -> Result<Progress, Refusal> {
        match (self.phase(), action, Move::read(action, self.config.size)) {
            (Phase::Over, Action::Again, _) => {
                self.round = self.round.saturating_add(1);
                self.attempt = fresh_attempt(&self.config, now);
                self.attempted_by = Some(player);
            }
            (Phase::Over, ..) => return not_allowed("the round is over; play again for a new one"),
            (_, _, Some(step)) => return Ok(self.play(step?, supply, now)),
            (_, Action::Hint | Action::Odds, _) => return self.attempt.advise(action, supply),
            (_, Action::Resign, _) => self.attempt.end(Outcome::Resigned, now),
            (_, Action::Again | Action::Ready, _) => return not_allowed("the round is being played"),
            _ => return not_allowed("mines are laid by hand only in a duel"),
        }
        Ok(Progress::Done)
    }

    fn wanted(&self) -> Option<Job> {
        self.attempt.wanted().map(Job)
    }

    fn provide(&mut self, supply: &Supply) {
        self.attempt.provide(supply);
    }

    fn deadline(&self) -> Option<Millis> {
        self.attempt.deadline()
    }

    fn reach_deadline(&mut self) {
        if let Some(deadline) = self.deadline() {
            self.attempt.end(Outcome::Timeout, deadline);
        }
    }

    fn awaited(&self) -> Option<PlayerId> {
        None
    }

    fn shares_cursor(&self, _: PlayerId, pos: Pos) -> bool {
        self.config.size.cell(pos).is_some()
    }

    fn view(&self, viewer: Option<PlayerId>) -> View<'_> {
        let mut details = self.config.state();
        self.attempt.describe(&mut details);
        details.start = self.config.start;
        details.swept_by = self.attempted_by.filter(|_| self.phase() == Phase::Over);
        let result = self.attempt.outcome().map(|outcome| {
            let winner = self.attempted_by.filter(|_| outcome == Outcome::Cleared);
            RoundResult { outcome, winners: Vec::from_iter(winner), salt: None }
        });
        let mut boards = vec![(FIELD, self.attempt.field().board())];
        boards.extend(
            self.attempt.layout().filter(|_| result.is_some()).map(|layout| (LAYOUT, layout.board())),
        );
        let state = GameState {
            details: Details::Minesweeper(Box::new(details)),
            phase: self.phase(),
            round: self.round,
            role: if viewer.is_some() { Role::Sweeper } else { Role::Watcher },
            clock: self.attempt.clock(),
            scores: None,
            result,
        };
        View { state, boards }
    }
}
