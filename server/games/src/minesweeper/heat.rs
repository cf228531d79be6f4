//! Several sweeps at once, each on a field of its own. The first to clear wins. A race and
//! crossfire differ only in where the layouts come from, and in who may look at what.

use std::cmp::Reverse;

use sapper_protocol::minesweeper::{Standing, State};
use sapper_protocol::{Action, Clock, Millis, Outcome, Phase, PlayerId, Pos, Refusal, RoundResult};
use serde::{Deserialize, Serialize};

use super::Config;
use super::attempt::Attempt;
use super::moves::Move;
use super::task::Task;
use crate::minefield::Layout;
use crate::refusals::not_allowed;
use crate::{Exhibit, Feat, Progress, Supply};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Heat {
    runners: Vec<Runner>,
    clock: Clock,
    result: Option<RoundResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Runner {
    pub(super) player: PlayerId,
    pub(super) attempt: Attempt,
    /// Also after a mine has put them out, when it forfeits the cells that they opened.
    has_resigned: bool,
}

impl Runner {
    pub(super) fn new(
        player: PlayerId,
        layout: &Layout,
        start: Option<Pos>,
        config: &Config,
        now: Millis,
    ) -> Self {
        let mut attempt = Attempt::veiled(config.size, config.rules);
        attempt.arm(layout.clone());
        attempt.start_clock(now);
        attempt.open_start(start, now);
        Self { player, attempt, has_resigned: false }
    }

    fn is_running(&self) -> bool {
        self.attempt.outcome().is_none()
    }

    fn outcome(&self) -> Option<Outcome> {
        if self.has_resigned { Some(Outcome::Resigned) } else { self.attempt.outcome() }
    }

    fn merit(&self) -> impl Ord + use<> {
        (!self.has_resigned, self.attempt.outcome() == Some(Outcome::Cleared), self.attempt.field().opened())
    }
}

impl Heat {
    /// A start may clear its board, and so end the round at once.
    pub(super) fn begin(runners: Vec<Runner>, now: Millis) -> Self {
        let mut heat = Self { runners, clock: Clock { started_ms: now, stopped_ms: None }, result: None };
        heat.settle(now);
        heat
    }

    pub(super) fn phase(&self) -> Phase {
        if self.result.is_some() { Phase::Over } else { Phase::Playing }
    }

    pub(super) fn clock(&self) -> Clock {
        self.clock
    }

    pub(super) fn result(&self) -> Option<&RoundResult> {
        self.result.as_ref()
    }

    pub(super) fn runner(&self, player: PlayerId) -> Option<&Runner> {
        self.runners.iter().find(|runner| runner.player == player)
    }

    pub(super) fn running(&self) -> Vec<PlayerId> {
        self.runners.iter().filter(|runner| runner.is_running()).map(|runner| runner.player).collect()
    }

    /// Who can still win, if only by the cells that they opened before a mine.
    pub(super) fn contenders(&self) -> Vec<PlayerId> {
        self.runners.iter().filter(|runner| !runner.has_resigned).map(|runner| runner.player).collect()
    }

    /// The best first. Until the round is over, the order is a secret.
    pub(super) fn ranked(&self) -> Vec<&Runner> {
        let mut ranked: Vec<&Runner> = self.runners.iter().collect();
        ranked.sort_by_key(|runner| Reverse(runner.merit()));
        ranked
    }

    pub(super) fn act(
        &mut self,
        player: PlayerId,
        action: &Action,
        supply: Option<&Supply>,
        now: Millis,
    ) -> Result<Progress, Refusal> {
        if *action == Action::Resign {
            self.resign(player, now);
            return Ok(Progress::Done);
        }
        let runner = self.runners.iter_mut().find(|runner| runner.player == player && runner.is_running());
        let Some(Runner { attempt, .. }) = runner else { return not_allowed("you are out of this round") };
        if matches!(action, Action::Hint | Action::Odds) {
            return attempt.advise(action, supply);
        }
        let step = Move::read(action, attempt.field().board().size())?;
        attempt.check_thawed(now)?;
        attempt.play(step, now);
        self.settle(now);
        Ok(Progress::Done)
    }

    pub(super) fn resign(&mut self, player: PlayerId, now: Millis) {
        for runner in self.runners.iter_mut().filter(|runner| runner.player == player) {
            runner.has_resigned = true;
            runner.attempt.call_off(Outcome::Resigned, now);
        }
        self.settle(now);
    }

    pub(super) fn deadline(&self) -> Option<Millis> {
        self.runners.iter().find_map(|runner| runner.attempt.deadline())
    }

    pub(super) fn reach_deadline(&mut self) {
        if let Some(deadline) = self.deadline() {
            self.runners.iter_mut().for_each(|runner| runner.attempt.reach_deadline());
            self.settle(deadline);
        }
    }

    pub(super) fn interrupt(&mut self) -> bool {
        self.runners.iter_mut().fold(false, |is_news, runner| runner.attempt.interrupt() | is_news)
    }

    pub(super) fn wanted(&self) -> Option<Task> {
        self.runners.iter().find_map(|runner| runner.attempt.wanted())
    }

    pub(super) fn provide(&mut self, supply: &Supply) {
        if let Some(runner) = self.runners.iter_mut().find(|runner| runner.attempt.wanted().is_some()) {
            runner.attempt.provide(supply);
        }
    }

    /// Adds what everyone may know. Not even who is out is part of it, until the round is over.
    pub(super) fn describe(&self, state: &mut State) {
        let opened = |runner: &Runner| (runner.player, runner.attempt.field().opened());
        state.progress = Some(self.runners.iter().map(opened).collect());
        let standing = |runner @ Runner { player, attempt, .. }: &Runner| {
            let outcome = runner.outcome()?;
            Some(Standing {
                player: *player,
                outcome,
                cells: attempt.field().opened(),
                time_ms: attempt.time_ms(),
            })
        };
        if self.result.is_some() {
            state.standings = self.ranked().into_iter().filter_map(standing).collect();
        }
    }

    pub(super) fn exhibits(&self) -> Vec<Exhibit<'_>> {
        self.runners.iter().map(|runner| runner.attempt.exhibit(Some(runner.player))).collect()
    }

    pub(super) fn feats(&self) -> Vec<Feat> {
        let feat = |runner: &Runner| {
            let feat = runner.attempt.feat_with(runner.outcome(), runner.player);
            Feat { demerit: if runner.has_resigned { u64::MAX } else { feat.demerit }, ..feat }
        };
        self.ranked().into_iter().map(feat).collect()
    }

    /// Ends the round, if it is decided.
    fn settle(&mut self, now: Millis) {
        let anyone = |outcome| self.runners.iter().any(|runner| runner.attempt.outcome() == Some(outcome));
        let outcome = match self.runners.iter().filter(|runner| !runner.has_resigned).count() {
            _ if anyone(Outcome::Cleared) => Outcome::Cleared,
            0 | 1 => Outcome::Resigned,
            _ if self.runners.iter().any(Runner::is_running) => return,
            _ if anyone(Outcome::Timeout) => Outcome::Timeout,
            _ => Outcome::Exploded,
        };
        let best = self.runners.iter().map(Runner::merit).max();
        let is_best = |runner: &&Runner| Some(runner.merit()) == best;
        let mut winners: Vec<_> = self.runners.iter().filter(is_best).map(|runner| runner.player).collect();
        if winners.len() == self.runners.len() && outcome != Outcome::Cleared {
            winners.clear();
        }
        self.result = Some(RoundResult { outcome, winners, salt: None });
        self.clock.stopped_ms = Some(now);
        for Runner { attempt, .. } in &mut self.runners {
            attempt.call_off(Outcome::Unfinished, now);
            attempt.unveil();
        }
    }
}
