//! One board for everyone who is seated. Solo is this with one seat.

use std::collections::{BTreeMap, BTreeSet};

use sapper_protocol::minesweeper::{FIELD, LAYOUT, Mode, cell};
use sapper_protocol::{
    Action, Board, Clock, GameState, Millis, Outcome, Phase, PlayerId, Pos, Refusal, Role, RoundResult, count,
};
use serde::{Deserialize, Serialize};

use super::attempt::Attempt;
use super::moves::Move;
use super::task::Task;
use super::{ModeConfig, game_state};
use crate::minefield::Deal;
use crate::refusals::{IS_OVER, not_allowed};
use crate::rounds::Rounds;
use crate::{
    GameInfo, Job, JobOutput, MoveStatus, Performance, ReplaySource, RoundReport, Rules, Seat, View,
};

/// Classic Minesweeper, alone or together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coop {
    config: ModeConfig,
    #[serde(flatten)]
    rounds: Rounds,
    attempt: Attempt,
    /// How many safe cells each player has opened, including players who have since left.
    shares: BTreeMap<PlayerId, usize>,
    /// The players in `shares` who left before the round ended.
    #[serde(default)]
    leavers: BTreeSet<PlayerId>,
    last_mover: Option<PlayerId>,
    /// What is shown in place of the field, during a pause.
    #[serde(rename = "curtain")]
    paused_field: Option<Board>,
}

impl Coop {
    pub(crate) fn new(config: ModeConfig, round: u32, now: Millis) -> Self {
        let rounds = Rounds::new(config.mode.seats(), round);
        let attempt = fresh_attempt(&config, now);
        Self {
            config,
            rounds,
            attempt,
            shares: BTreeMap::new(),
            leavers: BTreeSet::new(),
            last_mover: None,
            paused_field: None,
        }
    }

    fn is_solo(&self) -> bool {
        self.config.mode == Mode::Solo
    }

    fn play(&mut self, player: PlayerId, step: Move, output: Option<&JobOutput>, now: Millis) -> MoveStatus {
        if let Move::Open(first) = step
            && self.attempt.layout().is_none()
            && self.attempt.field().can_open(first)
        {
            let Some(JobOutput::Layout { layout, .. }) = output else {
                let ModeConfig { size, mines, first_click, .. } = self.config;
                let task = if self.config.rules.no_guess { Task::DealNoGuess } else { Task::Deal };
                return task(Deal { size, mines, first, first_click }).needed();
            };
            self.attempt.set_layout(layout.clone());
        }
        let before = self.attempt.field().opened();
        self.attempt.play(step, now);
        *self.shares.entry(player).or_default() += self.attempt.field().opened() - before;
        self.last_mover = Some(player);
        MoveStatus::Done
    }

    fn resign(&mut self, player: PlayerId, now: Millis) {
        self.attempt.end(Outcome::Resigned, now);
        self.last_mover = Some(player);
        self.paused_field = None;
    }

    fn set_paused(&mut self, is_paused: bool, now: Millis) -> Result<(), Refusal> {
        if !self.is_solo() || self.clock().is_none() {
            return not_allowed("only a solo game whose clock runs can be paused");
        }
        if is_paused {
            self.attempt.pause(now)
        } else {
            self.attempt.resume(now)
        }
        self.paused_field = is_paused.then(|| Board::filled(self.config.size, cell::HIDDEN));
        Ok(())
    }

    fn advance_if_agreed(&mut self, now: Millis) {
        if self.rounds.advance_if_agreed(self.phase()) {
            self.attempt = fresh_attempt(&self.config, now);
            self.shares = self.rounds.seats.players().map(|player| (player, 0)).collect();
            self.last_mover = None;
            self.leavers.clear();
        }
    }
}

fn fresh_attempt(config: &ModeConfig, now: Millis) -> Attempt {
    let mut attempt = Attempt::new(config.size, config.rules);
    if let Some(layout) = &config.layout {
        attempt.set_layout(layout.clone());
        attempt.open_start(config.start, now);
    }
    attempt
}

impl Rules for Coop {
    fn info(&self) -> GameInfo {
        self.config.info()
    }

    fn has_free_seat(&self) -> bool {
        self.rounds.seats.has_room()
    }

    fn sit(&mut self, player: PlayerId) {
        self.rounds.seats.sit(player);
        // A given start cell may have cleared the board before anyone sat down. The first player still gets a
        // share.
        if self.phase() == Phase::Playing || self.shares.is_empty() {
            self.shares.entry(player).or_default();
            self.leavers.remove(&player);
        }
    }

