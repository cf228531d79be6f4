//! One heat after another between the same seats: who is ready, the countdown, and the score.

use sapper_protocol::{Action, Clock, GameState, Millis, Phase, PlayerId, Refusal};
use serde::{Deserialize, Serialize};

use super::heat::{Heat, Runner};
use super::task::Task;
use crate::refusals::{IS_OVER, NOT_BEGUN, not_allowed};
use crate::seats::{Countdown, Seats};
use crate::{Exhibit, Progress, Supply};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Series {
    pub(super) seats: Seats,
    pub(super) round: u32,
    countdown: Countdown,
    heat: Option<Heat>,
}

impl Series {
    pub(super) fn new(seats: usize, round: u32) -> Self {
        Self { seats: Seats::new(seats), round, countdown: Countdown::default(), heat: None }
    }

    /// From when play begins until the next round.
    pub(super) fn heat(&self) -> Option<&Heat> {
        self.heat.as_ref()
    }

    /// Only until it is decided.
    pub(super) fn running_heat(&self) -> Option<&Heat> {
        self.heat().filter(|heat| heat.result().is_none())
    }

    /// `before` is the game's phase until play begins.
    pub(super) fn phase(&self, before: Phase) -> Phase {
        self.heat().map_or(before, Heat::phase)
    }

    pub(super) fn clock(&self) -> Option<Clock> {
        self.heat().map(Heat::clock)
    }

    pub(super) fn is_counting_down(&self) -> bool {
        self.countdown.ends_ms().is_some()
    }

    pub(super) fn leave(&mut self, player: PlayerId, now: Millis) {
        self.advance(|heat| heat.resign(player, now));
        self.seats.leave(player);
    }

    /// Takes a move of the heat, or a word that the player is ready for the next.
    pub(super) fn act(
        &mut self,
        player: PlayerId,
        action: &Action,
        supply: Option<&Supply>,
        now: Millis,
    ) -> Result<Progress, Refusal> {
        if let Some(played) = self.advance(|heat| heat.act(player, action, supply, now)) {
            return played;
        }
        match (&self.heat, action) {
            (None, Action::Ready) | (Some(_), Action::Again) => self.seats.set_ready(player),
            (None, _) => return not_allowed(NOT_BEGUN),
            (Some(_), _) => return not_allowed(IS_OVER),
        }
        Ok(Progress::Done)
    }

    /// Says whether there is a new round.
    pub(super) fn go_on_if_agreed(&mut self) -> bool {
        let is_agreed = self.heat().and_then(Heat::result).is_some() && self.seats.are_ready(1);
        if is_agreed {
            (self.round, self.heat) = (self.round.saturating_add(1), None);
            self.seats.clear_ready();
        }
        is_agreed
    }

    /// Also calls off a countdown that someone has walked out of.
    pub(super) fn count_down_if_ready(&mut self, has_boards: bool, now: Millis) {
        self.countdown.run_if(self.heat.is_none() && has_boards && self.seats.are_ready(2), now);
    }

    pub(super) fn deadline(&self) -> Option<Millis> {
        self.countdown.ends_ms().or_else(|| self.heat()?.deadline())
    }

    /// Where the deadline is the countdown's, `runner` sets each player on their board at that time.
    pub(super) fn reach_deadline(&mut self, runner: impl Fn(PlayerId, Millis) -> Option<Runner>) {
        let Some(now) = std::mem::take(&mut self.countdown).ends_ms() else {
            self.advance(Heat::reach_deadline);
            return;
        };
        self.heat = Some(Heat::begin(self.seats.players().filter_map(|it| runner(it, now)).collect(), now));
        self.seats.clear_ready();
        self.count_wins();
    }

    pub(super) fn interrupt(&mut self) -> bool {
        self.heat.as_mut().is_some_and(Heat::interrupt)
    }

    pub(super) fn wanted(&self) -> Option<Task> {
        self.heat()?.wanted()
    }

    pub(super) fn provide(&mut self, supply: &Supply) {
        if let Some(heat) = &mut self.heat {
            heat.provide(supply);
        }
    }

    pub(super) fn awaited(&self) -> Vec<PlayerId> {
        self.running_heat().map_or_else(|| self.seats.awaited(), Heat::running)
    }

    /// Adds the countdown, the result, and the score in rounds won.
    pub(super) fn describe(&self, state: &mut GameState) {
        (state.starts_ms, state.scores) = (self.countdown.ends_ms(), Some(self.seats.wins()));
        state.result = self.heat().and_then(Heat::result).cloned();
    }

    pub(super) fn exhibits(&self) -> Vec<Exhibit<'_>> {
        self.heat().map(Heat::exhibits).unwrap_or_default()
    }

    /// Lets `change` work on a heat that is running, and scores the round if that ends it.
    fn advance<T>(&mut self, change: impl FnOnce(&mut Heat) -> T) -> Option<T> {
        let changed = change(self.heat.as_mut().filter(|heat| heat.result().is_none())?);
        self.count_wins();
        Some(changed)
    }

    fn count_wins(&mut self) {
        if let Some(result) = self.heat.as_ref().and_then(Heat::result) {
            self.seats.count_wins(&result.winners);
        }
    }
}
