//! Several sweeps at once, each on a field of its own. The fastest wins. A race and
//! crossfire differ only in where the layouts come from, and in who may look at what.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use sapper_protocol::minesweeper::{Standing, State};
use sapper_protocol::{Action, Clock, Millis, Outcome, Phase, PlayerId, Pos, Refusal, RoundResult};
use serde::{Deserialize, Serialize};

use super::ModeConfig;
use super::attempt::{Attempt, Measure};
use super::moves::Move;
use super::task::Task;
use crate::minefield::Layout;
use crate::refusals::not_allowed;
use crate::{JobOutput, MoveStatus, Performance, ReplaySource};

/// One round of a race or of crossfire: its racers, clock and result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct RaceRound {
    #[serde(rename = "runners")]
    racers: Vec<Racer>,
    clock: Clock,
    result: Option<RoundResult>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    everyone_finishes: bool,
}

/// One player's attempt in a [`RaceRound`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Racer {
    pub(super) player: PlayerId,
    pub(super) attempt: Attempt,
    /// A racer can still resign after hitting a mine, which forfeits the cells that they opened.
    has_resigned: bool,
}

impl Racer {
    pub(super) fn new(
        player: PlayerId,
        layout: &Layout,
        start: Option<Pos>,
        config: &ModeConfig,
        now: Millis,
    ) -> Self {
        let mut attempt = Attempt::concealed(config.size, config.rules);
        attempt.set_layout(layout.clone());
        attempt.start_clock(now);
        attempt.open_start(start, now);
        Self { player, attempt, has_resigned: false }
    }

    fn is_running(&self) -> bool {
        self.attempt.outcome().is_none()
    }

    fn has_cleared(&self) -> bool {
        self.attempt.outcome() == Some(Outcome::Cleared)
    }

    /// Adds the details of their own sweep.
    pub(super) fn describe(&self, state: &mut State) {
        self.attempt.describe(state);
        state.own_outcome = state.own_outcome.and(self.outcome());
    }

    fn outcome(&self) -> Option<Outcome> {
        if self.has_resigned { Some(Outcome::Resigned) } else { self.attempt.outcome() }
    }

    /// Higher is better: a clear by its time, then the cells that the racer opened themselves, then a resignation.
    fn rank_key(&self) -> impl Ord + use<> {
        let cleared_in = self.has_cleared().then(|| Reverse(self.attempt.time_ms()));
        (!self.has_resigned, cleared_in, self.attempt.field().opened() - self.attempt.head_start())
    }
}

