//! Bans, forced names and unranked players.

use sapper_protocol::PlayerId;
use serde::{Deserialize, Serialize};

use super::AdminStore;
use crate::store::StoreError;
use crate::store::sql::statement;

/// What an operator can decide about a player. A ban may be of a network too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Restriction {
    Ban,
    /// The player cannot choose their name.
    Name,
    Unrank,
    /// The player has said that it is a program, and so is not ranked either.
    Bot,
}

impl AdminStore<'_> {
    pub(crate) async fn restrict(
        self,
        kind: Restriction,
        target: &str,
        value: &str,
    ) -> Result<(), StoreError> {
        let sql = "INSERT INTO restrictions VALUES ($1, $2, $3) ON CONFLICT (kind, target) DO UPDATE SET value = $3";
        self.archive.0.transact(vec![statement!(sql, kind, target, value)]).await.map(drop)
    }

    /// Returns whether there was such a restriction.
    pub(crate) async fn lift(self, kind: Restriction, target: &str) -> Result<bool, StoreError> {
        let sql = "DELETE FROM restrictions WHERE kind = $1 AND target = $2 RETURNING target";
        Ok(!self.archive.0.transact(vec![statement!(sql, kind, target)]).await?.0.is_empty())
    }

    /// The target and the value of each restriction of that kind.
    pub(crate) async fn restrictions(self, kind: Restriction) -> Result<Vec<(String, String)>, StoreError> {
        let sql = "SELECT target, value FROM restrictions WHERE kind = $1 ORDER BY target";
        self.archive.0.query(statement!(sql, kind)).await?.all()
    }

    pub(crate) async fn restrictions_of(
        self,
        player: PlayerId,
    ) -> Result<Vec<(Restriction, String)>, StoreError> {
        let sql = "SELECT kind, value FROM restrictions WHERE kind IN ('ban', 'name', 'unrank', 'bot') AND target = $1";
        self.archive.0.query(statement!(sql, player)).await?.all()
    }
}
