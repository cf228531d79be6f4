//! Finding replays.

use sapper_protocol::{Millis, RoomCode};

use super::Archive;
use crate::store::StoreError;
use crate::store::sql::statement;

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
}
