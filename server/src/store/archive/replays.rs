//! Finding replays, and deleting some when they take too much space.

use sapper_protocol::{Millis, RoomCode};

use super::Archive;
use crate::origin::Origin;
use crate::store::StoreError;
use crate::store::sql::statement;

/// Bounds how long one deletion blocks the writes of moves.
const TRIMMED_AT_ONCE: u32 = 2000;
const ORIGINS_TRIMMED_AT_ONCE: u32 = 50;

/// The ways to name a replay.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReplayId {
    /// By the key in its summary.
    Key(String),
    /// By its room and round number. Without a number, the room's last round.
    Round(RoomCode, Option<u32>),
}

/// A replay as it is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredReplay {
    /// The key in its summary.
    pub key: String,
    /// The puzzle that it is an attempt at. The puzzle then decides who may see it.
    pub puzzle: Option<RoomCode>,
    /// Where it was played.
    pub room: RoomCode,
    /// As in [`ArchivedRound`](super::ArchivedRound).
    pub opens_ms: Millis,
}

impl Archive<'_> {
    /// Finds a replay. Returns `None` if the round is unknown or its replay has been deleted.
    pub async fn replay(self, id: ReplayId) -> Result<Option<StoredReplay>, StoreError> {
        const SELECT: &str = "SELECT key, puzzle, room, opens_ms FROM rounds JOIN replays ON replays.id = replay AND octet_length(body) > 0";
        const LAST: &str = "SELECT max(number) FROM rounds WHERE room = $1";
        let query = match id {
            ReplayId::Key(key) => statement!(format!("{SELECT} WHERE key = $1"), key),
            ReplayId::Round(room, number) => {
                statement!(
                    format!("{SELECT} WHERE room = $1 AND number = coalesce($2, ({LAST}))"),
                    room,
                    number
                )
            }
        };
        let row = self.0.query(query).await?.first()?;
        Ok(row.map(|(key, puzzle, room, opens_ms)| StoredReplay { key, puzzle, room, opens_ms }))
    }

    /// The JSON of the replay with that key.
    pub async fn replay_body(self, key: &str) -> Result<Option<String>, StoreError> {
        let sql = "SELECT body FROM rounds JOIN replays ON replays.id = replay WHERE key = $1";
        Ok(self.0.query(statement!(sql, key)).await?.first()?.map(|(body,)| body))
    }

    /// Deletes some replays if their total size exceeds `bytes`, and returns how many. It takes the oldest
    /// of the heaviest player at the heaviest address, so that one user cannot push out the replays of others.
    pub async fn trim_replays(self, bytes: u64) -> Result<usize, StoreError> {
        let mut trimmed = 0;
        for _ in 0..ORIGINS_TRIMMED_AT_ONCE {
            let sql = format!(
                "SELECT origin % {}, CAST(sum(bytes) AS bigint), (SELECT CAST(sum(bytes) AS bigint) FROM replay_usage)
                FROM replay_usage GROUP BY 1 ORDER BY 2 DESC LIMIT 2",
                Origin::RANGE
            );
            let heaviest: Vec<(i64, u64, u64)> = self.0.query(statement!(sql)).await?.all()?;
            let Some(&(address, own, total)) = heaviest.first().filter(|it| it.2 > bytes) else { break };
            let excess = lead(own, heaviest.get(1).map(|next| next.1)).min(total - bytes);
            match self.trim_address(address, excess).await? {
                0 => break,
                count => trimmed += count,
            }
        }
        Ok(trimmed)
    }

    async fn trim_address(self, address: i64, bytes: u64) -> Result<usize, StoreError> {
        let sql = format!(
            "SELECT origin, bytes FROM replay_usage WHERE origin % {} = $1 ORDER BY bytes DESC LIMIT 2",
            Origin::RANGE
        );
        let players: Vec<(i64, u64)> = self.0.query(statement!(sql, address)).await?.all()?;
        // The heaviest player may have only the newest replay, which stays. Then it is the next one's turn.
        for (rank, &(origin, own)) in players.iter().enumerate() {
            let excess = lead(own, players.get(rank + 1).map(|next| next.1)).min(bytes);
            if let count @ 1.. = self.trim_origin(origin, excess).await? {
                return Ok(count);
            }
        }
        Ok(0)
    }

    async fn trim_origin(self, origin: i64, bytes: u64) -> Result<usize, StoreError> {
        // The newest replay is never deleted, since the next id is computed from its id.
        let sql = "SELECT replay, bytes FROM replay_sizes WHERE origin = $1 AND replay < (SELECT max(id) FROM replays) ORDER BY replay LIMIT $2";
        let oldest: Vec<(i64, u64)> = self.0.query(statement!(sql, origin, TRIMMED_AT_ONCE)).await?.all()?;
        let mut freed = 0;
        let doomed: Vec<_> = oldest
            .into_iter()
            .take_while(|&(_, size)| {
                freed += size;
                freed - size < bytes
            })
            .collect();
        let Some(&(last, _)) = doomed.last() else { return Ok(0) };
        const DOOMED: &str = "FROM replay_sizes WHERE origin = $1 AND replay <= $2";
        let statements = vec![
            // This locks the row, so that two nodes cannot both subtract the same replays.
            statement!("UPDATE replay_usage SET bytes = bytes WHERE origin = $1", origin),
            statement!(
                format!(
                    "UPDATE replay_usage SET bytes = bytes - (SELECT coalesce(sum(bytes), 0) {DOOMED}) WHERE origin = $1"
                ),
                origin,
                last
            ),
            statement!(format!("DELETE FROM replays WHERE id IN (SELECT replay {DOOMED})"), origin, last),
            statement!(format!("DELETE {DOOMED}"), origin, last),
            statement!("DELETE FROM replay_usage WHERE origin = $1 AND bytes = 0", origin),
        ];
        self.0.transact(statements).await.map(|_| doomed.len())
    }
}

/// How many bytes to take from the heaviest user. Going a tenth below the next one spares two equally heavy
/// users from taking turns replay by replay.
fn lead(own: u64, next: Option<u64>) -> u64 {
    own - next.map_or(0, |next| next - next / 10)
}
