//! What all two-player, turn-based games share: the seats, the turn, the clock and the result.

use sapper_protocol::{
    Clock, Details, GameState, Millis, Outcome, Phase, PlayerId, Refusal, Role, RoundResult,
};
use serde::{Deserialize, Serialize};

use crate::refusals::{IS_OVER, NOT_BEGUN, not_allowed};
use crate::rounds::Rounds;

/// The round cycle and turn order of a game for two players who alternate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Turns {
    #[serde(flatten)]
    pub(crate) rounds: Rounds,
    /// The seat that moves first. It alternates between rounds.
    opener: usize,
    play: Option<Play>,
}

/// A round that has begun: its players, turn, clock and result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Play {
    /// Indexed by seat. A player who leaves stays here until the next round.
    players: [PlayerId; 2],
    turn: usize,
    clock: Clock,
    result: Option<RoundResult>,
}

impl Turns {
    pub(crate) fn new(round: u32) -> Self {
        Self { rounds: Rounds::new(2, round), opener: 0, play: None }
    }

    /// `before` is the game's phase until play begins.
    pub(crate) fn phase(&self, before: Phase) -> Phase {
        match &self.play {
            None => before,
            Some(Play { result: None, .. }) => Phase::Playing,
            Some(_) => Phase::Over,
        }
    }

    pub(crate) fn clock(&self) -> Option<Clock> {
        self.play.as_ref().map(|play| play.clock)
    }

    /// The players by seat, once play has begun.
    pub(crate) fn players(&self) -> Option<[PlayerId; 2]> {
        self.play.as_ref().map(|play| play.players)
    }

    pub(crate) fn result(&self) -> Option<&RoundResult> {
        self.play.as_ref()?.result.as_ref()
    }

    pub(crate) fn turn(&self) -> Option<PlayerId> {
        self.play.as_ref().filter(|play| play.result.is_none()).map(|play| play.players[play.turn])
    }

    pub(crate) fn awaited(&self) -> Vec<PlayerId> {
        self.turn().map_or_else(|| self.rounds.seats.awaited(), |player| vec![player])
    }

    /// Returns the seat of `player`, or refuses if it is not their turn.
    pub(crate) fn check_turn(&self, player: PlayerId) -> Result<usize, Refusal> {
        match &self.play {
            None => not_allowed(NOT_BEGUN),
            Some(Play { result: Some(_), .. }) => not_allowed(IS_OVER),
            Some(play) if play.players[play.turn] != player => not_allowed("it is not your turn"),
            Some(play) => Ok(play.turn),
        }
    }

    pub(crate) fn pass(&mut self) {
        if let Some(play) = &mut self.play {
            play.turn = 1 - play.turn;
        }
    }

    /// Starts play if both players are ready, and returns whether it did.
    pub(crate) fn begin_if_ready(&mut self, now: Millis) -> bool {
        let players = <[PlayerId; 2]>::try_from(self.rounds.seats.players().collect::<Vec<_>>());
        let (Ok(players), None, true) = (players, &self.play, self.rounds.seats.are_ready(2)) else {
            return false;
        };
        let clock = Clock { started_ms: now, stopped_ms: None };
        self.play = Some(Play { players, turn: self.opener, clock, result: None });
        self.rounds.seats.clear_ready();
        true
    }

    /// Moves on to the next round if all want a rematch, and returns whether it did.
    pub(crate) fn advance_if_agreed(&mut self) -> bool {
        let is_agreed = self.rounds.advance_if_agreed(self.phase(Phase::Waiting));
        if is_agreed {
            self.opener = 1 - self.opener;
            self.play = None;
        }
        is_agreed
    }

    pub(crate) fn end(&mut self, outcome: Outcome, winner: Option<PlayerId>, now: Millis) {
        if let Some(play) = self.play.as_mut().filter(|play| play.result.is_none()) {
            play.clock.stopped_ms = Some(now);
            self.rounds.seats.count_wins(winner.as_slice());
            play.result = Some(RoundResult { outcome, winners: Vec::from_iter(winner), salt: None });
        }
    }

    /// Frees the seat, and resigns for the player during play.
    pub(crate) fn leave(&mut self, player: PlayerId, now: Millis) {
        self.resign(player, now);
        self.rounds.seats.leave(player);
    }

    /// Gives the other player the win. Does nothing unless a round is being played.
    pub(crate) fn resign(&mut self, player: PlayerId, now: Millis) {
        let other = self.rounds.seats.players().find(|&other| other != player);
        self.end(Outcome::Resigned, other, now);
    }

    /// Builds the [`GameState`]. Its scores are the rounds won.
    pub(crate) fn state(&self, details: Details, before: Phase, viewer: Option<PlayerId>) -> GameState {
        GameState {
            turn: self.turn(),
            clock: self.clock(),
            scores: Some(self.rounds.seats.wins()),
            result: self.result().cloned(),
            ..GameState::new(
                details,
                self.phase(before),
                self.rounds.number,
                viewer.map_or(Role::Watcher, |_| Role::Player),
            )
        }
    }
}
