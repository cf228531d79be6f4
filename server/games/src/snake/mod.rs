//! Snake, in real time: each tick is a deadline.

mod arena;
mod bot;

use arena::Arena;
pub(crate) use bot::decide;
use sapper_protocol::snake::cell::{EMPTY, HEADS};
use sapper_protocol::snake::{FIELD, KIND, Settings, State};
use sapper_protocol::{
    Action, Board, Clock, Details, ErrorCode, GameState, Millis, Outcome, Phase, PlayerId, Refusal, Role,
    RoundResult, Size,
};
use serde::{Deserialize, Serialize};

use crate::refusals::{IS_OVER, NOT_BEGUN, not_allowed};
use crate::rounds::Rounds;
use crate::seats::Countdown;
use crate::{
    GameInfo, Job, JobOutput, MoveStatus, Performance, ReplaySource, RoundReport, Rules, Seat, View,
};

const SIDES: std::ops::RangeInclusive<usize> = 5..=100;
const USUAL_SIZE: Size = Size::new(28, 16);

/// A tick starts at the slowest length, and gets shorter with each meal until it reaches the fastest.
const SLOWEST_TICK_MS: Millis = 180;
const FASTEST_TICK_MS: Millis = 70;
const QUICKER_PER_MEAL_MS: Millis = 3;

/// One to four snakes on one board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snake {
    #[serde(flatten)]
    rounds: Rounds,
    blank: Board,
    seed: Option<u64>,
    #[serde(rename = "pit")]
    arena: Option<Arena>,
    countdown: Countdown,
    /// When the next tick is due. `None` unless the snakes are moving.
    next_tick_ms: Option<Millis>,
    clock: Option<Clock>,
    result: Option<RoundResult>,
}

impl Snake {
    pub(crate) fn new(settings: &Settings, round: u32) -> Result<Self, Refusal> {
        let size = Size::new(
            settings.width.unwrap_or(USUAL_SIZE.width),
            settings.height.unwrap_or(USUAL_SIZE.height),
        );
        if !SIDES.contains(&size.width) || !SIDES.contains(&size.height) {
            return Err(ErrorCode::BadSettings.because("snake is played on 5 to 100 columns and rows"));
        }
        Ok(Self::fresh(Rounds::new(HEADS.len(), round), Board::filled(size, EMPTY)))
    }

    fn fresh(rounds: Rounds, blank: Board) -> Self {
        Self {
            rounds,
            blank,
            seed: None,
            arena: None,
            countdown: Countdown::default(),
            next_tick_ms: None,
            clock: None,
            result: None,
        }
    }

    fn tick_ms(&self) -> Millis {
        let meals = self
            .arena
            .iter()
            .flat_map(|arena| &arena.snakes)
            .map(|snake| Millis::from(snake.eaten))
            .sum::<Millis>();
        SLOWEST_TICK_MS.saturating_sub(meals * QUICKER_PER_MEAL_MS).max(FASTEST_TICK_MS)
    }

    /// Resets for an agreed rematch, sets up the arena, and starts or cancels the countdown. An interrupted
    /// round waits only for the players who are still alive.
    fn on_readiness_changed(&mut self, now: Millis) {
        if self.rounds.advance_if_agreed(self.phase()) {
            *self = Self::fresh(self.rounds.clone(), self.blank.clone());
        }
        if let (None, Some(seed), true) = (&self.arena, self.seed, self.rounds.seats.are_ready(1)) {
            let seats: Vec<_> =
                self.rounds.seats.players().map(|player| (player, self.seat(player).number)).collect();
            self.arena = Some(Arena::new(self.blank.size(), &seats, seed));
        }
        let are_ready =
            self.arena.as_ref().is_some_and(|arena| arena.alive().all(|snake| self.seat(snake.player).ready));
        self.countdown.run_if(self.phase() == Phase::Waiting && are_ready, now);
    }

    /// Ends the round if it is decided. If the last snakes crash in the same tick, the longest wins.
    fn settle(&mut self, outcome: Outcome, fallen: &[PlayerId], now: Millis) {
        let Some(arena) = self.arena.as_mut().filter(|_| self.result.is_none()) else { return };
        let alive = arena.alive().count();
        let is_alone = arena.snakes.len() == 1;
        let outcome =
            if alive > 0 && arena.is_full() && fallen.is_empty() { Outcome::Cleared } else { outcome };
        if alive > usize::from(!is_alone) && outcome != Outcome::Cleared {
            return arena.clear();
        }
        let last = arena
            .snakes
            .iter()
            .filter(|snake| snake.is_alive || (alive == 0 && !is_alone && fallen.contains(&snake.player)));
        let most = last.clone().map(|snake| snake.eaten).max();
        let winners: Vec<_> =
            last.filter(|snake| Some(snake.eaten) == most).map(|snake| snake.player).collect();
        let winners = if alive == 0 && winners.len() > 1 { Vec::new() } else { winners };
        self.result = Some(RoundResult { outcome, winners, salt: None });
        self.stop(now);
    }

    fn resign(&mut self, player: PlayerId, now: Millis) {
        if let (Some(arena), None) = (&mut self.arena, &self.result) {
            arena.kill(player);
            self.settle(Outcome::Resigned, &[player], now);
        }
    }

    fn stop(&mut self, now: Millis) {
        self.next_tick_ms = None;
        self.countdown = Countdown::default();
        self.clock = self.clock.map(|clock| Clock { stopped_ms: clock.stopped_ms.or(Some(now)), ..clock });
        self.rounds.seats.clear_ready();
        self.arena.iter_mut().flat_map(|arena| &mut arena.snakes).for_each(|snake| snake.turns.clear());
    }
}

