//! The queue through which an admin command reaches the running servers.

use sapper_protocol::Millis;

use super::AdminStore;
use crate::store::sql::statement;
use crate::store::{NEWEST_FORMAT, StoreError};

impl AdminStore<'_> {
    /// How many nodes of a cluster take orders. Those of release 1.0 do not. Only for PostgreSQL.
    pub(crate) async fn count_nodes(self) -> Result<usize, StoreError> {
        let sql = "SELECT count(*) FROM nodes WHERE format >= $1 AND expires_at > clock_timestamp()";
        Ok(self.rooms.query(statement!(sql, NEWEST_FORMAT)).await?.first()?.map_or(0, |(count,)| count))
    }

    pub(crate) async fn post_order(self, id: i64, body: &str, wall_ms: Millis) -> Result<(), StoreError> {
        self.rooms
            .transact(vec![statement!("INSERT INTO orders VALUES ($1, $2, $3)", id, wall_ms, body)])
            .await
            .map(drop)
    }

    /// The orders that `node` has yet to reply to, each with the time at which it was posted.
    pub(crate) async fn open_orders(self, node: &str) -> Result<Vec<(i64, Millis, String)>, StoreError> {
        let sql = "SELECT * FROM orders WHERE id NOT IN (SELECT id FROM order_replies WHERE node = $1) ORDER BY made_ms";
        self.rooms.query(statement!(sql, node)).await?.all()
    }

    pub(crate) async fn reply_to_order(self, id: i64, node: &str, body: &str) -> Result<(), StoreError> {
        let sql = "INSERT INTO order_replies SELECT id, $2, $3 FROM orders WHERE id = $1";
        self.rooms.transact(vec![statement!(sql, id, node, body)]).await.map(drop)
    }

    pub(crate) async fn order_replies(self, id: i64) -> Result<Vec<(String,)>, StoreError> {
        self.rooms.query(statement!("SELECT body FROM order_replies WHERE id = $1", id)).await?.all()
    }

    /// Also deletes the orders from before `stale_ms`, which a command that was killed may have left.
    pub(crate) async fn delete_order(self, id: i64, stale_ms: Millis) -> Result<(), StoreError> {
        let sql = "DELETE FROM orders WHERE id = $1 OR made_ms < $2";
        self.rooms.transact(vec![statement!(sql, id, stale_ms)]).await.map(drop)
    }
}
