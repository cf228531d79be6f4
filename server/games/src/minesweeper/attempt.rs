//! One try at one board: its moves, its clock, its hints and its end. Every mode is built on this.

use sapper_protocol::minesweeper::{Hint, Review, RoundRules, State, Stats, Timing, cell, deed};
use sapper_protocol::{Action, Board, Clock, Millis, Outcome, PlayerId, Pos, Refusal, Size, count};
use serde::{Deserialize, Serialize};

use super::field::Field;
use super::moves::Move;
use super::task::Task;
use crate::minefield::{Clicks, Layout, VisibleBoard};
use crate::refusals::not_allowed;
use crate::{JobOutput, MoveStatus, Performance, ReplaySource, Stake};

/// Larger than any time, so that every clear ranks above every failure.
const FAILURE_RANK_KEY: u64 = 1 << 40;

/// One player's try at one board, with its clock, hints and outcome. In co-op, all players share one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Attempt {
    rules: RoundRules,
    field: Field,
    /// Absent until the board is dealt or sealed.
    layout: Option<Layout>,
    clock: Option<Clock>,
    outcome: Option<Outcome>,
    #[serde(default)]
    clicks: usize,
    #[serde(default)]
    hinted: bool,
    hint: Option<Hint>,
    /// The field just before the fatal move, and the mine that was hit.
    #[serde(rename = "blast")]
    before_explosion: Option<(Board, usize)>,
    stats: Option<Stats>,
    review: Option<Review>,
    /// Others are still playing this board, so the mines are not revealed when this attempt ends.
    #[serde(default, rename = "is_veiled")]
    is_concealed: bool,
    #[serde(default)]
    survived: Survived,
    thaws_ms: Option<Millis>,
    #[serde(default)]
    was_paused: bool,
    /// The flags that made a chord fatal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    wrong_flags: Vec<Pos>,
    /// How many cells the start opened.
    #[serde(default)]
    head_start: usize,
}

/// The moves that hit a mine and did not end the attempt, and the mines that they opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Survived {
    moves: u32,
    mines: usize,
}

/// How to say how far a sweep got.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    Percent,
    /// For sweeps of different boards, whose starts open more or less for free.
    OwnCells,
}

impl Attempt {
    pub(super) fn new(size: Size, rules: RoundRules) -> Self {
        Self {
            rules,
            field: Field::new(size),
            layout: None,
            clock: None,
            outcome: None,
            clicks: 0,
            hinted: false,
            hint: None,
            before_explosion: None,
            stats: None,
            review: None,
            is_concealed: false,
            survived: Survived::default(),
            thaws_ms: None,
            was_paused: false,
            wrong_flags: Vec::new(),
            head_start: 0,
        }
    }

    pub(super) fn concealed(size: Size, rules: RoundRules) -> Self {
        Self { is_concealed: true, ..Self::new(size, rules) }
    }

    pub(super) fn field(&self) -> &Field {
        &self.field
    }

    pub(super) fn layout(&self) -> Option<&Layout> {
        self.layout.as_ref()
    }

    /// The layout, once it is no secret.
    pub(super) fn shown_layout(&self) -> Option<&Board> {
        self.layout.as_ref().filter(|_| self.outcome.is_some() && !self.is_concealed).map(Layout::board)
    }

    /// The attempt's duration, once it has ended.
    pub(super) fn time_ms(&self) -> Millis {
        self.clock.map_or(0, |clock| clock.elapsed_ms(clock.started_ms))
    }

    pub(super) fn clock(&self) -> Option<Clock> {
        self.clock
    }

    pub(super) fn head_start(&self) -> usize {
        self.head_start
    }

    pub(super) fn is_hinted(&self) -> bool {
        self.hinted
    }

    /// Why its time would not count, if anything in the attempt itself stands against that.
    pub(super) fn timing_flaw(&self) -> Option<Timing> {
        let flaws = [
            (self.hinted, Timing::Hinted),
            (self.was_paused, Timing::Stopped),
            (self.survived.moves > 0, Timing::HitMine),
        ];
        flaws.into_iter().find_map(|(applies, flaw)| applies.then_some(flaw))
    }

    pub(super) fn mine_hit(&self) -> Option<usize> {
        self.before_explosion.as_ref().map(|(_, hit)| *hit)
    }

    pub(super) fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Sets the layout, unless it is already set: mines never move.
    pub(super) fn set_layout(&mut self, layout: Layout) {
        self.layout.get_or_insert(layout);
    }

    pub(super) fn start_clock(&mut self, now: Millis) {
        self.clock.get_or_insert(Clock { started_ms: now, stopped_ms: None });
    }

    pub(super) fn pause(&mut self, now: Millis) {
        if let Some(clock) = &mut self.clock {
            clock.stopped_ms.get_or_insert(now);
            self.was_paused = true;
        }
    }

