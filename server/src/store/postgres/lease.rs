//! A lease, and the one connection that writes under it. They end together. Taking the next lease
//! deletes this one, which fences off any write whose outcome is unknown.

use std::collections::HashMap;
use std::time::Duration;

use sapper_protocol::{Millis, RoomCode};
use serde_json::Value;
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};
use tokio_postgres::error::Severity;
use tokio_postgres::types::{Json, ToSql};
use tokio_postgres::{Row, Statement};

use super::connect::Connection;
use crate::clock::LONGEST_GAP;
use crate::store::{JournalEntry, Lease, NEWEST_FORMAT, NodeAddress, Owner, StoreError};

/// A dead node's rooms become free after this long, at the next renewal by any other node.
pub(super) const LEASE: Duration = Duration::from_secs(5);
pub(super) const RENEWAL: Duration = Duration::from_secs(1);

/// The SQLSTATE that `hold_lease` raises when the lease is gone.
const FENCED: &str = "SA001";

const READ: &str = "
    SELECT code, format, is_checkpoint, body FROM rooms JOIN journal ON room = rooms.id
    WHERE owner = $1 AND code = ANY ($2) ORDER BY journal.id";

/// What a renewal returns: the shared clock, and the epochs of the live leases.
#[derive(Clone, Default)]
pub(super) struct Renewal {
    pub(super) clock_ms: Millis,
    pub(super) epochs: Vec<i64>,
}

/// The connection that holds this node's lease, and loads and writes rooms under it.
pub(super) struct LeasedConnection {
    pub(super) epoch: i64,
    connection: Connection,
    /// The lease's expiry. It is timed from before the request, so it is never later than the database's.
    until: watch::Sender<Instant>,
    renew: Statement,
    write: Statement,
    claim: Statement,
    read: Statement,
}

impl LeasedConnection {
    /// Takes a new lease, and ends the `earlier` one.
    pub(super) async fn begin(
        connection: Connection,
        node: &NodeAddress,
        earlier: Option<i64>,
    ) -> Result<Self, StoreError> {
        let client = &connection.client;
        let until = Instant::now() + LEASE;
        let begin = async {
            // An acknowledged move must be on disk, whatever the database's default is.
            let durable = "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";
            client.batch_execute(durable).await?;
            client.execute("DELETE FROM nodes WHERE epoch = $1", &[&earlier]).await?;
            let sql = "
                INSERT INTO nodes (url, secret, expires_at, format)
                VALUES ($1, $2, clock_timestamp() + $3::bigint * interval '1 ms', $4) RETURNING epoch";
            tokio::try_join!(
                async {
                    client
                        .query_one(sql, &[&node.url, &node.secret, &millis(LEASE), &i64::from(NEWEST_FORMAT)])
                        .await?
                        .try_get(0)
                },
                client.prepare("SELECT * FROM renew_lease($1, $2, $3, $4)"),
                client.prepare("SELECT write_rooms($1, $2)"),
                client.prepare("SELECT * FROM claim_rooms($1, $2)"),
                client.prepare(READ),
            )
        };
        let (epoch, renew, write, claim, read) =
            timeout_at(until, begin).await.map_err(|_| StoreError::Unavailable)??;
        Ok(Self { epoch, connection, until: watch::Sender::new(until), renew, write, claim, read })
    }

    pub(super) fn lease(&self) -> Lease {
        Lease { until: Some(self.until.subscribe()) }
    }

    pub(super) async fn disconnection(&mut self) {
        let _ = (&mut self.connection.task).await;
    }

    /// Renews the lease, and advances the shared clock to `latest` if it is behind.
    pub(super) async fn renew(&self, latest: Millis) -> Result<Renewal, StoreError> {
        let asked = Instant::now();
        let latest = latest.cast_signed();
        let rows =
            self.call(&self.renew, &[&self.epoch, &millis(LEASE), &millis(LONGEST_GAP), &latest]).await?;
        let row = rows.first().ok_or(StoreError::Damaged)?;
        // Update without notifying. Otherwise each renewal would wake every room.
        self.until.send_if_modified(|until| {
            *until = asked + LEASE;
            false
        });
        Ok(Renewal { clock_ms: row.try_get::<_, i64>(0)?.cast_unsigned(), epochs: row.try_get(1)? })
    }

    /// Commits `writes`, and returns for each whether it was applied.
    pub(super) async fn write(&self, writes: &[Value]) -> Result<Vec<bool>, StoreError> {
        let rows = self.call(&self.write, &[&self.epoch, &Json(writes)]).await?;
        Ok(rows.first().ok_or(StoreError::Damaged)?.try_get(0)?)
    }

    /// Claims and loads `rooms`. The result omits those that do not exist.
    pub(super) async fn load(
        &self,
        rooms: impl Iterator<Item = RoomCode>,
    ) -> Result<LoadedJournals, StoreError> {
        let codes: Vec<_> = rooms.map(|room| room.to_string()).collect();
        let values = [&self.epoch as _, &codes as _];
        let mut loaded = LoadedJournals::new();
        for row in self.call(&self.claim, &values).await? {
            let changing = || StoreError::Database("the room is changing hands".into());
            let absence = owner(&row)?.map_or_else(changing, StoreError::Elsewhere);
            loaded.insert(row.try_get("code")?, Err(absence));
        }
        let mut records = HashMap::<String, Vec<JournalEntry>>::new();
        for row in self.call(&self.read, &values).await? {
            records.entry(row.try_get("code")?).or_default().push(JournalEntry {
                format: row.try_get::<_, i64>("format")? as u32,
                is_checkpoint: row.try_get("is_checkpoint")?,
                body: row.try_get("body")?,
            });
        }
        loaded.extend(records.into_iter().map(|(code, entries)| (code, Ok(entries))));
        Ok(loaded)
    }

    /// Releases the lease, which frees this node's rooms at once. If that fails, the lease just expires.
    pub(super) async fn give_up(self) {
        let until = *self.until.borrow();
        let _ = timeout_at(
            until,
            self.connection.client.execute("DELETE FROM nodes WHERE epoch = $1", &[&self.epoch]),
        )
        .await;
    }

    /// [`StoreError::Unavailable`] and [`StoreError::InDoubt`] mean that the lease is lost.
    async fn call(
        &self,
        statement: &Statement,
        values: &[&(dyn ToSql + Sync)],
    ) -> Result<Vec<Row>, StoreError> {
        let client = &self.connection.client;
        let until = *self.until.borrow();
        if Instant::now() >= until || client.is_closed() {
            return Err(StoreError::Unavailable);
        }
        let outcome =
            timeout_at(until, client.query(statement, values)).await.map_err(|_| StoreError::InDoubt)?;
        outcome.map_err(|error| match error.as_db_error() {
            Some(refusal) if refusal.code().code() == FENCED => StoreError::Unavailable,
            Some(refusal) if refusal.parsed_severity() == Some(Severity::Error) => error.into(),
            _ => StoreError::InDoubt,
        })
    }
}

/// Each room's journal, or why it was not loaded, by room code.
pub(super) type LoadedJournals = HashMap<String, Result<Vec<JournalEntry>, StoreError>>;

fn owner(row: &Row) -> Result<Option<Owner>, StoreError> {
    let Some(url) = row.try_get("url")? else { return Ok(None) };
    Ok(Some(Owner {
        address: NodeAddress { url, secret: row.try_get("secret")? },
        epoch: row.try_get("epoch")?,
    }))
}

pub(super) fn millis(time: Duration) -> i64 {
    time.as_millis() as i64
}
