//! Two players take turns to look for mines. Whoever finds one scores, and goes again.

use sapper_protocol::minesweeper::cell::FOUND;
use sapper_protocol::minesweeper::{BOMB_REACH, FIELD, LAYOUT};
use sapper_protocol::{
    Action, Clock, GameState, Millis, Outcome, Phase, PlayerId, Pos, Refusal, Role, RoundResult, count,
};
use serde::{Deserialize, Serialize};

use super::field::Field;
use super::{Config, IS_OVER, NOT_BEGUN, Task, Track, game_state, locate, not_allowed};
use crate::seats::Seats;
use crate::{About, Exhibit, Feat, Job, Progress, Report, Rules, Seat, Supply, View};

/// Minesweeper in which mines are wanted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flags {
    config: Config,
    round: u32,
    seats: Seats,
    /// The seat that moves first. It alternates.
    opener: usize,
    /// Dealt while the players gather. A given one serves for one round, after which all have seen it.
    track: Option<Track>,
    field: Field,
    hunt: Option<Hunt>,
}

/// A round from its first turn on. Its arrays go by seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Hunt {
    players: [PlayerId; 2],
    found: [u32; 2],
    has_bomb: [bool; 2],
    turn: usize,
    last_move: Option<Pos>,
    clock: Clock,
    result: Option<RoundResult>,
}

impl Flags {
    pub(crate) fn new(mut config: Config, round: u32) -> Self {
        let (seats, field) = (Seats::new(config.mode.seats()), Field::new(config.size));
        let track = config.take_track();
        Self { config, round, seats, opener: 0, track, field, hunt: None }
    }

    /// Does whatever follows from who is ready.
    fn gather(&mut self, now: Millis) {
        match (self.phase(), &self.track, &self.seats.players().collect::<Vec<_>>()[..]) {
            (Phase::Over, ..) if self.seats.are_ready(1) => {
                (self.round, self.opener) = (self.round.saturating_add(1), 1 - self.opener);
                (self.track, self.field, self.hunt) = (None, Field::new(self.config.size), None);
            }
            (Phase::Waiting, Some(track), &[first, second]) if self.seats.are_ready(2) => {
                let start = track.start.and_then(|start| self.config.size.cell(start));
                self.field.open(Vec::from_iter(start), &track.layout, self.config.rules.cascade);
                self.hunt = Some(Hunt {
                    players: [first, second],
                    found: [0; 2],
                    has_bomb: [true; 2],
                    turn: self.opener,
                    last_move: None,
                    clock: Clock { started_ms: now, stopped_ms: None },
                    result: None,
                });
            }
            _ => return,
        }
        self.seats.clear_ready();
    }

    fn play(&mut self, player: PlayerId, action: &Action, now: Millis) -> Result<(), Refusal> {
        let (Some(hunt), Some(track)) = (&mut self.hunt, &self.track) else { return not_allowed(NOT_BEGUN) };
        let (size, seat) = (self.config.size, hunt.turn);
        let (target, reach) = match *action {
            Action::Open { .. } | Action::Bomb { .. } if hunt.players[seat] != player => {
                return not_allowed("it is not your turn");
            }
            Action::Open { x, y } => (Pos { x, y }, 0),
            Action::Bomb { .. } if !hunt.has_bomb[seat] => return not_allowed("you have used your bomb"),
            Action::Bomb { .. } if hunt.found[seat] >= hunt.found[1 - seat] => {
                return not_allowed("the bomb is for whoever is behind");
            }
            Action::Bomb { x, y } => (Pos { x, y }, BOMB_REACH),
            _ => return not_allowed("in flags you open a cell, throw your bomb or resign"),
        };
        locate(size, target)?;
        let hit = size.square(target, reach).filter(|&cell| self.field.can_open(cell));
        let (mines, safe): (Vec<usize>, Vec<usize>) = hit.partition(|&cell| track.layout.is_mine(cell));
        if mines.is_empty() && safe.is_empty() {
            return Ok(());
        }
        self.field.open(safe, &track.layout, self.config.rules.cascade);
        mines.iter().for_each(|&mine| self.field.claim(mine, FOUND[seat]));
        hunt.found[seat] += mines.len() as u32;
        hunt.has_bomb[seat] &= reach == 0;
        (hunt.turn, hunt.last_move) = (if mines.is_empty() { 1 - seat } else { seat }, Some(target));

        let total = self.config.mines as u32;
        if hunt.found[seat] * 2 > total {
            self.end(Outcome::Majority, Some(player), now);
        } else if hunt.found.iter().sum::<u32>() == total {
            self.end(Outcome::Draw, None, now);
        }
        Ok(())
    }

