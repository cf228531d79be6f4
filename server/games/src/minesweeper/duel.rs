//! One player lays the mines, the other sweeps, and then they swap.

use sapper_protocol::minesweeper::{FIELD, LAYOUT, Sweep};
use sapper_protocol::{
    Action, Clock, GameState, Millis, Outcome, Phase, PlayerId, Pos, Refusal, Role, RoundResult,
};
use serde::{Deserialize, Serialize};

use super::attempt::{Attempt, Measure};
use super::draft::Draft;
use super::moves::Move;
use super::score::Score;
use super::seal::{NOTHING_TO_RESIGN, Seal};
use super::{ModeConfig, game_state};
use crate::refusals::{IS_OVER, not_allowed};
use crate::{
    GameInfo, Job, JobOutput, MoveStatus, Performance, ReplaySource, RoundReport, Rules, Seat, View,
};

/// Minesweeper on a board that the opponent laid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Duel {
    config: ModeConfig,
    number: u32,
    /// Whether the layer has the second seat. Roles swap each round, but players keep their seat and colour.
    #[serde(default)]
    is_swapped: bool,
    layer: Option<PlayerId>,
    sweeper: Option<PlayerId>,
    round: DuelRound,
    score: Score,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last_sweep: Option<Sweep>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last_point: Option<PlayerId>,
}

/// The state of one round of a duel, from laying to the rematch vote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct DuelRound {
    draft: Draft,
    seal: Option<Seal>,
    attempt: Attempt,
    winner: Option<PlayerId>,
    swept_by: Option<PlayerId>,
    laid_by: Option<PlayerId>,
    wants_again: Vec<PlayerId>,
}

impl DuelRound {
    fn new(config: &mut ModeConfig) -> Self {
        let attempt = Attempt::new(config.size, config.rules);
        Self {
            draft: Draft::new(config),
            seal: None,
            attempt,
            winner: None,
            swept_by: None,
            laid_by: None,
            wants_again: Vec::new(),
        }
    }
}

impl Duel {
    pub(crate) fn new(mut config: ModeConfig, number: u32) -> Self {
        let round = DuelRound::new(&mut config);
        Self {
            config,
            number,
            is_swapped: false,
            layer: None,
            sweeper: None,
            round,
            score: Score::default(),
            last_sweep: None,
            last_point: None,
        }
    }

    fn players(&self) -> impl Iterator<Item = PlayerId> + Clone + use<> {
        self.layer.into_iter().chain(self.sweeper)
    }

    fn role(&self, player: PlayerId) -> Role {
        if self.layer == Some(player) { Role::Layer } else { Role::Sweeper }
    }

    fn lay(
        &mut self,
        action: &Action,
        output: Option<&JobOutput>,
        now: Millis,
    ) -> Result<MoveStatus, Refusal> {
        let DuelRound { draft, seal, attempt, .. } = &mut self.round;
        let progress = Seal::lay(seal, draft, action, output, self.config.rules, now)?;
        if seal.is_some() {
            attempt.set_layout(draft.layout().clone());
        }
        Ok(progress)
    }

    /// Applies `change` to the attempt, and scores the round if that ends it.
    fn advance(&mut self, conceded: bool, change: impl FnOnce(&mut Attempt)) {
        let attempt = &mut self.round.attempt;
        change(attempt);
        if let (Some(outcome), Some(player)) = (attempt.outcome(), self.sweeper) {
            let cleared = outcome == Outcome::Cleared;
            self.round.winner = if cleared || conceded { self.sweeper } else { self.layer };
            self.round.swept_by = self.sweeper;
            self.round.laid_by = self.layer;
            let time_ms = attempt.time_ms();
            self.score.record(Sweep {
                player,
                cleared,
                conceded,
                time_ms,
                cells: attempt.field().opened(),
                head_start: attempt.head_start(),
            });
        }
    }

    fn resign(&mut self, player: PlayerId, now: Millis) {
        self.advance(self.role(player) == Role::Layer, |attempt| attempt.end(Outcome::Resigned, now));
    }

    fn again(&mut self, player: PlayerId) {
        if !self.round.wants_again.contains(&player) {
            self.round.wants_again.push(player);
        }
        if self.round.wants_again.len() == 2 {
            self.begin_next_round();
        }
    }

