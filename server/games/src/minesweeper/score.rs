//! A duel's running score. It counts pairs of rounds, in which each player sweeps once.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use sapper_protocol::PlayerId;
use sapper_protocol::minesweeper::Sweep;
use serde::{Deserialize, Serialize};

/// The pairs of rounds that each player has won, and the sweeps of the current pair.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Score {
    pairs_won: BTreeMap<PlayerId, u32>,
    sweeps: Vec<Sweep>,
}

impl Score {
    pub(super) fn pairs_won(&self) -> &BTreeMap<PlayerId, u32> {
        &self.pairs_won
    }

    pub(super) fn sweeps(&self) -> &[Sweep] {
        &self.sweeps
    }

    /// Keeps the score if the players are the same, and resets it if one is new.
    pub(super) fn keep_for(&mut self, players: impl Iterator<Item = PlayerId> + Clone) {
        if !players.clone().all(|player| self.pairs_won.contains_key(&player)) {
            *self = Self { pairs_won: players.map(|player| (player, 0)).collect(), sweeps: Vec::new() };
        }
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
        _ => RankKey::Opened(sweep.cells),
    }
}
