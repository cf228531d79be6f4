//! The seats of a game whose players gather, say that they are ready, and play several rounds.

use std::collections::BTreeMap;

use sapper_protocol::{Millis, Phase, PlayerId, Role};
use serde::{Deserialize, Serialize};

use crate::Seat;

const COUNTDOWN_MS: Millis = 3000;

/// Who sits in which seat, with each player's readiness and wins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Seats {
    capacity: usize,
    /// Sorted by seat number.
    taken: Vec<OccupiedSeat>,
}

/// An occupied seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct OccupiedSeat {
    number: u8,
    player: PlayerId,
    /// Before a round: ready to start. After one: wants a rematch.
    is_ready: bool,
    wins: u32,
    /// Holds the seat without playing, and so is never waited for.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    sits_out: bool,
}

impl Seats {
    pub(crate) fn new(capacity: usize) -> Self {
        Self { capacity, taken: Vec::new() }
    }

    pub(crate) fn has_room(&self) -> bool {
        self.taken.len() < self.capacity
    }

    pub(crate) fn players(&self) -> impl ExactSizeIterator<Item = PlayerId> + Clone {
        self.taken.iter().map(|taken| taken.player)
    }

    /// Takes the lowest free number, so nobody's colour changes while they sit.
    pub(crate) fn sit(&mut self, player: PlayerId) {
        // A score between two belongs to those two.
        if self.capacity == 2 {
            self.clear_wins();
        }
        let at = self.taken.iter().zip(0..).take_while(|(taken, number)| taken.number == *number).count();
        self.taken
            .insert(at, OccupiedSeat { number: at as u8, player, is_ready: false, wins: 0, sits_out: false });
    }

    pub(crate) fn leave(&mut self, player: PlayerId) {
        self.taken.retain(|taken| taken.player != player);
    }

    pub(crate) fn seat(&self, player: PlayerId, role: Role, phase: Phase) -> Seat {
        let taken = self.taken.iter().find(|taken| taken.player == player);
        let ready = phase == Phase::Playing || taken.is_some_and(|taken| taken.is_ready || taken.sits_out);
        Seat { number: taken.map_or(0, |taken| taken.number), role, ready }
    }

    pub(crate) fn set_ready(&mut self, player: PlayerId) {
        self.taken.iter_mut().for_each(|taken| taken.is_ready |= taken.player == player);
    }

    pub(crate) fn clear_ready(&mut self) {
        self.taken.iter_mut().for_each(|taken| taken.is_ready = false);
    }

    /// Whether at least `least` players are seated, and all of them are ready.
    pub(crate) fn are_ready(&self, least: usize) -> bool {
        self.playing().count() >= least && self.playing().all(|taken| taken.is_ready)
    }

    /// The players who are not ready, once at least one player is.
    pub(crate) fn awaited(&self) -> Vec<PlayerId> {
        let is_anyone_ready = self.playing().any(|taken| taken.is_ready);
        self.playing().filter(|taken| is_anyone_ready && !taken.is_ready).map(|taken| taken.player).collect()
    }

    pub(crate) fn count_wins(&mut self, winners: &[PlayerId]) {
        self.taken.iter_mut().for_each(|taken| taken.wins += u32::from(winners.contains(&taken.player)));
    }

    pub(crate) fn add_points(&mut self, player: PlayerId, points: u32) {
        self.taken.iter_mut().filter(|taken| taken.player == player).for_each(|taken| taken.wins += points);
    }

    pub(crate) fn clear_wins(&mut self) {
        self.taken.iter_mut().for_each(|taken| taken.wins = 0);
    }

    pub(crate) fn sit_out(&mut self, player: PlayerId, sits_out: bool) {
        self.taken
            .iter_mut()
            .filter(|taken| taken.player == player)
            .for_each(|taken| taken.sits_out = sits_out);
    }

    pub(crate) fn sitting_out(&self) -> impl Iterator<Item = PlayerId> {
        self.taken.iter().filter(|taken| taken.sits_out).map(|taken| taken.player)
    }

    pub(crate) fn ready_players(&self) -> impl Iterator<Item = PlayerId> {
        self.playing().filter(|taken| taken.is_ready).map(|taken| taken.player)
    }

    fn playing(&self) -> impl Iterator<Item = &OccupiedSeat> {
        self.taken.iter().filter(|taken| !taken.sits_out)
    }

    pub(crate) fn wins(&self) -> BTreeMap<PlayerId, u32> {
        self.taken.iter().map(|taken| (taken.player, taken.wins)).collect()
    }
}

/// The countdown before play. While it runs, it holds the time at which play begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Countdown(Option<Millis>);

impl Countdown {
    /// Starts or continues the countdown if `is_due`, and cancels it otherwise.
    pub(crate) fn run_if(&mut self, is_due: bool, now: Millis) {
        self.0 = is_due.then(|| self.0.unwrap_or(now + COUNTDOWN_MS));
    }

    pub(crate) fn ends_ms(self) -> Option<Millis> {
        self.0
    }
}
