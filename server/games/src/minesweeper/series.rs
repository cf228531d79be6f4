//! Consecutive race rounds between the same seats: who is ready, the countdown, and the score.

use std::collections::BTreeMap;

use sapper_protocol::{Action, Clock, GameState, Millis, Phase, PlayerId, Refusal};
use serde::{Deserialize, Serialize};

use super::ModeConfig;
use super::race_round::{RaceRound, Racer};
use super::task::Task;
use crate::refusals::{IS_OVER, NOT_BEGUN, not_allowed};
use crate::rounds::Rounds;
use crate::seats::Countdown;
use crate::{JobOutput, MoveStatus, ReplaySource};

/// Any number of people may pass through a series without an end.
const MAX_KEPT_POINTS: usize = 128;

/// The round cycle that race and crossfire share: ready, countdown, [`RaceRound`] and rematch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct RaceSeries {
    #[serde(flatten)]
    pub(super) rounds: Rounds,
    countdown: Countdown,
    #[serde(rename = "heat")]
    race: Option<RaceRound>,
    /// Present where everyone finishes, and places give points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    points: Option<PointSeries>,
    /// The host has said to begin without those who are not ready.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_hurried: bool,
    /// The points of those who have lost their seats during a series, for when they come back.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    kept_points: BTreeMap<PlayerId, u32>,
}

/// How far a series for points has got.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct PointSeries {
    /// After this many rounds, the points start over.
    length: Option<u32>,
    finished: u32,
}

impl PointSeries {
    fn is_complete(self) -> bool {
        self.length.is_some_and(|length| self.finished >= length)
    }
}

impl RaceSeries {
    pub(super) fn new(config: &ModeConfig, round: u32) -> Self {
        let points = config
            .rules
            .everyone_finishes
            .then_some(PointSeries { length: config.rules.rounds, finished: 0 });
        Self {
            rounds: Rounds::new(config.mode.seats(), round),
            countdown: Countdown::default(),
            race: None,
            points,
            is_hurried: false,
            kept_points: BTreeMap::new(),
        }
    }

    pub(super) fn gives_points(&self) -> bool {
        self.points.is_some()
    }

    /// Which round of the series this is, from 1.
    pub(super) fn series_round(&self) -> Option<u32> {
        let is_over = self.phase(Phase::Waiting) == Phase::Over;
        self.points
            .filter(|points| points.length.is_some())
            .map(|points| points.finished + u32::from(!is_over))
    }

    /// Takes over who sits out and, in the middle of a series, the points.
    pub(super) fn continue_from(&mut self, earlier: &Self) {
        earlier.rounds.seats.sitting_out().for_each(|player| self.rounds.seats.sit_out(player, true));
        if let (Some(own), Some(before)) =
            (&mut self.points, earlier.points.filter(|points| !points.is_complete()))
        {
            own.finished = before.finished.min(own.length.map_or(u32::MAX, |length| length - 1));
            for (player, points) in earlier.rounds.seats.wins().into_iter().chain(earlier.kept_points.clone())
            {
                self.add_points(player, points);
            }
        }
    }

    /// Stops waiting for the unready or, during play, for the slow.
    pub(super) fn go_on(&mut self, now: Millis) -> Result<MoveStatus, Refusal> {
        if let Some(ended) = self.advance(|race| race.cut_short(now)) {
            return ended;
        }
        if self.rounds.seats.ready_players().count() < 2 {
            return not_allowed("a race needs two who are ready");
        }
        self.is_hurried = true;
        Ok(MoveStatus::Done)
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

    pub(super) fn sit(&mut self, player: PlayerId) {
        self.rounds.seats.sit(player);
        self.rounds.seats.add_points(player, self.kept_points.remove(&player).unwrap_or(0));
    }

    fn add_points(&mut self, player: PlayerId, points: u32) {
        if self.rounds.seats.players().any(|seated| seated == player) {
            self.rounds.seats.add_points(player, points);
        } else if points > 0 && self.gives_points() && self.kept_points.len() < MAX_KEPT_POINTS {
            *self.kept_points.entry(player).or_default() += points;
        }
    }

    pub(super) fn leave(&mut self, player: PlayerId, now: Millis) {
        self.advance(|race| race.resign(player, now));
        let points = self.rounds.seats.wins().remove(&player).unwrap_or(0);
        self.rounds.seats.leave(player);
        self.add_points(player, points);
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
        let phase = self.phase(Phase::Waiting);
        // In a series or in a hurry, asking for the next round also says that one is ready for it.
        let is_due = phase == Phase::Over
            && (self.is_hurried || (self.gives_points() && self.rounds.seats.are_ready(1)));
        if is_due {
            self.rounds.number = self.rounds.number.saturating_add(1);
        } else if !self.rounds.advance_if_agreed(phase) {
            return false;
        }
        self.race = None;
        if let Some(points) = self.points.as_mut().filter(|points| points.is_complete()) {
            points.finished = 0;
            self.rounds.seats.clear_wins();
            self.kept_points.clear();
        }
        true
    }

    /// Starts the countdown once all are ready, and cancels it if that no longer holds because someone left.
    pub(super) fn count_down_if_ready(&mut self, has_boards: bool, now: Millis) {
        self.is_hurried &= self.rounds.seats.ready_players().count() >= 2;
        self.countdown.run_if(
            self.race.is_none() && has_boards && (self.is_hurried || self.rounds.seats.are_ready(2)),
            now,
        );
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
            self.rounds.seats.ready_players().filter_map(|it| racer(it, now)).collect(),
            self.gives_points(),
            now,
        ));
        self.rounds.seats.clear_ready();
        self.is_hurried = false;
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
        let Some((race, result)) = self.race.as_ref().and_then(|race| Some((race, race.result()?))) else {
            return;
        };
        match &mut self.points {
            Some(series) => {
                series.finished += 1;
                for (player, points) in race.points().collect::<Vec<_>>() {
                    self.add_points(player, points);
                }
            }
            None => self.rounds.seats.count_wins(&result.winners),
        }
    }
}
