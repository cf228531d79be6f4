//! Finding replays, and deleting the oldest.

use sapper_protocol::{Millis, RoomCode};

use super::Archive;
use crate::store::StoreError;
use crate::store::sql::{SKIP_LOCKED, statement};

/// Bounds how long one deletion blocks the writes of moves.
const TRIMMED_AT_ONCE: u32 = 2000;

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
    /// Its JSON.
    pub body: String,
}

impl Archive<'_> {
    /// Finds a replay. Returns `None` if the round is unknown or its replay has been deleted.
    pub async fn replay(self, id: ReplayId) -> Result<Option<StoredReplay>, StoreError> {
        const SELECT: &str =
            "SELECT key, puzzle, room, opens_ms, body FROM rounds JOIN replays ON replays.id = replay";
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
        Ok(row.map(|(key, puzzle, room, opens_ms, body)| StoredReplay { key, puzzle, room, opens_ms, body }))
    }

    /// Deletes a batch of the oldest replays if their total size exceeds `bytes`, and returns how many.
    pub async fn trim_replays(self, bytes: u64) -> Result<usize, StoreError> {
        let sql = format!(
            "DELETE FROM replays WHERE id IN (
                SELECT id FROM replays WHERE id <= (SELECT max(id) FROM replays) - $1 ORDER BY id LIMIT $2{SKIP_LOCKED})
            RETURNING id"
        );
        // The newest replay is never deleted, since the next id is computed from its id.
        Ok(self.0.transact(vec![statement!(sql, bytes.max(1), TRIMMED_AT_ONCE)]).await?.0.len())
    }
}