    fn begin_next_round(&mut self) {
        self.score.keep_for(self.players());
        self.last_sweep = self.score.sweeps().last().copied();
        self.last_point = self.score.pair_winner();
        self.number = self.number.saturating_add(1);
        self.config.given = None;
        std::mem::swap(&mut self.layer, &mut self.sweeper);
        self.is_swapped ^= true;
        self.round = DuelRound::new(&mut self.config);
        self.score.begin_round();
    }
}

impl Rules for Duel {
    fn info(&self) -> GameInfo {
        self.config.info()
    }

    fn has_free_seat(&self) -> bool {
        self.layer.is_none() || self.sweeper.is_none()
    }

    fn sit(&mut self, player: PlayerId) {
        // Reset the score once both players have left, since they might rejoin in each other's seats.
        if self.layer.or(self.sweeper).is_none() {
            self.score.forget_players();
        }
        let seat = if self.layer.is_none() { &mut self.layer } else { &mut self.sweeper };
        *seat = Some(player);
        // A finished round keeps its sweeps, whoever sits down.
        if self.phase() != Phase::Over {
            self.score.keep_for(self.players());
        }
    }

    fn leave(&mut self, player: PlayerId, now: Millis) {
        match (self.phase(), self.role(player)) {
            (Phase::Playing, _) => self.resign(player, now),
            // Discard the layout, or its layer could rejoin as the sweeper.
            (Phase::Laying | Phase::Waiting, Role::Layer) => self.round = DuelRound::new(&mut self.config),
            _ => self.round.wants_again.retain(|&other| other != player),
        }
        self.layer.take_if(|layer| *layer == player);
        self.sweeper.take_if(|sweeper| *sweeper == player);
    }

    fn seat(&self, player: PlayerId) -> Seat {
        let role = self.role(player);
        let ready = match self.phase() {
            Phase::Laying => false,
            Phase::Waiting => role == Role::Layer,
            Phase::Over => self.round.wants_again.contains(&player),
            _ => true,
        };
        Seat { number: u8::from((role == Role::Sweeper) != self.is_swapped), role, ready }
    }

    fn round(&self) -> u32 {
        self.number
    }

    fn clock(&self) -> Option<Clock> {
        self.round.attempt.clock()
    }

    fn phase(&self) -> Phase {
        match (&self.round.seal, self.round.attempt.clock(), self.round.attempt.outcome()) {
            (None, ..) => Phase::Laying,
            (_, None, _) => Phase::Waiting,
            (_, _, None) => Phase::Playing,
            _ => Phase::Over,
        }
    }

    fn act(
        &mut self,
        player: PlayerId,
        action: &Action,
        output: Option<&JobOutput>,
        now: Millis,
    ) -> Result<MoveStatus, Refusal> {
        match (self.phase(), self.role(player), action) {
            (Phase::Laying | Phase::Waiting, _, Action::Resign) => return not_allowed(NOTHING_TO_RESIGN),
            (Phase::Laying, Role::Layer, _) => return self.lay(action, output, now),
            (Phase::Laying, ..) => return not_allowed("the mines are still being laid; wait for the seal"),
            (Phase::Waiting, Role::Sweeper, Action::Ready) => {
                let start = self.round.draft.start();
                self.advance(false, |attempt| {
                    attempt.start_clock(now);
                    attempt.open_start(start, now);
                });
            }
            (Phase::Waiting, Role::Sweeper, _) => return not_allowed("say ready to begin the sweep"),
            (Phase::Waiting, _, Action::Ready) => {}
            (Phase::Waiting, Role::Layer, Action::Unseal) => {
                self.round.seal = None;
                self.round.attempt = Attempt::new(self.config.size, self.config.rules);
            }
            (Phase::Playing, _, Action::Resign) => self.resign(player, now),
            (Phase::Playing, Role::Sweeper, Action::Hint | Action::Odds) => {
                return self.round.attempt.advise(action, output);
            }
            (Phase::Playing, Role::Sweeper, _) => {
                let step = Move::read(action, self.config.size)?;
                self.advance(false, |attempt| attempt.play(step, now));
            }
            (Phase::Over, _, Action::Again) => self.again(player),
            (Phase::Over, Role::Sweeper, Action::LayNext) => self.begin_next_round(),
            (Phase::Over, ..) => return not_allowed(IS_OVER),
            _ => return not_allowed("the board is sealed, and it is the sweeper's move"),
        }
        Ok(MoveStatus::Done)
    }

