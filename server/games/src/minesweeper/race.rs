//! Everyone sweeps a copy of one board, and sees nothing of the others but how far they are. Not
//! even their cursors, which would tell which cells they have opened.

use sapper_protocol::minesweeper::cell::HIDDEN;
use sapper_protocol::minesweeper::{FIELD, LAYOUT};
use sapper_protocol::{Action, Board, Clock, Millis, Phase, PlayerId, Refusal, Role};
use serde::{Deserialize, Serialize};

use super::heat::{Heat, Runner};
use super::series::Series;
use super::task::Task;
use super::{Config, game_state};
use crate::minefield::Track;
use crate::{About, Exhibit, Job, Progress, Report, Rules, Seat, Supply, View};

/// Minesweeper against others on the same board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Race {
    config: Config,
    #[serde(flatten)]
    series: Series,
    /// Dealt while the players gather. A given one serves for one round, after which all have seen it.
    track: Option<Track>,
    /// The field of everyone who is not racing.
    blank: Board,
}

impl Race {
    pub(crate) fn new(mut config: Config, round: u32) -> Self {
        let (series, blank) = (Series::new(config.mode.seats(), round), Board::filled(config.size, HIDDEN));
        let track = config.take_track();
        Self { config, series, track, blank }
    }

    fn is_given(&self) -> bool {
        self.track.as_ref().is_some_and(|track| track.is_given)
    }

    /// Does whatever follows from who is ready.
    fn gather(&mut self, now: Millis) {
        if self.series.go_on_if_agreed() {
            (self.config.given, self.track) = (None, None);
        }
        self.series.count_down_if_ready(self.track.is_some(), now);
    }
}

impl Rules for Race {
    fn about(&self) -> About {
        self.config.about()
    }

    fn has_free_seat(&self) -> bool {
        self.series.seats.has_room() && self.phase() != Phase::Playing && !self.series.is_counting_down()
    }

    fn sit(&mut self, player: PlayerId) {
        self.series.seats.sit(player);
    }

    fn leave(&mut self, player: PlayerId, now: Millis) {
        self.series.leave(player, now);
        self.gather(now);
    }

    fn seat(&self, player: PlayerId) -> Seat {
        self.series.seats.seat(player, Role::Sweeper, self.phase())
    }

    fn round(&self) -> u32 {
        self.series.round
    }

    fn phase(&self) -> Phase {
        self.series.phase(Phase::Waiting)
    }

    fn clock(&self) -> Option<Clock> {
        self.series.clock()
    }

    fn act(
        &mut self,
        player: PlayerId,
        action: &Action,
        supply: Option<&Supply>,
        now: Millis,
    ) -> Result<Progress, Refusal> {
        let progress = self.series.act(player, action, supply, now)?;
        self.gather(now);
        Ok(progress)
    }

    fn wanted(&self) -> Option<Job> {
        match self.track {
            Some(_) => self.series.wanted(),
            None => Some(Task::DealTrack(self.config.track_order())),
        }
        .map(Job::new)
    }

    fn provide(&mut self, supply: &Supply, now: Millis) {
        match supply {
            Supply::Track(track) => self.track = Some(track.clone()),
            _ => self.series.provide(supply),
        }
        self.gather(now);
    }

    fn deadline(&self) -> Option<Millis> {
        self.series.deadline()
    }

    fn reach_deadline(&mut self, _: Millis) {
        self.series.reach_deadline(|player, now| {
            let Track { layout, start, .. } = self.track.as_ref()?;
            Some(Runner::new(player, layout, *start, &self.config, now))
        });
    }

    fn interrupt(&mut self, _: Millis) -> bool {
        self.series.interrupt()
    }

    fn awaited(&self) -> Vec<PlayerId> {
        self.series.awaited()
    }

    /// Also those whom a mine has put out, since that is a secret.
    fn claimable(&self) -> Vec<PlayerId> {
        self.series.running_heat().map_or_else(|| self.awaited(), Heat::contenders)
    }

    fn view(&self, viewer: Option<PlayerId>) -> View<'_> {
        let mut details = self.config.state();
        details.given = self.is_given();
        details.rules.no_guess &= self.track.as_ref().is_none_or(|track| track.no_guess);
        let mut boards = vec![(FIELD, &self.blank)];
        if let (Some(heat), Some(track)) = (self.series.heat(), &self.track) {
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
        let mut state = game_state(self, details, viewer.map_or(Role::Watcher, |_| Role::Sweeper));
        self.series.describe(&mut state);
        View { state, boards }
    }

    fn exhibits(&self) -> Vec<Exhibit<'_>> {
        self.series.exhibits()
    }

    fn report(&self) -> Option<Report> {
        Some(self.config.report(self.is_given(), self.series.heat()?.feats()))
    }
}
