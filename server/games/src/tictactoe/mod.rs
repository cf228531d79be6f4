//! Tic-tac-toe on up to 15×15 cells, with a chosen length (`run`) for the winning line.

mod bot;

pub(crate) use bot::decide;
use sapper_protocol::tictactoe::cell::{EMPTY, MARKS};
use sapper_protocol::tictactoe::{GRID, KIND, Settings, State, title};
use sapper_protocol::{
    Action, Board, Clock, Details, ErrorCode, Millis, Outcome, Phase, PlayerId, Pos, Refusal, Role, Size,
};
use serde::{Deserialize, Serialize};

use crate::refusals::{locate, not_allowed};
use crate::turns::Turns;
use crate::{GameInfo, JobOutput, MoveStatus, Performance, ReplaySource, RoundReport, Rules, Seat, View};

const SIZES: std::ops::RangeInclusive<usize> = 3..=15;

/// Across, down, and the two diagonals.
const AXES: [(i64, i64); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

/// Two players take cells in turn, until one has a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tictactoe {
    turns: Turns,
    grid: Board,
    state: State,
}

impl Tictactoe {
    pub(crate) fn new(settings: &Settings, round: u32) -> Result<Self, Refusal> {
        let size = settings.size.unwrap_or(3);
        let run = settings.run.unwrap_or(size.min(4));
        if !SIZES.contains(&size) || !(3..=size).contains(&run) {
            return Err(
                ErrorCode::BadSettings.because("the size is from 3 to 15, and the run from 3 to the size")
            );
        }
        let state = State { run, last_move: None, line: Vec::new() };
        Ok(Self { turns: Turns::new(round), grid: Board::filled(Size::new(size, size), EMPTY), state })
    }

    fn place(&mut self, player: PlayerId, pos: Pos, now: Millis) -> Result<(), Refusal> {
        let seat = self.turns.check_turn(player)?;
        let at = locate(self.grid.size(), pos)?;
        if self.grid[at] != EMPTY {
            return not_allowed(&format!("{pos} is taken"));
        }
        self.grid[at] = MARKS[seat];
        self.state.last_move = Some(pos);
        self.state.line = self.line_through(pos).unwrap_or_default();
        if !self.state.line.is_empty() {
            self.turns.end(Outcome::Line, Some(player), now);
        } else if !self.grid.cells().contains(&EMPTY) {
            self.turns.end(Outcome::Draw, None, now);
        }
        self.turns.pass();
        Ok(())
    }

    fn line_through(&self, pos: Pos) -> Option<Vec<Pos>> {
        AXES.into_iter().find_map(|(right, down)| {
            let along = |way: i64| {
                (1..).map(move |step| Pos::new(pos.x + way * step * right, pos.y + way * step * down))
            };
            let alike = |way| along(way).take_while(|&other| self.grid.get(other) == self.grid.get(pos));
            let mut line: Vec<Pos> = alike(-1).chain([pos]).chain(alike(1)).collect();
            line.sort_unstable();
            (line.len() >= self.state.run).then_some(line)
        })
    }

    /// Resets the grid if a rematch is agreed, and starts play once both are ready.
    fn on_readiness_changed(&mut self, now: Millis) {
        if self.turns.advance_if_agreed() {
            self.grid = Board::filled(self.grid.size(), EMPTY);
            self.state.last_move = None;
            self.state.line = Vec::new();
        }
        self.turns.begin_if_ready(now);
    }
}

impl Rules for Tictactoe {
    fn info(&self) -> GameInfo {
        GameInfo::contest(KIND, title(self.grid.size().width, self.state.run))
    }

    fn has_free_seat(&self) -> bool {
        self.turns.rounds.seats.has_room()
    }

    fn sit(&mut self, player: PlayerId) {
        self.turns.rounds.seats.sit(player);
    }

    fn leave(&mut self, player: PlayerId, now: Millis) {
        self.turns.leave(player, now);
        self.on_readiness_changed(now);
    }

    fn seat(&self, player: PlayerId) -> Seat {
        self.turns.rounds.seats.seat(player, Role::Player, self.phase())
    }

    fn round(&self) -> u32 {
        self.turns.rounds.number
    }

    fn phase(&self) -> Phase {
        self.turns.phase(Phase::Waiting)
    }

    fn clock(&self) -> Option<Clock> {
        self.turns.clock()
    }

    fn act(
        &mut self,
        player: PlayerId,
        action: &Action,
        _: Option<&JobOutput>,
        now: Millis,
    ) -> Result<MoveStatus, Refusal> {
        let phase = self.phase();
        match (phase, action) {
            _ if self.turns.rounds.vote(player, phase, action) => self.on_readiness_changed(now),
            (Phase::Playing, Action::Resign) => self.turns.resign(player, now),
            (_, &Action::Place { x, y }) => self.place(player, Pos { x, y }, now)?,
            _ => return self.turns.check_turn(player).and(not_allowed("take a cell, or resign")),
        }
        Ok(MoveStatus::Done)
    }

    fn awaited(&self) -> Vec<PlayerId> {
        self.turns.awaited()
    }

    fn view(&self, viewer: Option<PlayerId>) -> View<'_> {
        let state = self.turns.state(Details::Tictactoe(self.state.clone()), Phase::Waiting, viewer);
        View { state, boards: vec![(GRID, &self.grid)] }
    }

    fn replay_sources(&self) -> Vec<ReplaySource<'_>> {
        vec![ReplaySource::open(None, &self.grid)]
    }

    fn report(&self) -> Option<RoundReport> {
        let result = self.turns.result()?;
        let performance = |player| match (result.outcome, result.winners.contains(&player)) {
            (Outcome::Draw, _) => Performance::plain(player, "drew"),
            (_, true) => Performance::plain(player, "won"),
            _ => Performance::plain(player, "lost"),
        };
        let category = format!("{KIND} {}", self.grid.size());
        Some(RoundReport {
            category: Some(category),
            daily: None,
            puzzle: None,
            performances: self.turns.players()?.map(performance).into(),
        })
    }
}
