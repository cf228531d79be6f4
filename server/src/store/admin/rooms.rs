//! Listing, searching and deleting stored rooms.

use std::collections::BTreeSet;

use sapper_protocol::{Listing, PlayerId, RoomCode};
use serde_json::Value;

use super::{AdminStore, ranges, scan};
use crate::store::StoreError;
use crate::store::sql::{JournalSql, Json, statement};

impl AdminStore<'_> {
    pub(crate) async fn all_rooms(self) -> Result<Vec<Listing>, StoreError> {
        let sql = "SELECT listing FROM cards WHERE room > $1 AND room <= $2 ORDER BY room";
        let rows = scan(self.rooms, ("cards", "room"), |after, last| statement!(sql, after, last)).await?;
        Ok(rows.into_iter().map(|(Json(listing),)| listing).collect())
    }

    pub(crate) async fn has_room(self, code: RoomCode) -> Result<bool, StoreError> {
        Ok(!self.rooms.query(statement!("SELECT id FROM rooms WHERE code = $1", code)).await?.0.is_empty())
    }

    /// The rooms whose journals hold `player` in any way: in a seat, in the chat or in a result.
    pub(crate) async fn rooms_mentioning(self, player: PlayerId) -> Result<BTreeSet<RoomCode>, StoreError> {
        Ok(self
            .search_journals("DISTINCT code", &player.to_string())
            .await?
            .into_iter()
            .map(|(code,)| code)
            .collect())
    }

    /// The journal entries that hold a chat line of `player`.
    pub(crate) async fn entries_with_chat(
        self,
        player: PlayerId,
    ) -> Result<Vec<(RoomCode, Value)>, StoreError> {
        let rows = self.search_journals("code, body", &format!(r#""from":"{player}""#)).await?;
        Ok(rows.into_iter().map(|(code, Json(entry))| (code, entry)).collect())
    }

    /// Its journal entries stay until [`AdminStore::purge_journals`].
    pub(crate) async fn delete_room(self, code: RoomCode) -> Result<(), StoreError> {
        self.rooms.transact(vec![statement!("DELETE FROM rooms WHERE code = $1", code)]).await.map(drop)
    }

    /// Deletes every entry that its room no longer needs.
    pub(crate) async fn purge_journals(self) -> Result<(), StoreError> {
        let JournalSql { key, is_live } = self.rooms.journal_sql();
        let sql = format!(
            "DELETE FROM journal WHERE {key} > $1 AND {key} <= $2 AND NOT EXISTS (SELECT 1 FROM rooms WHERE {is_live})"
        );
        for (after, last) in ranges(self.rooms, "journal", key).await? {
            self.rooms.transact(vec![statement!(&sql, after, last)]).await?;
        }
        Ok(())
    }

    async fn search_journals<T: serde::de::DeserializeOwned>(
        self,
        columns: &str,
        text: &str,
    ) -> Result<Vec<T>, StoreError> {
        let JournalSql { key, is_live } = self.rooms.journal_sql();
        let sql = format!(
            "SELECT {columns} FROM journal JOIN rooms ON {is_live} WHERE {key} > $1 AND {key} <= $2 AND body LIKE $3"
        );
        scan(self.rooms, ("journal", key), |after, last| statement!(&sql, after, last, format!("%{text}%")))
            .await
    }
}