    fn background_job(&self) -> Option<Job> {
        self.round
            .draft
            .background_job(self.config.rules.fair)
            .or_else(|| self.round.attempt.background_job())
            .map(Job::from)
    }

    fn on_job_done(&mut self, output: &JobOutput, _: Millis) {
        self.round.draft.on_job_done(output);
        self.round.attempt.on_job_done(output);
    }

    fn deadline(&self) -> Option<Millis> {
        self.round.attempt.deadline()
    }

    fn reach_deadline(&mut self, _: Millis) {
        if self.deadline().is_some() {
            self.advance(false, Attempt::reach_deadline);
        }
    }

    fn awaited(&self) -> Vec<PlayerId> {
        let is_awaited = |&player: &PlayerId| match self.phase() {
            Phase::Laying => self.role(player) == Role::Layer,
            Phase::Over => self.round.wants_again.iter().any(|&other| other != player),
            _ => self.role(player) == Role::Sweeper,
        };
        self.players().filter(is_awaited).collect()
    }

    fn transferable_seat(&self) -> Option<PlayerId> {
        self.sweeper.filter(|_| matches!(self.phase(), Phase::Laying | Phase::Waiting))
    }

    fn shares_cursor(&self, player: PlayerId, pos: Pos) -> bool {
        self.phase() == Phase::Playing && self.sweeper == Some(player) && self.config.size.cell(pos).is_some()
    }

    fn view(&self, viewer: Option<PlayerId>) -> View<'_> {
        let DuelRound { draft, seal, attempt, winner, swept_by, .. } = &self.round;
        let phase = self.phase();
        let role = viewer.map_or(Role::Watcher, |player| self.role(player));
        let knows_mines = role == Role::Layer || phase == Phase::Over;

        let mut details = self.config.state();
        attempt.describe(&mut details);
        match (phase, role) {
            (Phase::Laying, Role::Layer) => draft.describe(&mut details),
            (Phase::Over, _) => details.difficulty = draft.verdict().and_then(|verdict| verdict.difficulty),
            _ => {}
        }
        details.verdict = draft.verdict().filter(|_| role == Role::Layer).cloned();
        details.swept_by = *swept_by;
        details.start = draft.start().filter(|_| knows_mines || phase == Phase::Playing);
        details.commitment = seal.as_ref().map(|seal| seal.commitment.clone());
        details.sweeps = self.score.sweeps().to_vec();
        details.last_sweep = self.last_sweep.filter(|_| matches!(phase, Phase::Laying | Phase::Waiting));
        details.last_point = details.last_sweep.and(self.last_point);
        details.pair_winner = self.score.pair_winner();

        let result = attempt.outcome().map(|outcome| RoundResult {
            outcome,
            winners: Vec::from_iter(*winner),
            salt: seal.as_ref().map(|seal| seal.salt.clone()),
        });
        let preview = draft.preview_field().filter(|_| role == Role::Layer);
        let field = (FIELD, preview.unwrap_or(attempt.field().board()));
        let boards = if knows_mines { vec![field, (LAYOUT, draft.layout().board())] } else { vec![field] };
        let scores = Some(self.score.of(self.players()));
        View { state: GameState { scores, result, ..game_state(self, details, role) }, boards }
    }

    fn replay_sources(&self) -> Vec<ReplaySource<'_>> {
        vec![self.round.attempt.replay_source(None)]
    }

    fn report(&self) -> Option<RoundReport> {
        let DuelRound { attempt, swept_by, laid_by, .. } = &self.round;
        let performances = [
            attempt.performance_with(attempt.outcome(), Measure::OwnCells, (*swept_by)?),
            Performance::plain((*laid_by)?, "laid the mines"),
        ];
        let staked = performances.map(|it| Performance { stake: self.score.stake(it.player), ..it });
        Some(self.config.report(false, staked.into()))
    }
}
