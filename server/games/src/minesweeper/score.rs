//! A duel's running score. It counts pairs of rounds, in which each player sweeps once.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use sapper_protocol::PlayerId;
use sapper_protocol::minesweeper::Sweep;
use serde::{Deserialize, Serialize};

use crate::Stake;

/// The pairs of rounds that each player has won, and the sweeps of the current pair.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Score {
    pairs_won: BTreeMap<PlayerId, u32>,
    sweeps: Vec<Sweep>,
}

impl Score {
    /// The score as `players` see it: it starts over if one of them is new.
    pub(super) fn of(&self, players: impl Iterator<Item = PlayerId> + Clone) -> BTreeMap<PlayerId, u32> {
        if self.knows(players.clone()) {
            self.pairs_won.clone()
        } else {
            players.map(|player| (player, 0)).collect()
        }
    }

    fn knows(&self, mut players: impl Iterator<Item = PlayerId>) -> bool {
        players.all(|player| self.pairs_won.contains_key(&player))
    }

    pub(super) fn stake(&self, player: PlayerId) -> Stake {
        if self.sweeps.len() == 2 { Stake::Point(self.pair_winner() == Some(player)) } else { Stake::Open }
    }

    pub(super) fn sweeps(&self) -> &[Sweep] {
        &self.sweeps
    }

    /// Keeps the score if the players are the same, and resets it if one is new.
    pub(super) fn keep_for(&mut self, players: impl Iterator<Item = PlayerId> + Clone) {
        if !self.knows(players.clone()) {
            *self = Self { pairs_won: players.map(|player| (player, 0)).collect(), sweeps: Vec::new() };
        }
    }

    pub(super) fn forget_players(&mut self) {
        self.pairs_won.clear();
    }

    pub(super) fn begin_round(&mut self) {
        if self.sweeps.len() == 2 {
            self.sweeps.clear();
        }
    }

    pub(super) fn record(&mut self, sweep: Sweep) {
        self.sweeps.push(sweep);
        if let Some(winner) = self.pair_winner() {
            *self.pairs_won.entry(winner).or_default() += 1;
        }
    }

    pub(super) fn pair_winner(&self) -> Option<PlayerId> {
        let [first, second] = self.sweeps.as_slice() else { return None };
        match rank_key(first).cmp(&rank_key(second)) {
            Ordering::Greater => Some(first.player),
            Ordering::Less => Some(second.player),
            Ordering::Equal => None,
        }
    }
}

/// Ranks a sweep, from worst to best. The layer's resignation beats a clear, or a layer could resign to spoil
/// a fast sweep.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum RankKey {
    Opened(usize),
    Cleared(Reverse<u64>),
    Conceded,
}

fn rank_key(sweep: &Sweep) -> RankKey {
    match sweep {
        Sweep { conceded: true, .. } => RankKey::Conceded,
        Sweep { cleared: true, .. } => RankKey::Cleared(Reverse(sweep.time_ms)),
        _ => RankKey::Opened(sweep.own_cells()),
    }
}
