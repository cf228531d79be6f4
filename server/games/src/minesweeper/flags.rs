//! Two players take turns to look for mines. Whoever finds one scores, and goes again.

use sapper_protocol::minesweeper::cell::FOUND;
use sapper_protocol::minesweeper::{BOMB_REACH, FIELD, LAYOUT};
use sapper_protocol::{
    Action, Clock, Details, GameState, Millis, Outcome, Phase, PlayerId, Pos, Refusal, Role, count,
};
use serde::{Deserialize, Serialize};

use super::ModeConfig;
use super::field::Field;
use super::task::Task;
use crate::minefield::DealtBoard;
use crate::refusals::{NOT_BEGUN, locate, not_allowed};
use crate::turns::Turns;
use crate::{
    GameInfo, Job, JobOutput, MoveStatus, Performance, ReplaySource, RoundReport, Rules, Seat, View,
};

/// Minesweeper in which players score by finding mines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flags {
    config: ModeConfig,
    turns: Turns,
    /// Dealt while the players get ready. A given board is used for one round only, since all have then seen
    /// it.
    #[serde(rename = "track")]
    dealt: Option<DealtBoard>,
    field: Field,
    hunt: FlagsRound,
}

/// The progress of one round. The arrays are indexed by seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct FlagsRound {
    found: [u32; 2],
    has_bombed: [bool; 2],
    last_move: Option<Pos>,
}

impl Flags {
    pub(crate) fn new(mut config: ModeConfig, round: u32) -> Self {
        let field = Field::new(config.size);
        let dealt = config.take_given_board();
        Self { config, turns: Turns::new(round), dealt, field, hunt: FlagsRound::default() }
    }

    /// Resets for an agreed rematch, starts play once both are ready, and reveals the mines when the round
    /// ends.
    fn settle(&mut self, now: Millis) {
        if self.turns.advance_if_agreed() {
            self.config.given = None;
            self.dealt = None;
            self.field = Field::new(self.config.size);
            self.hunt = FlagsRound::default();
        }
        let Some(DealtBoard { layout, start, .. }) = &self.dealt else { return };
        if self.turns.begin_if_ready(now) {
            let start = start.and_then(|start| self.config.size.cell(start));
            self.field.open(Vec::from_iter(start), layout, self.config.rules.cascade);
        } else if self.turns.result().is_some() {
            self.field.show_loss(layout);
        }
    }

    fn play(&mut self, player: PlayerId, action: &Action, now: Millis) -> Result<(), Refusal> {
        let seat = self.turns.check_turn(player)?;
        let size = self.config.size;
        let hunt = &mut self.hunt;
        let Some(dealt) = &self.dealt else { return not_allowed(NOT_BEGUN) };
        let (target, reach) = match *action {
            Action::Open { x, y } => (Pos { x, y }, 0),
            Action::Bomb { .. } if hunt.has_bombed[seat] => return not_allowed("you have used your bomb"),
            Action::Bomb { .. } if hunt.found[seat] >= hunt.found[1 - seat] => {
                return not_allowed("the bomb is for whoever is behind");
            }
            Action::Bomb { x, y } => (Pos { x, y }, BOMB_REACH),
            _ => return not_allowed("in flags you open a cell, throw your bomb or resign"),
        };
        locate(size, target)?;
        let hit = size.square(target, reach).filter(|&cell| self.field.can_open(cell));
        let (mines, safe): (Vec<usize>, Vec<usize>) = hit.partition(|&cell| dealt.layout.is_mine(cell));
        if mines.is_empty() && safe.is_empty() {
            return Ok(());
        }
        self.field.open(safe, &dealt.layout, self.config.rules.cascade);
        mines.iter().for_each(|&mine| self.field.claim(mine, FOUND[seat]));
        hunt.found[seat] += mines.len() as u32;
        hunt.has_bombed[seat] = hunt.has_bombed[seat] || reach > 0;
        hunt.last_move = Some(target);

        let total = self.config.mines as u32;
        if mines.is_empty() {
            self.turns.pass();
        } else if hunt.found[seat] * 2 > total {
            self.turns.end(Outcome::Majority, Some(player), now);
        } else if hunt.found.iter().sum::<u32>() == total {
            self.turns.end(Outcome::Draw, None, now);
        }
        Ok(())
    }
}

impl Rules for Flags {
    fn info(&self) -> GameInfo {
        self.config.info()
    }

    fn has_free_seat(&self) -> bool {
        self.turns.rounds.seats.has_room()
    }

    fn sit(&mut self, player: PlayerId) {
        self.turns.rounds.seats.sit(player);
    }

    fn leave(&mut self, player: PlayerId, now: Millis) {
        self.turns.leave(player, now);
        self.settle(now);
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
            _ if self.turns.rounds.vote(player, phase, action) => {}
            (Phase::Playing, Action::Resign) => self.turns.resign(player, now),
            _ => self.play(player, action, now)?,
        }
        self.settle(now);
        Ok(MoveStatus::Done)
    }

    fn background_job(&self) -> Option<Job> {
        self.dealt.is_none().then(|| Job::from(Task::Scatter(self.config.size, self.config.mines)))
    }

    fn on_job_done(&mut self, output: &JobOutput, now: Millis) {
        if let JobOutput::Dealt(dealt) = output {
            self.dealt = Some(dealt.clone());
            self.settle(now);
        }
    }

    fn awaited(&self) -> Vec<PlayerId> {
        self.turns.awaited()
    }

    fn shares_cursor(&self, player: PlayerId, pos: Pos) -> bool {
        self.turns.turn() == Some(player) && self.config.size.cell(pos).is_some()
    }

    fn view(&self, viewer: Option<PlayerId>) -> View<'_> {
        let mut details = self.config.state();
        let FlagsRound { found, has_bombed, last_move } = self.hunt;
        let players =
            self.turns.players().map_or_else(|| self.turns.rounds.seats.players().collect(), Vec::from);
        details.given = self.dealt.as_ref().is_some_and(|dealt| dealt.is_given);
        details.mines_left -= i64::from(found[0] + found[1]);
        let armed =
            self.turns.players().into_iter().flatten().zip(has_bombed).filter(|(_, has_bombed)| !has_bombed);
        details.bombs = armed.map(|(player, _)| player).collect();
        details.last_move = last_move;
        let shown = self.dealt.iter().filter(|_| self.phase() == Phase::Over);
        let boards = [(FIELD, self.field.board())]
            .into_iter()
            .chain(shown.map(|dealt| (LAYOUT, dealt.layout.board())));
        let state = self.turns.state(Details::Minesweeper(details.into()), Phase::Waiting, viewer);
        let scores = Some(players.into_iter().zip(found).collect());
        View { state: GameState { scores, ..state }, boards: boards.collect() }
    }

    fn replay_sources(&self) -> Vec<ReplaySource<'_>> {
        let hidden = self.dealt.as_ref().map(|dealt| dealt.layout.board());
        vec![ReplaySource { owner: None, shown: self.field.board(), hidden, first_is_safe: false }]
    }

    fn report(&self) -> Option<RoundReport> {
        let players = self.turns.players()?;
        let found = self.hunt.found;
        let performance = |seat: usize| {
            Performance::plain(players[seat], format!("found {}", count(found[seat] as usize, "mine")))
        };
        Some(self.config.report(self.dealt.as_ref()?.is_given, vec![performance(0), performance(1)]))
    }
}
