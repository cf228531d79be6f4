//! Consecutive race rounds between the same seats: who is ready, the countdown, and the score.

use sapper_protocol::{Action, Clock, GameState, Millis, Phase, PlayerId, Refusal};
use serde::{Deserialize, Serialize};

use super::race_round::{RaceRound, Racer};
use super::task::Task;
use crate::refusals::{IS_OVER, NOT_BEGUN, not_allowed};
use crate::rounds::Rounds;
use crate::seats::Countdown;
use crate::{JobOutput, MoveStatus, ReplaySource};

/// The round cycle that race and crossfire share: ready, countdown, [`RaceRound`] and rematch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct RaceSeries {
    #[serde(flatten)]
    pub(super) rounds: Rounds,
    countdown: Countdown,
    #[serde(rename = "heat")]
    race: Option<RaceRound>,
}

impl RaceSeries {
    pub(super) fn new(seats: usize, round: u32) -> Self {
        Self { rounds: Rounds::new(seats, round), countdown: Countdown::default(), race: None }
    }

    /// The current race, from when play begins until the next round.
    pub(super) fn race(&self) -> Option<&RaceRound> {
        self.race.as_ref()
    }

    /// The current race, unless it is already decided.
    pub(super) fn running_race(&self) -> Option<&RaceRound> {
        self.race().filter(|race| race.result().is_none())
    }

    /// `before` is the game's phase until play begins.
    pub(super) fn phase(&self, before: Phase) -> Phase {
        self.race().map_or(before, RaceRound::phase)
    }

    pub(super) fn clock(&self) -> Option<Clock> {
        self.race().map(RaceRound::clock)
    }

    pub(super) fn is_counting_down(&self) -> bool {
        self.countdown.ends_ms().is_some()
    }

    pub(super) fn leave(&mut self, player: PlayerId, now: Millis) {
        self.advance(|race| race.resign(player, now));
        self.rounds.seats.leave(player);
    }

    /// Handles a move in the running race, or else a `ready` or `again` vote.
    pub(super) fn act(
        &mut self,
        player: PlayerId,
        action: &Action,
        output: Option<&JobOutput>,
        now: Millis,
    ) -> Result<MoveStatus, Refusal> {
        if let Some(played) = self.advance(|race| race.act(player, action, output, now)) {
            return played;
        }
        let phase = self.phase(Phase::Waiting);
        if self.rounds.vote(player, phase, action) {
            Ok(MoveStatus::Done)
        } else {
            not_allowed(if phase == Phase::Over { IS_OVER } else { NOT_BEGUN })
        }
    }

    /// Moves on to the next round if all want a rematch, and returns whether it did.
    pub(super) fn advance_if_agreed(&mut self) -> bool {
        let is_agreed = self.rounds.advance_if_agreed(self.phase(Phase::Waiting));
        if is_agreed {
            self.race = None;
        }
        is_agreed
    }

    /// Starts the countdown once all are ready, and cancels it if that no longer holds because someone left.
    pub(super) fn count_down_if_ready(&mut self, has_boards: bool, now: Millis) {
        self.countdown.run_if(self.race.is_none() && has_boards && self.rounds.seats.are_ready(2), now);
    }

    pub(super) fn deadline(&self) -> Option<Millis> {
        self.countdown.ends_ms().or_else(|| self.race()?.deadline())
    }

    /// Handles the time limit or the countdown's end. For the latter, `racer` creates each player's
    /// [`Racer`], given the start time.
    pub(super) fn reach_deadline(&mut self, racer: impl Fn(PlayerId, Millis) -> Option<Racer>) {
        let Some(now) = std::mem::take(&mut self.countdown).ends_ms() else {
            self.advance(RaceRound::reach_deadline);
            return;
        };
        self.race = Some(RaceRound::begin(
            self.rounds.seats.players().filter_map(|it| racer(it, now)).collect(),
            now,
        ));
        self.rounds.seats.clear_ready();
        self.count_wins();
    }

    pub(super) fn interrupt(&mut self) -> bool {
        self.race.as_mut().is_some_and(RaceRound::interrupt)
    }

    pub(super) fn background_job(&self) -> Option<Task> {
        self.race()?.background_job()
    }

    pub(super) fn on_job_done(&mut self, output: &JobOutput) {
        if let Some(race) = &mut self.race {
            race.on_job_done(output);
        }
    }

    pub(super) fn awaited(&self) -> Vec<PlayerId> {
        self.running_race().map_or_else(|| self.rounds.seats.awaited(), RaceRound::running)
    }

    /// Adds the countdown, the result, and the score in rounds won.
    pub(super) fn describe(&self, state: &mut GameState) {
        state.starts_ms = self.countdown.ends_ms();
        state.scores = Some(self.rounds.seats.wins());
        state.result = self.race().and_then(RaceRound::result).cloned();
    }

    pub(super) fn replay_sources(&self) -> Vec<ReplaySource<'_>> {
        self.race().map(RaceRound::replay_sources).unwrap_or_default()
    }

    /// Applies `change` to the race if it is running, and scores the round if that ends it.
    fn advance<T>(&mut self, change: impl FnOnce(&mut RaceRound) -> T) -> Option<T> {
        let changed = change(self.race.as_mut().filter(|race| race.result().is_none())?);
        self.count_wins();
        Some(changed)
    }

    fn count_wins(&mut self) {
        if let Some(result) = self.race.as_ref().and_then(RaceRound::result) {
            self.rounds.seats.count_wins(&result.winners);
        }
    }
}