    fn resign(&mut self, player: PlayerId, now: Millis) {
        let other = self.seats.players().find(|&other| other != player);
        self.end(Outcome::Resigned, other, now);
    }

    fn end(&mut self, outcome: Outcome, winner: Option<PlayerId>, now: Millis) {
        if let (Some(hunt), Some(track)) = (&mut self.hunt, &self.track) {
            hunt.result = Some(RoundResult { outcome, winners: Vec::from_iter(winner), salt: None });
            hunt.clock.stopped_ms = Some(now);
            self.field.show_loss(&track.layout);
        }
    }

    fn turn(&self) -> Option<PlayerId> {
        self.hunt.as_ref().filter(|hunt| hunt.result.is_none()).map(|hunt| hunt.players[hunt.turn])
    }
}

impl Rules for Flags {
    fn about(&self) -> About {
        self.config.about()
    }

    fn has_free_seat(&self) -> bool {
        self.seats.has_room()
    }

    fn sit(&mut self, player: PlayerId) {
        self.seats.sit(player);
    }

    fn leave(&mut self, player: PlayerId, now: Millis) {
        if self.phase() == Phase::Playing {
            self.resign(player, now);
        }
        self.seats.leave(player);
        self.gather(now);
    }

    fn seat(&self, player: PlayerId) -> Seat {
        self.seats.seat(player, Role::Player, self.phase())
    }

    fn round(&self) -> u32 {
        self.round
    }

    fn phase(&self) -> Phase {
        match &self.hunt {
            None => Phase::Waiting,
            Some(Hunt { result: None, .. }) => Phase::Playing,
            Some(_) => Phase::Over,
        }
    }

    fn clock(&self) -> Option<Clock> {
        self.hunt.as_ref().map(|hunt| hunt.clock)
    }

    fn act(
        &mut self,
        player: PlayerId,
        action: &Action,
        _: Option<&Supply>,
        now: Millis,
    ) -> Result<Progress, Refusal> {
        match (self.phase(), action) {
            (Phase::Waiting, Action::Ready) | (Phase::Over, Action::Again) => {
                self.seats.set_ready(player);
                self.gather(now);
            }
            (Phase::Over, _) => return not_allowed(IS_OVER),
            (Phase::Playing, Action::Resign) => self.resign(player, now),
            _ => self.play(player, action, now)?,
        }
        Ok(Progress::Done)
    }

    fn wanted(&self) -> Option<Job> {
        self.track.is_none().then_some(Job(Task::Scatter(self.config.size, self.config.mines)))
    }

    fn provide(&mut self, supply: &Supply, now: Millis) {
        if let Supply::Track(track) = supply {
            self.track = Some(track.clone());
            self.gather(now);
        }
    }

    fn awaited(&self) -> Vec<PlayerId> {
        self.turn().map_or_else(|| self.seats.awaited(), |player| vec![player])
    }

    fn shares_cursor(&self, player: PlayerId, pos: Pos) -> bool {
        self.turn() == Some(player) && self.config.size.cell(pos).is_some()
    }

    fn view(&self, viewer: Option<PlayerId>) -> View<'_> {
        let mut details = self.config.state();
        details.given = self.track.as_ref().is_some_and(|track| track.is_given);
        let mut scores = self.seats.players().map(|player| (player, 0)).collect();
        if let Some(Hunt { players, found, has_bomb, last_move, .. }) = self.hunt {
            scores = players.into_iter().zip(found).collect();
            details.mines_left -= i64::from(found[0] + found[1]);
            details.bombs =
                players.into_iter().zip(has_bomb).filter_map(|(it, has)| has.then_some(it)).collect();
            details.last_move = last_move;
        }
        let result = self.hunt.as_ref().and_then(|hunt| hunt.result.clone());
        let mut boards = vec![(FIELD, self.field.board())];
        boards.extend(
            self.track.iter().filter(|_| result.is_some()).map(|track| (LAYOUT, track.layout.board())),
        );
        let state = game_state(self, details, viewer.map_or(Role::Watcher, |_| Role::Player));
        View { state: GameState { turn: self.turn(), scores: Some(scores), result, ..state }, boards }
    }

    fn exhibits(&self) -> Vec<Exhibit<'_>> {
        let hidden = self.track.as_ref().map(|track| track.layout.board());
        vec![Exhibit { owner: None, shown: self.field.board(), hidden, first_is_safe: false }]
    }

    fn report(&self) -> Option<Report> {
        let Hunt { players, found, .. } = *self.hunt.as_ref()?;
        let feat = |seat: usize| {
            Feat::plain(players[seat], format!("found {}", count(found[seat] as usize, "mine")))
        };
        Some(self.config.report(self.track.as_ref()?.is_given, vec![feat(0), feat(1)]))
    }
}
