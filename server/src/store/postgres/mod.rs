//! The store that several servers share: a schema named `sapper` in a PostgreSQL database.

mod address;
mod cluster;
mod connect;
mod lease;
mod sql;
mod trust;
mod url;
mod writer;
mod writes;

use std::error::Error;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;

use async_trait::async_trait;
pub use connect::ConnectError;
pub(super) use connect::Connector;
use lease::LeasedConnection;
use rand::RngExt;
use sapper_protocol::{Listing, Millis, PlayerId, RoomCode};
use sql::SqlPool;
use tokio::sync::{Mutex, mpsc, oneshot, watch};
use tokio_postgres::error::SqlState;
pub use url::{DatabaseUrl, DatabaseUrlError};
use writer::{Caller, ClusterStatus, Operation, Writer};

use super::sql::{Sql, statement};
use super::{
    AdminStore, Archive, Cluster, EXPIRED_AT_ONCE, JournalEntry, NodeAddress, RoomSummary, RoomUpdate, Store,
    StoreError, hour, summaries,
};

/// A [`Store`] for one node of several. It writes a room only while it holds the lease under which
/// it made or loaded that room.
pub struct Postgres {
    queue: mpsc::UnboundedSender<Operation>,
    status: Arc<ClusterStatus>,
    pool: SqlPool,
    address: NodeAddress,
    matching: Arc<Mutex<()>>,
}

/// The database as an admin command uses it: without a lease, so it owns no room.
pub(crate) struct PostgresAdmin(SqlPool);

impl PostgresAdmin {
    pub(crate) async fn connect(url: &DatabaseUrl) -> Result<Self, ConnectError> {
        let connector = Connector::new(url)?;
        connector.connect_and_upgrade().await?;
        Ok(Self(SqlPool(connector.pool()?)))
    }

    pub(crate) fn store(&self) -> AdminStore<'_> {
        AdminStore { rooms: &self.0, archive: Archive(&self.0) }
    }
}

impl Postgres {
    /// Creates or upgrades the schema as needed, and takes a lease. `advertise` receives this machine's
    /// address as the database sees it, and returns the URL at which other nodes reach this one.
    pub async fn connect(
        url: &DatabaseUrl,
        advertise: impl FnOnce(IpAddr) -> String,
    ) -> Result<Self, ConnectError> {
        Self::connect_with(url, |seen| std::future::ready(advertise(seen))).await
    }

    /// Like [`Self::connect`], for an `advertise` that has to wait.
    pub(crate) async fn connect_with<F: Future<Output = String>>(
        url: &DatabaseUrl,
        advertise: impl FnOnce(IpAddr) -> F,
    ) -> Result<Self, ConnectError> {
        let connector = Connector::new(url)?;
        let connection = connector.connect_and_upgrade().await?;
        let seen = connection
            .client
            .query_one("SELECT inet_client_addr()", &[])
            .await
            .and_then(|row| row.try_get(0));
        let seen: Option<IpAddr> = seen.map_err(|error| connector.unusable(&error))?;
        let secret = format!("{:032x}", rand::rng().random::<u128>());
        let node = NodeAddress { url: advertise(seen.unwrap_or(Ipv4Addr::LOCALHOST.into())).await, secret };
        address::take_over(&connection.client, &node.url)
            .await
            .map_err(|error| connector.unusable(&error))?;
        let leased = LeasedConnection::begin(connection, &node, None)
            .await
            .map_err(|error| connector.unusable(&error))?;
        let renewal = leased.renew(0).await.map_err(|error| connector.unusable(&error))?;
        tracing::info!(database = %url, advertise = node.url, epoch = leased.epoch, "took a lease");

        let status = Arc::new(ClusterStatus {
            lease: watch::Sender::new(leased.lease()),
            clock_ms: watch::Sender::new(renewal.clock_ms),
            epochs: watch::Sender::new(renewal.epochs),
        });
        let (queue, operations) = mpsc::unbounded_channel();
        let pool = SqlPool(connector.pool()?);
        tokio::spawn(Writer { queue: operations, status: status.clone(), latest: 0 }.run(
            leased,
            connector,
            node.clone(),
        ));
        Ok(Self { queue, status, pool, address: node, matching: Arc::default() })
    }