    /// Marks a running attempt as paused, because the server's clock may have stopped. Returns whether that
    /// changed anything.
    pub(super) fn interrupt(&mut self) -> bool {
        self.clock.is_some() && self.outcome.is_none() && !std::mem::replace(&mut self.was_paused, true)
    }

    /// Restarts the clock from the time at which it was paused.
    pub(super) fn resume(&mut self, now: Millis) {
        let resumed =
            |clock: Clock| Clock { started_ms: now.saturating_sub(clock.elapsed_ms(now)), stopped_ms: None };
        self.clock = self.clock.map(resumed);
    }

    /// Opens the layout's start cell, if it has one.
    pub(super) fn open_start(&mut self, start: Option<Pos>, now: Millis) {
        if let Some(cell) = start.and_then(|start| self.field.board().size().cell(start)) {
            self.play(Move::Open(cell), now);
            self.head_start = self.field.opened();
        }
    }

    pub(super) fn check_thawed(&self, now: Millis) -> Result<(), Refusal> {
        match self.thaws_ms.filter(|&thaws_ms| now < thaws_ms) {
            Some(thaws_ms) => not_allowed(&format!(
                "the mine has frozen you for {} s more",
                (thaws_ms - now).div_ceil(1000)
            )),
            None => Ok(()),
        }
    }

    pub(super) fn play(&mut self, step: Move, now: Millis) {
        self.clicks += 1;
        match step {
            Move::Mark(cell, mark) => self.field.mark(cell, mark),
            Move::Open(cell) => self.open(Vec::from_iter(self.field.can_open(cell).then_some(cell)), now),
            Move::Chord(cell) => self.chord(cell, now),
        }
        if let Some(outcome) = self.outcome_on_the_board() {
            // A given board can be won by flags alone, before any open has started the clock.
            self.start_clock(now);
            self.end(outcome, now);
        }
    }

    /// Answers `hint` and `odds`, from the field alone.
    pub(super) fn advise(
        &mut self,
        action: &Action,
        output: Option<&JobOutput>,
    ) -> Result<MoveStatus, Refusal> {
        let Some(layout) = self.layout.as_ref().filter(|_| self.rules.hints) else {
            return not_allowed(if self.rules.hints {
                "the first move is safe anywhere"
            } else {
                "this room allows no hints"
            });
        };
        let visible = || VisibleBoard::new(self.field.board(), layout.mines());
        match (action, output) {
            (Action::Hint, Some(JobOutput::Hint(hint))) => self.hint = Some(hint.clone()),
            (Action::Hint, _) => return Ok(Task::Hint(visible()).needed()),
            (_, Some(JobOutput::Reply(_))) => {}
            _ => return Ok(Task::Odds(visible()).needed()),
        }
        self.hinted = true;
        Ok(MoveStatus::Done)
    }

    pub(super) fn end(&mut self, outcome: Outcome, now: Millis) {
        self.outcome = Some(outcome);
        self.hint = None;
        if let Some(clock) = &mut self.clock {
            clock.stopped_ms.get_or_insert(now);
        }
        if !self.is_concealed {
            self.reveal();
        }
    }

    /// Ends the attempt without a review. Does nothing if it has already ended.
    pub(super) fn abort(&mut self, outcome: Outcome, now: Millis) {
        if self.outcome.is_none() {
            self.review = Some(Review::default());
            self.end(outcome, now);
        }
    }

    /// Shows the mines of an attempt that has ended.
    pub(super) fn reveal(&mut self) {
        self.is_concealed = false;
        let Some(layout) = &self.layout else { return };
        let Clicks { openings, lone_numbers } = Clicks::of(layout);
        let needed = openings.iter().chain(&lone_numbers);
        let bv3_solved = needed.clone().filter(|&&at| cell::number(self.field.board()[at]).is_some()).count();
        self.stats = Some(Stats { bv3: needed.count(), bv3_solved, clicks: self.clicks });
        if self.outcome == Some(Outcome::Cleared) {
            self.field.show_win(layout)
        } else {
            self.field.show_loss(layout)
        }
    }

    pub(super) fn deadline(&self) -> Option<Millis> {
        let running = self.clock.filter(|clock| clock.stopped_ms.is_none())?;
        Some(running.started_ms + self.rules.time_limit_ms?)
    }

    pub(super) fn reach_deadline(&mut self) {
        if let Some(deadline) = self.deadline() {
            self.end(Outcome::Timeout, deadline);
        }
    }

