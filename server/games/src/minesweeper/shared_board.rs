//! One sweeper and a board that others play too: the board of the day, or a puzzle. So a watcher sees
//! none of it, and a loss shows only the mine that was hit.

use sapper_protocol::minesweeper::cell::HIDDEN;
use sapper_protocol::minesweeper::{DailyTry, FIELD, LAYOUT};
use sapper_protocol::{
    Action, Board, Clock, GameState, Millis, Outcome, Phase, PlayerId, Pos, Refusal, Role, RoundResult,
};
use serde::{Deserialize, Serialize};

use super::attempt::Attempt;
use super::moves::Move;
use super::task::Task;
use super::{ModeConfig, game_state};
use crate::refusals::{IS_OVER, NOT_BEGUN, not_allowed};
use crate::{
    Entrant, GameInfo, JobOutput, MoveStatus, PuzzleAttempt, ReplaySource, RoundReport, Rules, Seat, View,
};

/// Minesweeper on a board that the server keeps, and on which first attempts are ranked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedBoard {
    config: ModeConfig,
    round: u32,
    sweeper: Option<PlayerId>,
    run: Option<Run>,
    blank: Board,
}

/// One player's attempt at the board of the day.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Run {
    /// The player who made the attempt. It is kept after they leave their seat.
    player: PlayerId,
    entry: DailyTry,
    start: Option<Pos>,
    attempt: Attempt,
}

impl SharedBoard {
    pub(crate) fn new(config: ModeConfig, round: u32) -> Self {
        Self { blank: Board::filled(config.size, HIDDEN), config, round, sweeper: None, run: None }
    }

    fn begin(&mut self, player: PlayerId, output: Option<&JobOutput>, now: Millis) -> MoveStatus {
        let Some(JobOutput::SharedBoard { entry, dealt }) = output else {
            return Task::FetchShared(
                self.config.deal_spec(),
                Entrant { player, round: self.round, puzzle: self.config.puzzle },
            )
            .needed();
        };
        let mut attempt = Attempt::concealed(self.config.size, self.config.rules);
        attempt.set_layout(dealt.layout.clone());
        attempt.start_clock(now);
        attempt.open_start(dealt.start, now);
        reveal_if_cleared(&mut attempt);
        self.run = Some(Run { player, entry: entry.clone(), start: dealt.start, attempt });
        MoveStatus::Done
    }
}

fn reveal_if_cleared(attempt: &mut Attempt) {
    if attempt.outcome() == Some(Outcome::Cleared) {
        attempt.reveal();
    }
}

impl Rules for SharedBoard {
    fn info(&self) -> GameInfo {
        self.config.info()
    }

    fn has_free_seat(&self) -> bool {
        self.sweeper.is_none()
    }

    fn sit(&mut self, player: PlayerId) {
        self.sweeper = Some(player);
    }

    fn leave(&mut self, _: PlayerId, now: Millis) {
        self.sweeper = None;
        if let Some(run) = &mut self.run {
            run.attempt.abort(Outcome::Resigned, now);
        }
    }

    fn seat(&self, _: PlayerId) -> Seat {
        Seat { number: 0, role: Role::Sweeper, ready: self.phase() == Phase::Playing }
    }

    fn round(&self) -> u32 {
        self.round
    }

    fn phase(&self) -> Phase {
        match self.run.as_ref().map(|run| run.attempt.outcome()) {
            None => Phase::Waiting,
            Some(None) => Phase::Playing,
            Some(Some(_)) => Phase::Over,
        }
    }

    fn clock(&self) -> Option<Clock> {
        self.run.as_ref()?.attempt.clock()
    }

    fn act(
        &mut self,
        player: PlayerId,
        action: &Action,
        output: Option<&JobOutput>,
        now: Millis,
    ) -> Result<MoveStatus, Refusal> {
        match (self.phase(), &mut self.run, action) {
            (_, None, Action::Ready) => return Ok(self.begin(player, output, now)),
            (_, None, _) => return not_allowed(NOT_BEGUN),
            (Phase::Over, _, Action::Again) => {
                self.round = self.round.saturating_add(1);
                self.run = None;
            }
            (Phase::Over, ..) => return not_allowed(IS_OVER),
            (_, Some(run), Action::Resign) => run.attempt.end(Outcome::Resigned, now),
            (_, Some(run), _) => {
                run.attempt.play(Move::read(action, self.config.size)?, now);
                reveal_if_cleared(&mut run.attempt);
            }
        }
        Ok(MoveStatus::Done)
    }

    fn deadline(&self) -> Option<Millis> {
        self.run.as_ref()?.attempt.deadline()
    }

    fn reach_deadline(&mut self, _: Millis) {
        if let Some(run) = &mut self.run {
            run.attempt.reach_deadline();
        }
    }

    fn interrupt(&mut self, _: Millis) -> bool {
        self.run.as_mut().is_some_and(|run| run.attempt.interrupt())
    }

    fn awaited(&self) -> Vec<PlayerId> {
        self.sweeper.into_iter().filter(|_| self.phase() == Phase::Playing).collect()
    }

    fn view(&self, viewer: Option<PlayerId>) -> View<'_> {
        let mut details = self.config.state();
        let mut boards = vec![(FIELD, &self.blank)];
        details.puzzle = self.config.puzzle;
        let mut result = None;
        if let Some(Run { player, entry, start, attempt }) = &self.run {
            if viewer == Some(*player) {
                attempt.describe(&mut details);
                details.start = *start;
                (details.out, details.own_outcome) = (false, None);
                boards = vec![(FIELD, attempt.field().board())];
                boards.extend(
                    attempt
                        .shown_layout()
                        .filter(|_| details.puzzle.is_some())
                        .map(|layout| (LAYOUT, layout)),
                );
            }
            details.progress = Some([(*player, attempt.field().opened())].into());
            match details.puzzle {
                Some(_) => details.ranked = Some(entry.first),
                None => details.daily = Some(entry.clone()),
            }
            details.swept_by = attempt.outcome().map(|_| *player);
            result = attempt.outcome().map(|outcome| {
                let winners = Vec::from_iter((outcome == Outcome::Cleared).then_some(*player));
                RoundResult { outcome, winners, salt: None }
            });
        }
        let state = game_state(self, details, viewer.map_or(Role::Watcher, |_| Role::Sweeper));
        View { state: GameState { result, ..state }, boards }
    }

    fn replay_sources(&self) -> Vec<ReplaySource<'_>> {
        self.run.iter().map(|run| run.attempt.replay_source(None)).collect()
    }

    fn report(&self) -> Option<RoundReport> {
        let Run { player, entry, attempt, .. } = self.run.as_ref()?;
        let mut performance = attempt.performance(*player);
        let puzzle = self.config.puzzle.map(|code| PuzzleAttempt { code, mine_hit: attempt.mine_hit() });
        if puzzle.is_some() && attempt.outcome() == Some(Outcome::Cleared) {
            performance.time_ms = Some(attempt.time_ms());
        }
        // Puzzles differ too much to be counted together.
        let category = (entry.first && puzzle.is_none()).then(|| self.config.mode.name().into());
        Some(RoundReport { category, daily: Some(entry.clone()), puzzle, performances: vec![performance] })
    }
}