impl RaceRound {
    /// Starts the round. It ends at once if opening the start cell has cleared a board.
    pub(super) fn begin(racers: Vec<Racer>, everyone_finishes: bool, now: Millis) -> Self {
        let mut race = Self {
            racers,
            clock: Clock { started_ms: now, stopped_ms: None },
            result: None,
            everyone_finishes,
        };
        race.settle(now);
        race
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

    pub(super) fn racer(&self, player: PlayerId) -> Option<&Racer> {
        self.racers.iter().find(|racer| racer.player == player)
    }

    pub(super) fn running(&self) -> Vec<PlayerId> {
        self.racers.iter().filter(|racer| racer.is_running()).map(|racer| racer.player).collect()
    }

    /// The racers who have not resigned. One who hit a mine can still win on the number of cells opened.
    pub(super) fn contenders(&self) -> Vec<PlayerId> {
        self.racers
            .iter()
            .filter(|racer| !racer.has_resigned && !racer.has_cleared())
            .map(|racer| racer.player)
            .collect()
    }

    /// The racers, best first. The order must stay secret until the round is over.
    pub(super) fn ranked(&self) -> Vec<&Racer> {
        let mut ranked: Vec<&Racer> = self.racers.iter().collect();
        ranked.sort_by_key(|racer| Reverse(racer.rank_key()));
        ranked
    }

    pub(super) fn act(
        &mut self,
        player: PlayerId,
        action: &Action,
        output: Option<&JobOutput>,
        now: Millis,
    ) -> Result<MoveStatus, Refusal> {
        if *action == Action::Resign {
            self.resign(player, now);
            return Ok(MoveStatus::Done);
        }
        let racer = self.racers.iter_mut().find(|racer| racer.player == player && racer.is_running());
        let Some(Racer { attempt, .. }) = racer else { return not_allowed("you are out of this round") };
        if matches!(action, Action::Hint | Action::Odds) {
            return attempt.advise(action, output);
        }
        let step = Move::read(action, attempt.field().board().size())?;
        attempt.check_thawed(now)?;
        attempt.play(step, now);
        self.settle(now);
        Ok(MoveStatus::Done)
    }

    pub(super) fn resign(&mut self, player: PlayerId, now: Millis) {
        for racer in self.racers.iter_mut().filter(|racer| racer.player == player && !racer.has_cleared()) {
            racer.has_resigned = true;
            racer.attempt.abort(Outcome::Resigned, now);
        }
        self.settle(now);
    }

    /// Ends the round for those who are still sweeping. It is refused until someone has cleared the board.
    pub(super) fn cut_short(&mut self, now: Millis) -> Result<MoveStatus, Refusal> {
        if !self.racers.iter().any(Racer::has_cleared) {
            return not_allowed("nobody has cleared the board yet");
        }
        self.racers.iter_mut().for_each(|racer| racer.attempt.abort(Outcome::Unfinished, now));
        self.settle(now);
        Ok(MoveStatus::Done)
    }

    /// What each racer gets once the round is over: a point for taking part, and one for each racer behind them.
    pub(super) fn points(&self) -> impl Iterator<Item = (PlayerId, u32)> {
        let behind = |racer: &Racer| {
            self.racers.iter().filter(|other| other.rank_key() < racer.rank_key()).count() as u32
        };
        self.racers
            .iter()
            .filter(|racer| !racer.has_resigned)
            .map(move |racer| (racer.player, 1 + behind(racer)))
    }

    /// A hint can be passed on in the chat, so it voids everyone's time.
    pub(super) fn is_hinted(&self) -> bool {
        self.racers.iter().any(|racer| racer.attempt.is_hinted())
    }

    pub(super) fn head_starts(&self) -> BTreeMap<PlayerId, usize> {
        self.racers.iter().map(|racer| (racer.player, racer.attempt.head_start())).collect()
    }

    pub(super) fn deadline(&self) -> Option<Millis> {
        self.racers.iter().find_map(|racer| racer.attempt.deadline())
    }

    pub(super) fn reach_deadline(&mut self) {
        if let Some(deadline) = self.deadline() {
            self.racers.iter_mut().for_each(|racer| racer.attempt.reach_deadline());
            self.settle(deadline);
        }
    }

    pub(super) fn interrupt(&mut self) -> bool {
        self.racers.iter_mut().fold(false, |is_news, racer| racer.attempt.interrupt() | is_news)
    }

    pub(super) fn background_job(&self) -> Option<Task> {
        self.racers.iter().find_map(|racer| racer.attempt.background_job())
    }

    pub(super) fn on_job_done(&mut self, output: &JobOutput) {
        if let Some(racer) = self.racers.iter_mut().find(|racer| racer.attempt.background_job().is_some()) {
            racer.attempt.on_job_done(output);
        }
    }

    pub(super) fn progress(&self) -> impl Iterator<Item = (PlayerId, usize)> {
        self.racers.iter().map(|racer| (racer.player, racer.attempt.field().opened()))
    }

    /// Adds the public details. Who is out stays secret until the round is over.
    pub(super) fn describe(&self, state: &mut State) {
        state.progress = Some(self.progress().collect());
        let standing = |racer @ Racer { player, attempt, .. }: &Racer| {
            let outcome = racer.outcome()?;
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

    pub(super) fn replay_sources(&self) -> Vec<ReplaySource<'_>> {
        self.racers.iter().map(|racer| racer.attempt.replay_source(Some(racer.player))).collect()
    }

    pub(super) fn performances(&self, measure: Measure) -> Vec<Performance> {
        let performance = |racer: &Racer| {
            let performance = racer.attempt.performance_with(racer.outcome(), measure, racer.player);
            Performance {
                rank_key: self.racers.iter().filter(|other| other.rank_key() > racer.rank_key()).count()
                    as u64,
                time_ms: performance.time_ms.filter(|_| !self.is_hinted()),
                ..performance
            }
        };
        self.ranked().into_iter().map(performance).collect()
    }

    /// Ends the round, if it is decided.
    fn settle(&mut self, now: Millis) {
        let anyone = |outcome| self.racers.iter().any(|racer| racer.attempt.outcome() == Some(outcome));
        let outcome = match self.racers.iter().filter(|racer| !racer.has_resigned).count() {
            _ if self.everyone_finishes && self.racers.iter().any(Racer::is_running) => return,
            _ if anyone(Outcome::Cleared) => Outcome::Cleared,
            0 | 1 => Outcome::Resigned,
            _ if self.racers.iter().any(Racer::is_running) => return,
            _ if anyone(Outcome::Timeout) => Outcome::Timeout,
            _ => Outcome::Exploded,
        };
        let best = self.racers.iter().map(Racer::rank_key).max();
        let is_best = |racer: &&Racer| Some(racer.rank_key()) == best;
        let mut winners: Vec<_> = self.racers.iter().filter(is_best).map(|racer| racer.player).collect();
        if winners.len() == self.racers.len() && outcome != Outcome::Cleared {
            winners.clear();
        }
        self.result = Some(RoundResult { outcome, winners, salt: None });
        self.clock.stopped_ms = Some(now);
        for Racer { attempt, .. } in &mut self.racers {
            attempt.abort(Outcome::Unfinished, now);
            attempt.reveal();
        }
    }
}