    /// The job that reviews a loss, until its result has arrived.
    pub(super) fn background_job(&self) -> Option<Task> {
        self.outcome
            .filter(|&outcome| outcome != Outcome::Cleared && self.review.is_none() && !self.is_concealed)?;
        let (field, hit) = self
            .before_explosion
            .as_ref()
            .map_or((self.field.board(), None), |(field, hit)| (field, Some(*hit)));
        Some(Task::Review(VisibleBoard::new(field, self.layout.as_ref()?.mines()), hit))
    }

    pub(super) fn on_job_done(&mut self, output: &JobOutput) {
        if let JobOutput::Review(review) = output {
            self.review = Some(review.clone());
        }
    }

    /// Adds this attempt's details to `state`, which already holds the settings.
    pub(super) fn describe(&self, state: &mut State) {
        state.mines_left = state.mines as i64 - (self.field.flags() + self.survived.mines) as i64;
        let is_live = self.layout.is_some() && self.outcome.is_none() && self.field.flags() > 0;
        state.check_again = self.rules.win_by_flags && is_live && state.mines_left == 0;
        state.hint = self.hint.clone();
        state.hinted = self.hinted;
        state.stats = self.stats;
        state.review = self.review.clone();
        if !self.is_concealed {
            state.wrong_flags.clone_from(&self.wrong_flags);
        }
        let lost = self.survived.moves + u32::from(self.before_explosion.is_some());
        state.lives_left = self.rules.lives.map(|lives| lives - lost);
        state.frozen_until_ms = self.thaws_ms.filter(|_| self.outcome.is_none());
        state.out = self.is_concealed && self.outcome.is_some();
        state.own_outcome = self.outcome.filter(|_| state.out);
    }

    pub(super) fn replay_source(&self, owner: Option<PlayerId>) -> ReplaySource<'_> {
        let hidden = self.layout.as_ref().map(Layout::board);
        ReplaySource { owner, shown: self.field.board(), hidden, first_is_safe: false }
    }

    /// The player's result, once the attempt has ended.
    pub(super) fn performance(&self, player: PlayerId) -> Performance {
        self.performance_with(self.outcome, Measure::Percent, player)
    }

    pub(super) fn performance_with(
        &self,
        outcome: Option<Outcome>,
        measure: Measure,
        player: PlayerId,
    ) -> Performance {
        let time_ms = self.time_ms();
        let opened = self.field.opened();
        let progress = match measure {
            Measure::Percent => {
                format!("{}%", 100 * opened / self.layout.as_ref().map_or(1, Layout::safe_cells))
            }
            Measure::OwnCells => count(opened - self.head_start(), "cell"),
        };
        let is_cleared = outcome == Some(Outcome::Cleared);
        let deed = deed(outcome.unwrap_or(Outcome::Unfinished), &progress, time_ms);
        Performance {
            player,
            text: if self.hinted { deed + ", with hints" } else { deed },
            time_ms: (is_cleared && self.timing_flaw().is_none()).then_some(time_ms),
            rank_key: if is_cleared { time_ms } else { FAILURE_RANK_KEY - opened as u64 },
            bv3: self.stats.map(|stats| stats.bv3),
            stake: Stake::Round,
        }
    }

    fn chord(&mut self, number: usize, now: Millis) {
        self.open(self.field.chorded(number), now);
        if let (Some(layout), Some(_)) = (&self.layout, &self.before_explosion) {
            let is_wrong = |&at: &usize| self.field.board()[at] == cell::FLAG && !layout.is_mine(at);
            self.wrong_flags =
                layout.size().neighbours(number).filter(is_wrong).map(|at| layout.size().pos(at)).collect();
        }
    }

    fn open(&mut self, cells: Vec<usize>, now: Millis) {
        let Some(layout) = self.layout.as_ref().filter(|_| !cells.is_empty()) else { return };
        let hit = cells.iter().copied().find(|&cell| layout.is_mine(cell));
        let is_last_life =
            self.rules.freeze_ms.is_none() && self.survived.moves + 1 >= self.rules.lives.unwrap_or(1);
        self.before_explosion = hit.filter(|_| is_last_life).map(|hit| (self.field.board().clone(), hit));
        self.field.open(cells, layout, self.rules.cascade);
        if hit.is_some() && !is_last_life {
            self.survived = Survived { moves: self.survived.moves + 1, mines: self.field.explosions() };
            self.thaws_ms = self.rules.freeze_ms.map(|freeze_ms| now + freeze_ms);
        }
        self.hint = None;
        self.start_clock(now);
    }

    fn outcome_on_the_board(&self) -> Option<Outcome> {
        let layout = self.layout.as_ref()?;
        if self.before_explosion.is_some() {
            return Some(Outcome::Exploded);
        }
        let is_flagged = self.rules.win_by_flags && self.field.flags_exactly(layout);
        (self.field.opened() == layout.safe_cells() || is_flagged).then_some(Outcome::Cleared)
    }
}
