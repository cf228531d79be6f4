//! Implements [`Cluster`] on PostgreSQL.

use std::time::Duration;

use async_trait::async_trait;
use futures_util::future::BoxFuture;
use futures_util::{FutureExt, TryFutureExt};
use sapper_protocol::{Listing, Millis, RoomCode};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::writer::Operation;
use super::{Postgres, writes};
use crate::store::cluster::ROOMS_LISTED;
use crate::store::sql::{Json, Sql, statement};
use crate::store::{Cluster, Lease, LobbyEntry, MatchRequest, NodeAddress, Owner, StoreError};

/// Longer than the database's idle-transaction timeout, which frees a lock that a paused node holds.
const LOCK_TIMEOUT: Duration = Duration::from_secs(8);

#[async_trait]
impl Cluster for Postgres {
    fn lease(&self) -> Lease {
        self.status.lease.borrow().clone()
    }

    fn address(&self) -> Option<&NodeAddress> {
        Some(&self.address)
    }

    async fn owner(&self, room: RoomCode) -> Result<Option<Owner>, StoreError> {
        let sql = "SELECT epoch, url, secret FROM rooms JOIN nodes ON epoch = owner WHERE code = $1 AND secret <> $2";
        let row = self.pool.query(statement!(sql, room, self.address.secret)).await?.first()?;
        let owner = row.map(|(epoch, url, secret)| Owner { address: NodeAddress { url, secret }, epoch });
        Ok(owner.inspect(|owner| self.status.note_live(owner.epoch)))
    }

    async fn wait_for_lease_end(&self, owner: &Owner) {
        drop(self.status.epochs.subscribe().wait_for(|live| !live.contains(&owner.epoch)).await);
    }

    async fn next_reading(&self) -> Millis {
        let mut readings = self.status.clock_ms.subscribe();
        // The sender lives as long as `self` does.
        let _ = readings.changed().await;
        *readings.borrow()
    }

    fn post(
        &self,
        room: RoomCode,
        lobby_entry: Option<LobbyEntry>,
    ) -> BoxFuture<'static, Result<(), StoreError>> {
        let post = writes::post(room, lobby_entry.as_ref());
        self.submit(move |caller| Operation::Write(post, 0, caller)).map_ok(drop).boxed()
    }

    async fn public_rooms(&self, request: Option<MatchRequest<'_>>) -> Result<Vec<Listing>, StoreError> {
        let sql = "
            SELECT notice ->> 'listing' FROM notices
            WHERE $1::text IS NULL OR (free_seat AND NOT (notice -> 'is_given')::boolean AND NOT notice -> 'not_for' ? $1
                                       AND coalesce(notice -> 'listing' ->> 'game' = $2, true))
            ORDER BY NOT free_seat, since LIMIT $3";
        let player = request.map(|it| it.player.to_string());
        let game = request.and_then(|it| it.game);
        let rows = self.pool.query(statement!(sql, player, game, ROOMS_LISTED)).await?.all()?;
        Ok(rows.into_iter().map(|(Json(listing),)| listing).collect())
    }

    async fn lock_matching(&self) -> Result<Box<dyn Send>, StoreError> {
        // Queue on a local mutex first, so that this node's quick matches use only one pooled connection.
        let own_turn = self.matching.clone().lock_owned().await;
        let mut connection = self.pool.connection().await?;
        let (granted, grant) = oneshot::channel();
        let (turn, turn_over) = oneshot::channel::<()>();
        tokio::spawn(timeout(2 * LOCK_TIMEOUT, async move {
            let transaction = connection.transaction().await?;
            transaction.batch_execute("SELECT pg_advisory_xact_lock(1396789330, 3)").await?;
            let _ = (granted.send(()), turn_over.await);
            transaction.rollback().await
        }));
        timeout(LOCK_TIMEOUT, grant).await.ok().and_then(Result::ok).ok_or(StoreError::Unavailable)?;
        Ok(Box::new((turn, own_turn)))
    }
}
