//! Both players lay at once, and then each sweeps the other's board while watching their own.

use sapper_protocol::minesweeper::cell::HIDDEN;
use sapper_protocol::minesweeper::{FIELD, LAYOUT, RIVAL, RIVAL_LAYOUT, State};
use sapper_protocol::{Action, Board, Clock, Millis, Phase, PlayerId, Pos, Refusal, Role};
use serde::{Deserialize, Serialize};

use super::attempt::Measure;
use super::draft::Draft;
use super::race_round::Racer;
use super::seal::Seal;
use super::series::RaceSeries;
use super::{ModeConfig, game_state};
use crate::refusals::not_allowed;
use crate::{GameInfo, Job, JobOutput, MoveStatus, ReplaySource, RoundReport, Rules, Seat, View};

/// Two duels at once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crossfire {
    config: ModeConfig,
    #[serde(flatten)]
    series: RaceSeries,
    /// Once play has begun, a side is kept until the next round, even if its player leaves.
    sides: Vec<Side>,
    blank: Board,
}

/// A player, and the board that they lay for the other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Side {
    player: PlayerId,
    draft: Draft,
    seal: Option<Seal>,
}

impl Crossfire {
    pub(crate) fn new(config: ModeConfig, round: u32) -> Self {
        let series = RaceSeries::new(&config, round);
        let blank = Board::filled(config.size, HIDDEN);
        Self { config, series, sides: Vec::new(), blank }
    }

    fn add_side(&mut self, player: PlayerId) {
        self.sides.push(Side { player, draft: Draft::new(&mut self.config), seal: None });
    }

    fn layers(&self) -> impl Iterator<Item = PlayerId> {
        self.sides.iter().filter(|side| side.seal.is_none()).map(|side| side.player)
    }

    fn role(&self, player: PlayerId) -> Role {
        if self.layers().any(|layer| layer == player) { Role::Layer } else { Role::Sweeper }
    }

    /// Resets the drafts if a rematch is agreed, and starts or cancels the countdown.
    fn on_readiness_changed(&mut self, now: Millis) {
        if self.series.advance_if_agreed() {
            self.config.given = None;
            self.sides = Vec::new();
            self.series.rounds.seats.clone().players().for_each(|player| self.add_side(player));
        }
        self.series.count_down_if_ready(self.phase() == Phase::Waiting, now);
    }

    /// The boards for a viewer who is not laying. `near` is the viewer's side, and sweeps the board that
    /// `far` laid. A watcher takes the first player's point of view.
    fn show_sweeps<'a>(
        &'a self,
        viewer: Option<PlayerId>,
        details: &mut State,
    ) -> Vec<(&'static str, &'a Board)> {
        let own = self.sides.iter().position(|side| Some(side.player) == viewer);
        let (near, far) = (self.sides.get(own.unwrap_or(0)), self.sides.get(1 - own.unwrap_or(0)));
        let attempt = |side: Option<&Side>| Some(&self.series.race()?.racer(side?.player)?.attempt);
        let field = |side| attempt(side).map_or(&self.blank, |attempt| attempt.field().board());
        let is_over = self.phase() == Phase::Over;

        if let Some(race) = self.series.race() {
            race.describe(details);
            details.head_starts = Some(race.head_starts());
        }
        if let Some(attempt) = attempt(near) {
            attempt.describe(details);
        }
        details.swept_by = near.map(|side| side.player);
        details.rival = far.map(|side| side.player);
        details.commitment = far.and_then(|far| Some(far.seal.as_ref()?.commitment.clone()));
        details.start = far.filter(|_| self.series.race().is_some()).and_then(|far| far.draft.start());
        details.difficulty = far.filter(|_| is_over).and_then(|far| far.draft.verdict()?.difficulty);

        let mut boards = vec![(FIELD, field(near))];
        boards.extend(far.filter(|_| is_over).map(|far| (LAYOUT, far.draft.layout().board())));
        boards.push((RIVAL, field(far)));
        let laid_by_near = near.filter(|_| is_over || own.is_some());
        boards.extend(laid_by_near.map(|near| (RIVAL_LAYOUT, near.draft.layout().board())));
        boards
    }
}

impl Rules for Crossfire {
    fn info(&self) -> GameInfo {
        self.config.info()
    }

