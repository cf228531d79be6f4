//! Everyone sweeps a copy of one board, and sees only the others' progress. Cursors are not shared, since
//! they would reveal which cells a racer has opened.

use sapper_protocol::minesweeper::cell::HIDDEN;
use sapper_protocol::minesweeper::{FIELD, LAYOUT, Timing};
use sapper_protocol::{
    Action, Board, Clock, Details, GameState, Millis, Outcome, Phase, PlayerId, Refusal, Role,
};
use serde::{Deserialize, Serialize};

use super::attempt::Measure;
use super::race_round::{RaceRound, Racer};
use super::series::RaceSeries;
use super::task::Task;
use super::{ModeConfig, game_state};
use crate::minefield::DealtBoard;
use crate::{GameInfo, Job, JobOutput, MoveStatus, ReplaySource, RoundReport, Rules, Seat, View};

/// Minesweeper against others on the same board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Race {
    config: ModeConfig,
    #[serde(flatten)]
    series: RaceSeries,
    /// Dealt while the players get ready. A given board is used for one round only, since all have then seen
    /// it.
    #[serde(rename = "track")]
    dealt: Option<DealtBoard>,
    /// The all-hidden field shown to everyone who is not racing.
    blank: Board,
}

impl Race {
    pub(crate) fn new(mut config: ModeConfig, round: u32) -> Self {
        let series = RaceSeries::new(&config, round);
        let blank = Board::filled(config.size, HIDDEN);
        let dealt = config.take_given_board();
        Self { config, series, dealt, blank }
    }

    pub(crate) fn gives_points(&self) -> bool {
        self.series.gives_points()
    }

    pub(crate) fn continue_from(&mut self, earlier: &Self) {
        self.series.continue_from(&earlier.series);
    }

    fn is_given(&self) -> bool {
        self.dealt.as_ref().is_some_and(|dealt| dealt.is_given)
    }

    /// Discards the board if a rematch is agreed, and starts or cancels the countdown.
    fn on_readiness_changed(&mut self, now: Millis) {
        if self.series.advance_if_agreed() {
            self.config.given = None;
            self.dealt = None;
        }
        self.series.count_down_if_ready(self.dealt.is_some(), now);
    }
}

impl Rules for Race {
    fn info(&self) -> GameInfo {
        self.config.info()
    }

    fn has_free_seat(&self) -> bool {
        self.series.rounds.seats.has_room()
            && self.phase() != Phase::Playing
            && !self.series.is_counting_down()
    }

    fn sit(&mut self, player: PlayerId) {
        self.series.sit(player);
    }

    fn leave(&mut self, player: PlayerId, now: Millis) {
        self.series.leave(player, now);
        self.on_readiness_changed(now);
    }

    fn seat(&self, player: PlayerId) -> Seat {
        self.series.rounds.seats.seat(player, Role::Sweeper, self.phase())
    }

    fn round(&self) -> u32 {
        self.series.rounds.number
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
        output: Option<&JobOutput>,
        now: Millis,
    ) -> Result<MoveStatus, Refusal> {
        let progress = match *action {
            Action::GoOn => self.series.go_on(now)?,
            Action::SitOut { on } if self.phase() != Phase::Playing => {
                self.series.rounds.seats.sit_out(player, on);
                MoveStatus::Done
            }
            _ => self.series.act(player, action, output, now)?,
        };
        self.on_readiness_changed(now);
        Ok(progress)
    }

    fn background_job(&self) -> Option<Job> {
        match self.dealt {
            Some(_) => self.series.background_job(),
            None => Some(Task::DealAhead(self.config.deal_spec())),
        }
        .map(Job::from)
    }

    fn on_job_done(&mut self, output: &JobOutput, now: Millis) {
        match output {
            JobOutput::Dealt(dealt) => self.dealt = Some(dealt.clone()),
            _ => self.series.on_job_done(output),
        }
        self.on_readiness_changed(now);
    }

    fn deadline(&self) -> Option<Millis> {
        self.series.deadline()
    }

    fn reach_deadline(&mut self, _: Millis) {
        self.series.reach_deadline(|player, now| {
            let DealtBoard { layout, start, .. } = self.dealt.as_ref()?;
            Some(Racer::new(player, layout, *start, &self.config, now))
        });
    }

    fn interrupt(&mut self, _: Millis) -> bool {
        self.series.interrupt()
    }

    fn awaited(&self) -> Vec<PlayerId> {
        self.series.awaited()
    }

    /// This list is public, and who has hit a mine is secret. So racers who are out stay on the list.
    fn claimable(&self) -> Vec<PlayerId> {
        self.series.running_race().map_or_else(|| self.awaited(), RaceRound::contenders)
    }

    fn view(&self, viewer: Option<PlayerId>) -> View<'_> {
        let mut details = self.config.state();
        details.given = self.is_given();
        details.rules.no_guess &= self.dealt.as_ref().is_none_or(|dealt| dealt.no_guess);
        details.sitting_out = self.series.rounds.seats.sitting_out().collect();
        details.series_round = self.series.series_round();
        let mut boards = vec![(FIELD, &self.blank)];
        if let (Some(race), Some(dealt)) = (self.series.race(), &self.dealt) {
            race.describe(&mut details);
            let winner = || race.result().and_then(|_| race.ranked().first().copied());
            if let Some(racer @ Racer { player, attempt, .. }) =
                viewer.and_then(|it| race.racer(it)).or_else(winner)
            {
                racer.describe(&mut details);
                if viewer == Some(*player)
                    && race.result().is_some()
                    && attempt.outcome() == Some(Outcome::Cleared)
                {
                    let flaw = race.is_hinted().then_some(Timing::Hinted).or(attempt.timing_flaw());
                    details.timing = Some(self.config.timing(details.given, flaw));
                }
                details.start = dealt.start;
                details.swept_by = race.result().map(|_| *player);
                boards = vec![(FIELD, attempt.field().board())];
                boards.extend(attempt.shown_layout().map(|layout| (LAYOUT, layout)));
            }
        }
        let mut state = game_state(self, details, viewer.map_or(Role::Watcher, |_| Role::Sweeper));
        self.series.describe(&mut state);
        View { state, boards }
    }

    fn are_moves_private(&self) -> bool {
        self.phase() == Phase::Playing
    }

    fn update_public_part(&self, state: &mut GameState) {
        if let (Details::Minesweeper(details), Some(race)) = (&mut state.details, self.series.race()) {
            details.progress.get_or_insert_default().extend(race.progress());
        }
    }

    fn replay_sources(&self) -> Vec<ReplaySource<'_>> {
        self.series.replay_sources()
    }

    fn report(&self) -> Option<RoundReport> {
        Some(self.config.report(self.is_given(), self.series.race()?.performances(Measure::Percent)))
    }
}
