//! Everyone sweeps a copy of one board, and sees nothing of the others but how far they are. Not
//! even their cursors, which would tell which cells they have opened.

use sapper_protocol::minesweeper::cell::HIDDEN;
use sapper_protocol::minesweeper::{FIELD, LAYOUT};
use sapper_protocol::{Action, Board, Clock, GameState, Millis, Phase, PlayerId, Refusal, Role};
use serde::{Deserialize, Serialize};

use super::heat::{Heat, Runner};
use super::{Config, IS_OVER, NOT_BEGUN, Task, Track, game_state, not_allowed};
use crate::seats::{Countdown, Seats};
use crate::{About, Exhibit, Job, Progress, Report, Rules, Seat, Supply, View};

/// Minesweeper against others on the same board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Race {
    config: Config,
    round: u32,
    seats: Seats,
    /// Dealt while the players gather. A given one serves for one round, after which all have seen it.
    track: Option<Track>,
    countdown: Countdown,
    heat: Option<Heat>,
    /// The field of everyone who is not racing.
    blank: Board,
}

impl Race {
    pub(crate) fn new(mut config: Config, round: u32) -> Self {
        let (seats, blank) = (Seats::new(config.mode.seats()), Board::filled(config.size, HIDDEN));
        let track = config.take_track();
        Self { config, round, seats, track, countdown: Countdown::default(), heat: None, blank }
    }

    fn is_given(&self) -> bool {
        self.track.as_ref().is_some_and(|track| track.is_given)
    }

    /// Does whatever follows from who is ready.
    fn gather(&mut self, now: Millis) {
        if self.phase() == Phase::Over && self.seats.are_ready(1) {
            self.seats.clear_ready();
            self.config.given = None;
            (self.round, self.track, self.heat) = (self.round.saturating_add(1), None, None);
        }
        self.countdown.run_if(self.heat.is_none() && self.track.is_some() && self.seats.are_ready(2), now);
    }
}

impl Rules for Race {
    fn about(&self) -> About {
        self.config.about()
    }

    fn has_free_seat(&self) -> bool {
        self.seats.has_room() && self.phase() != Phase::Playing && self.countdown.ends_ms().is_none()
    }

    fn sit(&mut self, player: PlayerId) {
        self.seats.sit(player);
    }

    fn leave(&mut self, player: PlayerId, now: Millis) {
        Heat::advance(&mut self.heat, &mut self.seats, |heat| heat.resign(player, now));
        self.seats.leave(player);
        self.gather(now);
    }

    fn seat(&self, player: PlayerId) -> Seat {
        self.seats.seat(player, Role::Sweeper, self.phase())
    }

    fn round(&self) -> u32 {
        self.round
    }

    fn phase(&self) -> Phase {
        self.heat.as_ref().map_or(Phase::Waiting, Heat::phase)
    }

    fn clock(&self) -> Option<Clock> {
        self.heat.as_ref().map(Heat::clock)
    }

    fn act(
        &mut self,
        player: PlayerId,
        action: &Action,
        supply: Option<&Supply>,
        now: Millis,
    ) -> Result<Progress, Refusal> {
        if let Some(played) =
            Heat::advance(&mut self.heat, &mut self.seats, |heat| heat.act(player, action, supply, now))
        {
            return played;
        }
        match (self.phase(), action) {
            (Phase::Waiting, Action::Ready) | (Phase::Over, Action::Again) => self.seats.set_ready(player),
            (Phase::Over, _) => return not_allowed(IS_OVER),
            _ => return not_allowed(NOT_BEGUN),
        }
        self.gather(now);
        Ok(Progress::Done)
    }

    fn wanted(&self) -> Option<Job> {
        match &self.heat {
            Some(heat) => heat.wanted().map(Job::from),
            None => self.track.is_none().then(|| Job::from(Task::DealTrack(self.config.track_order()))),
        }
    }

    fn provide(&mut self, supply: &Supply, now: Millis) {
        match (&mut self.heat, supply) {
            (Some(heat), _) => heat.provide(supply),
            (None, Supply::Track(track)) => self.track = Some(track.clone()),
            (None, _) => {}
        }
        self.gather(now);
    }

    fn deadline(&self) -> Option<Millis> {
        self.countdown.ends_ms().or_else(|| self.heat.as_ref()?.deadline())
    }

    fn reach_deadline(&mut self, _: Millis) {
        let (Some(now), Some(track)) = (std::mem::take(&mut self.countdown).ends_ms(), &self.track) else {
            Heat::advance(&mut self.heat, &mut self.seats, Heat::reach_deadline);
            return;
        };
        let runner = |player| Runner::new(player, &track.layout, track.start, &self.config, now);
        let runners = self.seats.players().map(runner).collect();
        self.heat = Some(Heat::begin(runners, &mut self.seats, now));
    }

    fn interrupt(&mut self, _: Millis) -> bool {
        self.heat.as_mut().is_some_and(Heat::interrupt)
    }

    fn awaited(&self) -> Vec<PlayerId> {
        let running = self.heat.as_ref().filter(|heat| heat.result().is_none());
        running.map_or_else(|| self.seats.awaited(), Heat::running)
    }

    fn view(&self, viewer: Option<PlayerId>) -> View<'_> {
        let mut details = self.config.state();
        details.given = self.is_given();
        details.rules.no_guess &= self.track.as_ref().is_none_or(|track| track.no_guess);
        let mut boards = vec![(FIELD, &self.blank)];
        if let (Some(heat), Some(track)) = (&self.heat, &self.track) {
            heat.describe(&mut details);
            let winner = || heat.result().and_then(|_| heat.ranked().first().copied());
            if let Some(Runner { player, attempt, .. }) =
                viewer.and_then(|it| heat.runner(it)).or_else(winner)
            {
                attempt.describe(&mut details);
                (details.start, details.swept_by) = (track.start, heat.result().map(|_| *player));
                boards = vec![(FIELD, attempt.field().board())];
                boards.extend(attempt.shown_layout().map(|layout| (LAYOUT, layout)));
            }
        }
        let state = GameState {
            starts_ms: self.countdown.ends_ms(),
            scores: Some(self.seats.wins()),
            result: self.heat.as_ref().and_then(Heat::result).cloned(),
            ..game_state(self, details, viewer.map_or(Role::Watcher, |_| Role::Sweeper))
        };
        View { state, boards }
    }

    fn exhibits(&self) -> Vec<Exhibit<'_>> {
        self.heat.as_ref().map(Heat::exhibits).unwrap_or_default()
    }

    fn report(&self) -> Option<Report> {
        Some(self.config.report(self.is_given(), self.heat.as_ref()?.feats()))
    }
}
