//! The name that each player goes by now.

use std::collections::{BTreeMap, BTreeSet};

use sapper_protocol::PlayerId;

use super::Archive;
use crate::json;
use crate::store::StoreError;
use crate::store::sql::{FIRST_LIST, statement};

impl Archive<'_> {
    pub(crate) async fn set_name(self, player: PlayerId, name: &str) -> Result<(), StoreError> {
        let sql = "INSERT INTO players AS p (player, name) VALUES ($1, $2) ON CONFLICT (player) DO UPDATE SET name = $2 WHERE p.name <> $2";
        self.0.transact(vec![statement!(sql, player, name)]).await.map(drop)
    }

    /// Leaves out the players who have entered no room since release 1.0.
    pub(crate) async fn names(
        self,
        players: BTreeSet<PlayerId>,
    ) -> Result<BTreeMap<PlayerId, String>, StoreError> {
        let sql = format!("SELECT player, name FROM players WHERE player IN {FIRST_LIST}");
        Ok(self.0.query(statement!(sql, json(&players))).await?.all()?.into_iter().collect())
    }
}
