//! Group commit: the one task that writes to the database.

use rusqlite::{Connection, TransactionBehavior};
use sapper_protocol::Millis;
use tokio::sync::{mpsc, oneshot};
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep_until};

use super::heads::Heads;
use super::open::Database;
use super::queries;
use super::reader::Reader;
use crate::store::{GROUP_COMMIT_WINDOW, StoreError};

/// The queue's capacity, and so the most operations in one commit.
const QUEUE: usize = 4096;

/// A type-erased [`Query`].
trait Call: Send {
    /// Runs the query. It may be called again after a rollback.
    fn run(&mut self, connection: &Connection, heads: &mut Heads) -> rusqlite::Result<()>;

    fn answer(self: Box<Self>, outcome: Result<(), StoreError>);
}

/// A query, its result once it has run, and the channel to its caller.
struct Query<F, T> {
    query: F,
    value: Option<T>,
    caller: oneshot::Sender<Result<T, StoreError>>,
}

impl<F: Fn(&Connection, &mut Heads) -> rusqlite::Result<T> + Send, T: Send> Call for Query<F, T> {
    fn run(&mut self, connection: &Connection, heads: &mut Heads) -> rusqlite::Result<()> {
        (self.query)(connection, heads).map(|value| self.value = Some(value))
    }

    fn answer(self: Box<Self>, outcome: Result<(), StoreError>) {
        // The caller may have given up waiting.
        let _ = self.caller.send(outcome.and(self.value.ok_or(StoreError::Closed)));
    }
}

/// A request to the writer task.
enum Operation {
    Write(Millis, Box<dyn Call>),
    Read(Box<dyn Call>),
    Close,
}

type Outcomes = Vec<(Box<dyn Call>, Result<(), StoreError>)>;

/// The handle that queues reads and writes for the writer task.
pub(super) struct Writer {
    queue: mpsc::Sender<Operation>,
    pub(super) reader: Reader,
}

impl Writer {
    pub(super) fn start(database: Database) -> Self {
        let (queue, operations) = mpsc::channel(QUEUE);
        let reader = Reader::new(database.path.clone());
        tokio::spawn(serve(database, operations));
        Self { queue, reader }
    }

    /// Runs `query` in the next commit, and returns its result once that is on disk.
    pub(super) async fn write<T: Send + 'static>(
        &self,
        now: Millis,
        query: impl Fn(&Connection, &mut Heads) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.submit(query, |call| Operation::Write(now, call)).await
    }

    /// Runs `query` after the writes that came before it.
    pub(super) async fn read<T: Send + 'static>(
        &self,
        query: impl Fn(&Connection, &mut Heads) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.submit(query, Operation::Read).await
    }

    pub(super) async fn close(&self) {
        // The last connection to close folds the WAL into the file, and only the writer can.
        self.reader.close().await;
        // An error means that it is closed already.
        let _ = self.queue.send(Operation::Close).await;
        self.queue.closed().await;
    }

    async fn submit<T: Send + 'static>(
        &self,
        query: impl Fn(&Connection, &mut Heads) -> rusqlite::Result<T> + Send + 'static,
        operation: impl FnOnce(Box<dyn Call>) -> Operation,
    ) -> Result<T, StoreError> {
        let (caller, outcome) = oneshot::channel();
        let operation = operation(Box::new(Query { query, value: None, caller }));
        self.queue.send(operation).await.map_err(|_| StoreError::Closed)?;
        outcome.await.map_err(|_| StoreError::Closed)?
    }
}

async fn serve(database: Database, mut operations: mpsc::Receiver<Operation>) {
    let mut database = Some(database);
    while let Some(open) = database.take() {
        let mut batch = Vec::new();
        if operations.recv_many(&mut batch, QUEUE).await == 0 {
            batch.push(Operation::Close);
        }
        let began = Instant::now();
        let is_shared = batch.len() > 1;
        let Ok((open, outcomes)) = spawn_blocking(|| run(open, batch)).await else { return };
        database = open;
        // Answer from this task. From the blocking thread, each answer would wake the runtime separately.
        outcomes.into_iter().for_each(|(call, outcome)| call.answer(outcome));
        if is_shared {
            sleep_until(began + GROUP_COMMIT_WINDOW).await;
        }
    }
}

/// Runs one batch. Returns the database too, unless the batch closes it.
fn run(mut database: Database, batch: Vec<Operation>) -> (Option<Database>, Outcomes) {
    let mut writes = Vec::with_capacity(batch.len());
    let mut reads = Vec::new();
    let mut latest = 0;
    let mut stays_open = true;
    for operation in batch {
        match operation {
            Operation::Write(now, call) => {
                latest = latest.max(now);
                writes.push(call);
            }
            Operation::Read(call) => reads.push(call),
            Operation::Close => stays_open = false,
        }
    }
    let together = if writes.is_empty() { Ok(()) } else { commit(&mut database, &mut writes, latest) };
    // On corruption, retry each write alone, so that one damaged room does not fail the others.
    let are_suspect = together == Err(StoreError::Damaged) && writes.len() > 1;
    let mut outcomes = Outcomes::with_capacity(writes.len() + reads.len());
    for mut call in writes {
        let outcome = if are_suspect {
            commit(&mut database, std::slice::from_mut(&mut call), latest)
        } else {
            together.clone()
        };
        outcomes.push((call, outcome));
    }
    for mut call in reads {
        let outcome = call.run(&database.connection, &mut database.heads).map_err(StoreError::from);
        outcomes.push((call, outcome));
    }
    (stays_open.then_some(database), outcomes)
}

fn commit(database: &mut Database, writes: &mut [Box<dyn Call>], now: Millis) -> Result<(), StoreError> {
    let transaction = database.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Taken out, so that a rollback discards the cache too.
    let mut heads = std::mem::take(&mut database.heads);
    writes.iter_mut().try_for_each(|write| write.run(&transaction, &mut heads))?;
    queries::advance_clock(&transaction, now)?;
    transaction.commit()?;
    database.heads = heads;
    Ok(())
}