impl Rules for Snake {
    fn info(&self) -> GameInfo {
        GameInfo::contest(KIND, format!("{KIND} {}", self.blank.size()))
    }

    fn has_free_seat(&self) -> bool {
        self.rounds.seats.has_room() && (self.arena.is_none() || self.result.is_some())
    }

    fn sit(&mut self, player: PlayerId) {
        self.rounds.seats.sit(player);
    }

    fn leave(&mut self, player: PlayerId, now: Millis) {
        self.resign(player, now);
        self.rounds.seats.leave(player);
        self.on_readiness_changed(now);
    }

    fn seat(&self, player: PlayerId) -> Seat {
        self.rounds.seats.seat(player, Role::Player, self.phase())
    }

    fn round(&self) -> u32 {
        self.rounds.number
    }

    fn phase(&self) -> Phase {
        match (&self.result, self.next_tick_ms) {
            (Some(_), _) => Phase::Over,
            (_, Some(_)) => Phase::Playing,
            _ => Phase::Waiting,
        }
    }

    fn clock(&self) -> Option<Clock> {
        self.clock
    }

    fn act(
        &mut self,
        player: PlayerId,
        action: &Action,
        _: Option<&JobOutput>,
        now: Millis,
    ) -> Result<MoveStatus, Refusal> {
        let phase = self.phase();
        match (phase, &mut self.arena, action) {
            _ if self.rounds.vote(player, phase, action) => {}
            (Phase::Over, ..) => return not_allowed(IS_OVER),
            (Phase::Waiting, Some(arena), &Action::Steer { to }) => arena.aim(player, to),
            (_, Some(arena), &Action::Steer { to }) => arena.steer(player, to),
            (_, Some(_), Action::Resign) => self.resign(player, now),
            (Phase::Playing, ..) => return not_allowed("steer, or resign"),
            _ => return not_allowed(NOT_BEGUN),
        }
        self.on_readiness_changed(now);
        Ok(MoveStatus::Done)
    }

    fn background_job(&self) -> Option<Job> {
        self.seed.is_none().then_some(Job::DrawSeed)
    }

    fn on_job_done(&mut self, output: &JobOutput, now: Millis) {
        if let &JobOutput::Seed(seed) = output {
            self.seed = Some(seed);
            self.on_readiness_changed(now);
        }
    }

    fn deadline(&self) -> Option<Millis> {
        self.countdown.ends_ms().or(self.next_tick_ms)
    }

    fn reach_deadline(&mut self, now: Millis) {
        let (Some(due), Some(arena)) = (self.deadline(), &mut self.arena) else { return };
        let fallen = match std::mem::take(&mut self.countdown).ends_ms() {
            Some(_) => Vec::new(),
            None => arena.tick(),
        };
        let shown_ms = self.clock.map_or(0, |clock| clock.elapsed_ms(now));
        self.clock = Some(Clock { started_ms: now - shown_ms, stopped_ms: None });
        // After a stall, skip the missed ticks, since nobody could steer during them.
        self.next_tick_ms = Some((due + self.tick_ms()).max(now + self.tick_ms() / 2));
        self.settle(Outcome::Crashed, &fallen, now);
    }

    fn is_real_time(&self) -> bool {
        true
    }

    fn interrupt(&mut self, now: Millis) -> bool {
        self.deadline().map(|due| self.stop(now.min(due))).is_some()
    }

    fn awaited(&self) -> Vec<PlayerId> {
        let is_out = |player| {
            self.result.is_none()
                && self.arena.iter().any(|arena| arena.alive().all(|it| it.player != player))
        };
        let unready = if self.phase() == Phase::Playing { Vec::new() } else { self.rounds.seats.awaited() };
        unready.into_iter().filter(|&player| !is_out(player)).collect()
    }

    fn view(&self, viewer: Option<PlayerId>) -> View<'_> {
        let snakes = self.arena.iter().flat_map(|arena| &arena.snakes);
        let own = snakes.clone().find(|snake| Some(snake.player) == viewer && snake.is_alive);
        let details = State {
            tick_ms: self.tick_ms(),
            heading: own.map(|snake| snake.heading),
            turns: own.map(|snake| snake.turns.clone()).unwrap_or_default(),
            crashed: snakes.clone().filter(|snake| !snake.is_alive).map(|snake| snake.player).collect(),
        };
        let scores = self
            .rounds
            .seats
            .players()
            .map(|player| (player, 0))
            .chain(snakes.map(|snake| (snake.player, snake.eaten)));
        let role = viewer.map_or(Role::Watcher, |_| Role::Player);
        let state = GameState {
            starts_ms: self.countdown.ends_ms(),
            clock: self.clock,
            scores: Some(scores.collect()),
            result: self.result.clone(),
            ..GameState::new(Details::Snake(details), self.phase(), self.rounds.number, role)
        };
        View { state, boards: vec![(FIELD, self.arena.as_ref().map_or(&self.blank, |arena| &arena.board))] }
    }

    fn replay_sources(&self) -> Vec<ReplaySource<'_>> {
        self.arena.iter().map(|arena| ReplaySource::open(None, &arena.board)).collect()
    }

    /// A solo round is hardly ever won, so it gets no category and does not count towards a win rate.
    fn report(&self) -> Option<RoundReport> {
        let snakes = &self.clock.and(self.arena.as_ref())?.snakes;
        let performances = snakes
            .iter()
            .map(|snake| Performance::plain(snake.player, format!("ate {}", snake.eaten)))
            .collect();
        Some(RoundReport {
            category: (snakes.len() > 1).then(|| KIND.into()),
            daily: None,
            puzzle: None,
            performances,
        })
    }
}