    /// Queues the operation at once, before the returned future is polled.
    fn submit<T, F: FnOnce(Caller<T>) -> Operation>(
        &self,
        operation: F,
    ) -> impl Future<Output = Result<T, StoreError>> + use<T, F> {
        let (caller, outcome) = oneshot::channel();
        // If the queue is closed, `caller` is dropped and the future returns `Closed`.
        let _ = self.queue.send(operation(caller));
        async { outcome.await.map_err(|_| StoreError::Closed)? }
    }
}

#[async_trait]
impl Store for Postgres {
    fn clock_ms(&self) -> Millis {
        *self.status.clock_ms.borrow()
    }

    async fn create(
        &self,
        room: RoomCode,
        checkpoint: JournalEntry,
        summary: RoomSummary,
        now: Millis,
    ) -> Result<bool, StoreError> {
        let change = RoomUpdate { entries: vec![checkpoint], summary: Some(summary), rounds: Vec::new() };
        self.submit(|caller| Operation::Write(writes::change(true, room, &change, now), now, caller)).await
    }

    async fn append(&self, room: RoomCode, change: RoomUpdate, now: Millis) -> Result<(), StoreError> {
        let is_made =
            self.submit(|caller| Operation::Write(writes::change(false, room, &change, now), now, caller));
        is_made.await?.then_some(()).ok_or(StoreError::NoSuchRoom)
    }

    async fn load(&self, room: RoomCode) -> Result<Vec<JournalEntry>, StoreError> {
        self.submit(|caller| Operation::Load(room, caller)).await
    }

    async fn rooms_of(
        &self,
        player: PlayerId,
        rows: std::ops::Range<u32>,
    ) -> Result<Vec<(Listing, bool)>, StoreError> {
        summaries::rooms_of(&self.pool, player, rows).await
    }

    async fn guarded_board(&self, room: RoomCode) -> Result<Option<String>, StoreError> {
        summaries::guarded_board(&self.pool, room).await
    }

    async fn due_rooms(&self) -> Result<Vec<(RoomCode, Millis)>, StoreError> {
        summaries::due_rooms(&self.pool).await
    }

    fn archive(&self) -> Archive<'_> {
        Archive(&self.pool)
    }

    fn admin(&self) -> AdminStore<'_> {
        AdminStore { rooms: &self.pool, archive: self.archive() }
    }

    fn cluster(&self) -> &dyn Cluster {
        self
    }

    async fn mark_time(&self, now: Millis) -> Result<(), StoreError> {
        self.submit(|caller| Operation::Renew(now, caller)).await
    }

    async fn expire(&self, before: Millis) -> Result<usize, StoreError> {
        let sql = "
            WITH gone AS (
                DELETE FROM rooms WHERE id IN (SELECT id FROM rooms WHERE active_hour < $1 LIMIT $2 FOR UPDATE SKIP LOCKED)
                RETURNING id
            ), entries AS (DELETE FROM journal WHERE room = ANY (ARRAY(SELECT id FROM gone)))
            SELECT id FROM gone";
        Ok(self.pool.query(statement!(sql, hour(before), EXPIRED_AT_ONCE)).await?.0.len())
    }

    async fn close(&self) {
        // An error means that it is closed already.
        let _ = self.submit(Operation::Close).await;
        self.pool.0.close();
    }
}

impl From<tokio_postgres::Error> for StoreError {
    fn from(error: tokio_postgres::Error) -> Self {
        match error.code() {
            Some(&SqlState::DISK_FULL) => Self::Full,
            Some(&SqlState::DATA_CORRUPTED | &SqlState::INDEX_CORRUPTED) => Self::Damaged,
            _ if error.is_closed() => Self::Unavailable,
            _ => Self::Database(cause(&error)),
        }
    }
}

/// Describes `error` with its source, since the library's message names only the kind of error. It
/// omits the database's details, which may quote a row.
fn cause(error: &(dyn Error + 'static)) -> String {
    match error.source().map(|source| (source, source.downcast_ref::<tokio_postgres::error::DbError>())) {
        Some((_, Some(refusal))) => refusal.message().into(),
        Some((source, None)) => format!("{error}: {source}"),
        None => error.to_string(),
    }
}