    fn leave(&mut self, player: PlayerId, now: Millis) {
        self.rounds.seats.leave(player);
        match self.phase() {
            Phase::Playing if self.is_solo() => self.resign(player, now),
            Phase::Playing if self.shares.get(&player) == Some(&0) => drop(self.shares.remove(&player)),
            Phase::Playing => drop(self.leavers.insert(player)),
            _ => self.advance_if_agreed(now),
        }
    }

    fn seat(&self, player: PlayerId) -> Seat {
        self.rounds.seats.seat(player, Role::Sweeper, self.phase())
    }

    fn round(&self) -> u32 {
        self.rounds.number
    }

    fn phase(&self) -> Phase {
        if self.attempt.outcome().is_some() { Phase::Over } else { Phase::Playing }
    }

    fn clock(&self) -> Option<Clock> {
        self.attempt.clock()
    }

    fn act(
        &mut self,
        player: PlayerId,
        action: &Action,
        output: Option<&JobOutput>,
        now: Millis,
    ) -> Result<MoveStatus, Refusal> {
        let phase = self.phase();
        match (phase, action) {
            _ if self.rounds.vote(player, phase, action) => self.advance_if_agreed(now),
            (Phase::Over, _) => return not_allowed(IS_OVER),
            (_, Action::Resign) => self.resign(player, now),
            (_, &Action::Pause { paused }) => self.set_paused(paused, now)?,
            _ if self.paused_field.is_some() => return not_allowed("the game is paused"),
            (_, Action::Hint | Action::Odds) => return self.attempt.advise(action, output),
            (_, Action::Again | Action::Ready) => return not_allowed("the round is being played"),
            _ => return Ok(self.play(player, Move::read(action, self.config.size)?, output, now)),
        }
        Ok(MoveStatus::Done)
    }

    fn background_job(&self) -> Option<Job> {
        self.attempt.background_job().map(Job::from)
    }

    fn on_job_done(&mut self, output: &JobOutput, _: Millis) {
        self.attempt.on_job_done(output);
    }

    fn deadline(&self) -> Option<Millis> {
        self.attempt.deadline()
    }

    fn reach_deadline(&mut self, _: Millis) {
        self.attempt.reach_deadline();
    }

    fn interrupt(&mut self, _: Millis) -> bool {
        self.attempt.interrupt()
    }

    fn awaited(&self) -> Vec<PlayerId> {
        let is_sweeping_alone = self.is_solo() && self.clock().is_some() && self.phase() == Phase::Playing;
        if is_sweeping_alone { self.rounds.seats.players().collect() } else { self.rounds.seats.awaited() }
    }

    fn shares_cursor(&self, _: PlayerId, pos: Pos) -> bool {
        self.config.size.cell(pos).is_some()
    }

    fn view(&self, viewer: Option<PlayerId>) -> View<'_> {
        let mut details = self.config.state();
        self.attempt.describe(&mut details);
        details.start = self.config.start;
        details.given = self.config.layout.is_some();
        let only_sweeper = self.shares.keys().next().copied().filter(|_| self.is_solo());
        details.swept_by = self.last_mover.or(only_sweeper).filter(|_| self.phase() == Phase::Over);
        details.progress = (!self.is_solo()).then(|| self.shares.clone());
        let result = self.attempt.outcome().map(|outcome| {
            let winners = self
                .shares
                .keys()
                .copied()
                .filter(|it| outcome == Outcome::Cleared && !self.leavers.contains(it))
                .collect();
            RoundResult { outcome, winners, salt: None }
        });
        if viewer.is_some() && viewer == only_sweeper && self.attempt.outcome() == Some(Outcome::Cleared) {
            details.timing = Some(self.config.timing(details.given, self.attempt.timing_flaw()));
        }
        details.paused = self.paused_field.is_some();
        if details.paused {
            details.hint = None;
        }
        let mut boards = vec![(FIELD, self.paused_field.as_ref().unwrap_or(self.attempt.field().board()))];
        boards.extend(self.attempt.shown_layout().map(|layout| (LAYOUT, layout)));
        let role = viewer.map_or(Role::Watcher, |_| Role::Sweeper);
        View { state: GameState { result, ..game_state(self, details, role) }, boards }
    }

    fn replay_sources(&self) -> Vec<ReplaySource<'_>> {
        vec![ReplaySource { first_is_safe: self.config.layout.is_none(), ..self.attempt.replay_source(None) }]
    }

    fn report(&self) -> Option<RoundReport> {
        self.clock().filter(|_| !self.config.is_lesson)?;
        let performance = |(&player, &share): (&PlayerId, &usize)| match self.is_solo() {
            true => self.attempt.performance(player),
            false => Performance::plain(player, format!("opened {}", count(share, "cell"))),
        };
        Some(self.config.report(self.config.layout.is_some(), self.shares.iter().map(performance).collect()))
    }
}