    fn has_free_seat(&self) -> bool {
        self.series.rounds.seats.has_room()
    }

    fn sit(&mut self, player: PlayerId) {
        self.series.rounds.seats.sit(player);
        if self.series.race().is_none() {
            self.add_side(player);
        }
    }

    fn leave(&mut self, player: PlayerId, now: Millis) {
        self.series.leave(player, now);
        if self.series.race().is_none() {
            // Discard the draft, or its layer could rejoin in the other seat and sweep it.
            self.sides.retain(|side| side.player != player);
            self.series.rounds.seats.clear_ready();
        }
        self.on_readiness_changed(now);
    }

    fn seat(&self, player: PlayerId) -> Seat {
        let seat = self.series.rounds.seats.seat(player, self.role(player), self.phase());
        Seat { ready: seat.ready || (self.phase(), seat.role) == (Phase::Laying, Role::Sweeper), ..seat }
    }

    fn round(&self) -> u32 {
        self.series.rounds.number
    }

    fn phase(&self) -> Phase {
        let are_sealed = self.sides.len() == 2 && self.layers().next().is_none();
        self.series.phase(if are_sealed { Phase::Waiting } else { Phase::Laying })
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
        if let Some(side) = self.sides.iter_mut().find(|side| side.player == player && side.seal.is_none()) {
            return Seal::lay(&mut side.seal, &mut side.draft, action, output, self.config.rules, now);
        } else if self.phase() == Phase::Laying {
            return not_allowed("your board is sealed; wait for the other");
        }
        let progress = self.series.act(player, action, output, now)?;
        self.on_readiness_changed(now);
        Ok(progress)
    }

    fn background_job(&self) -> Option<Job> {
        let of_drafts = self.sides.iter().find_map(|side| side.draft.background_job(self.config.rules.fair));
        of_drafts.or_else(|| self.series.background_job()).map(Job::from)
    }

    fn on_job_done(&mut self, output: &JobOutput, _: Millis) {
        let is_fair = self.config.rules.fair;
        match self.sides.iter_mut().find(|side| side.draft.background_job(is_fair).is_some()) {
            Some(side) => side.draft.on_job_done(output),
            None => self.series.on_job_done(output),
        }
    }

    fn deadline(&self) -> Option<Millis> {
        self.series.deadline()
    }

    fn reach_deadline(&mut self, _: Millis) {
        self.series.reach_deadline(|player, now| {
            let Side { draft, .. } = self.sides.iter().find(|side| side.player != player)?;
            Some(Racer::new(player, draft.layout(), draft.start(), &self.config, now))
        });
    }

    fn awaited(&self) -> Vec<PlayerId> {
        if self.phase() == Phase::Laying { self.layers().collect() } else { self.series.awaited() }
    }

    fn shares_cursor(&self, _: PlayerId, pos: Pos) -> bool {
        self.phase() == Phase::Playing && self.config.size.cell(pos).is_some()
    }

    fn view(&self, viewer: Option<PlayerId>) -> View<'_> {
        let mut details = self.config.state();
        let boards = match self.sides.iter().find(|side| Some(side.player) == viewer && side.seal.is_none()) {
            Some(Side { draft, .. }) => {
                draft.describe(&mut details);
                details.start = draft.start();
                details.verdict = draft.verdict().cloned();
                vec![(FIELD, draft.preview_field().unwrap_or(&self.blank)), (LAYOUT, draft.layout().board())]
            }
            None => self.show_sweeps(viewer, &mut details),
        };
        let far = self.sides.iter().find(|side| Some(side.player) == details.rival);
        let role = viewer.map_or(Role::Watcher, |player| self.role(player));
        let mut state = game_state(self, details, role);
        self.series.describe(&mut state);
        if let Some(result) = &mut state.result {
            result.salt = far.and_then(|far| Some(far.seal.as_ref()?.salt.clone()));
        }
        View { state, boards }
    }

    fn replay_sources(&self) -> Vec<ReplaySource<'_>> {
        self.series.replay_sources()
    }

    fn report(&self) -> Option<RoundReport> {
        Some(self.config.report(false, self.series.race()?.performances(Measure::OwnCells)))
    }
}
