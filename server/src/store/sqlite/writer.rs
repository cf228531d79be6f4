//! Group commit: the one task that uses the database.

use std::sync::{Arc, Mutex};

use rusqlite::{Connection, TransactionBehavior};
use sapper_protocol::Millis;
use tokio::sync::{mpsc, oneshot};

use super::open::Database;
use super::queries;
use crate::lock;
use crate::store::StoreError;

/// How many operations may wait, and so how many one commit holds at most.
const QUEUE: usize = 4096;

/// It may be run again after a rollback.
type Query = Box<dyn Fn(&Connection) -> rusqlite::Result<()> + Send>;
type Done = oneshot::Sender<Result<(), StoreError>>;

enum Operation {
    Write(Millis, Query, Done),
    Read(Query, Done),
    Close,
}

pub(super) struct Writer {
    queue: mpsc::Sender<Operation>,
}

impl Writer {
    pub(super) fn start(database: Database) -> Self {
        let (queue, mut operations) = mpsc::channel(QUEUE);
        tokio::spawn(async move {
            let mut database = Some(database);
            while let Some(open) = database.take() {
                let mut batch = Vec::new();
                if operations.recv_many(&mut batch, QUEUE).await == 0 {
                    batch.push(Operation::Close);
                }
                database = tokio::task::spawn_blocking(|| run(open, batch)).await.ok().flatten();
            }
        });
        Self { queue }
    }

    /// Runs `query` in the next commit, and returns its result once that is on disk.
    pub(super) async fn write<T: Send + 'static>(
        &self,
        now: Millis,
        query: impl Fn(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.submit(query, |query, done| Operation::Write(now, query, done)).await
    }

    /// Runs `query` after the writes that came before it.
    pub(super) async fn read<T: Send + 'static>(
        &self,
        query: impl Fn(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.submit(query, Operation::Read).await
    }

    pub(super) async fn close(&self) {
        // An error means that it is closed already.
        let _ = self.queue.send(Operation::Close).await;
        self.queue.closed().await;
    }

    async fn submit<T: Send + 'static>(
        &self,
        query: impl Fn(&Connection) -> rusqlite::Result<T> + Send + 'static,
        operation: impl FnOnce(Query, Done) -> Operation,
    ) -> Result<T, StoreError> {
        let value = Arc::new(Mutex::new(None));
        let slot = value.clone();
        let (done, outcome) = oneshot::channel();
        let query = Box::new(move |db: &Connection| query(db).map(|value| *lock(&slot) = Some(value)));
        self.queue.send(operation(query, done)).await.map_err(|_| StoreError::Closed)?;
        outcome.await.map_err(|_| StoreError::Closed)??;
        lock(&value).take().ok_or(StoreError::Closed)
    }
}

/// Gives the database back unless the batch closes it. Callers who gave up waiting are passed over.
fn run(mut database: Database, batch: Vec<Operation>) -> Option<Database> {
    let (mut writes, mut writers, mut reads) = (Vec::new(), Vec::new(), Vec::new());
    let (mut latest, mut stays_open) = (0, true);
    for operation in batch {
        match operation {
            Operation::Write(now, query, done) => {
                latest = latest.max(now);
                writes.push(query);
                writers.push(done);
            }
            Operation::Read(query, done) => reads.push((query, done)),
            Operation::Close => stays_open = false,
        }
    }
    if !writes.is_empty() {
        let mut commit = |writes| commit(&mut database.connection, writes, latest).map_err(StoreError::from);
        let together = commit(&writes);
        for (write, done) in writes.chunks(1).zip(writers) {
            // Damage in one room's record must not fail the rooms that shared its commit.
            let is_suspect =
                together.as_ref().is_err_and(|error| *error == StoreError::Damaged) && writes.len() > 1;
            let _ = done.send(if is_suspect { commit(write) } else { together.clone() });
        }
    }
    for (query, done) in reads {
        let _ = done.send(query(&database.connection).map_err(StoreError::from));
    }
    stays_open.then_some(database)
}

fn commit(connection: &mut Connection, writes: &[Query], now: Millis) -> rusqlite::Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    writes.iter().try_for_each(|write| write(&transaction))?;
    queries::advance_clock(&transaction, now)?;
    transaction.commit()
}
