//! Group commit: the one task that writes rooms, renews the lease, and takes a new one when it is lost.

use std::sync::Arc;
use std::time::Duration;

use sapper_protocol::{Millis, RoomCode};
use serde_json::Value;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep, sleep_until};

use super::connect::Connector;
use super::lease::{LeasedConnection, RENEWAL, Renewal};
use crate::store::{GROUP_COMMIT_WINDOW, JournalEntry, Lease, NodeAddress, StoreError};

/// The most operations in one batch, which bounds how long a lease renewal has to wait.
const BATCH: usize = 500;
const RECONNECT_PAUSE: Duration = Duration::from_millis(250);

pub(super) type Caller<T> = oneshot::Sender<Result<T, StoreError>>;

/// A request to the writer task, with the channel for its result.
pub(super) enum Operation {
    /// One of the writes that `write_rooms` takes.
    Write(Value, Millis, Caller<bool>),
    Load(RoomCode, Caller<Vec<JournalEntry>>),
    Renew(Millis, Caller<()>),
    Close(Caller<()>),
}

/// The cluster's state as the writer last read it from the database.
pub(super) struct ClusterStatus {
    pub(super) lease: watch::Sender<Lease>,
    pub(super) clock_ms: watch::Sender<Millis>,
    /// The epochs of the live leases.
    pub(super) epochs: watch::Sender<Vec<i64>>,
}

/// The task that runs queued operations in batches on the leased connection.
pub(super) struct Writer {
    /// Bounded in practice: each room and each connection has only a few operations in flight.
    pub(super) queue: mpsc::UnboundedReceiver<Operation>,
    pub(super) status: Arc<ClusterStatus>,
    /// The highest game-clock time that any operation has carried.
    pub(super) latest: Millis,
}

/// Why the writer stopped using a leased connection.
enum WriterStop {
    Lost(StoreError),
    Closed(Option<Caller<()>>),
}

impl Writer {
    pub(super) async fn run(mut self, mut leased: LeasedConnection, connector: Connector, node: NodeAddress) {
        loop {
            match self.serve(&mut leased).await {
                WriterStop::Lost(error) => {
                    tracing::warn!(%error, epoch = leased.epoch, "the lease is lost, and its rooms stop")
                }
                WriterStop::Closed(caller) => {
                    self.queue.close();
                    let _ = leased.renew(self.latest).await;
                    leased.give_up().await;
                    if let Some(caller) = caller {
                        answer(caller, Ok(()));
                    }
                    return;
                }
            }
            let earlier = leased.epoch;
            drop(leased);
            leased = tokio::select! {
                leased = reconnect(&connector, &node, earlier) => leased,
                () = self.refuse() => return,
            };
            tracing::info!(epoch = leased.epoch, "took a new lease");
            self.status.lease.send_replace(leased.lease());
        }
    }

    async fn serve(&mut self, leased: &mut LeasedConnection) -> WriterStop {
        let mut renewal = Instant::now();
        loop {
            let mut batch = Vec::new();
            tokio::select! {
                biased;
                () = leased.disconnection() => return WriterStop::Lost(StoreError::Unavailable),
                () = sleep_until(renewal) => {
                    renewal = Instant::now() + RENEWAL;
                    batch.push(Operation::Renew(0, oneshot::channel().0));
                }
                count = self.queue.recv_many(&mut batch, BATCH) => if count == 0 { return WriterStop::Closed(None) },
            }
            let began = Instant::now();
            let is_shared = batch.len() > 1;
            if let Some(end) = self.run_batch(leased, batch).await {
                return end;
            } else if is_shared {
                sleep_until(began + GROUP_COMMIT_WINDOW).await;
            }
        }
    }

    async fn run_batch(&mut self, leased: &LeasedConnection, batch: Vec<Operation>) -> Option<WriterStop> {
        let mut writes = Vec::new();
        let mut writers = Vec::new();
        let mut loads = Vec::new();
        let mut renewals = Vec::new();
        let mut end = None;
        for operation in batch {
            match operation {
                Operation::Write(write, now, caller) => {
                    self.latest = self.latest.max(now);
                    writes.push(write);
                    writers.push(caller);
                }
                Operation::Renew(now, caller) => {
                    self.latest = self.latest.max(now);
                    renewals.push(caller);
                }
                Operation::Load(room, caller) => loads.push((room, caller)),
                Operation::Close(caller) => end = Some(WriterStop::Closed(Some(caller))),
            }
        }
        let mut health = LeaseHealth(Ok(()));
        if !writes.is_empty() {
            let made = health.attempt(leased.write(&writes)).await;
            for (index, caller) in writers.into_iter().enumerate() {
                answer(
                    caller,
                    made.as_ref().map(|made| made.get(index) == Some(&true)).map_err(Clone::clone),
                );
            }
        }
        if !loads.is_empty() {
            let loaded = health
                .attempt(leased.load(loads.iter().map(|(room, _)| *room)))
                .await
                .map_err(as_unavailable);
            for (room, caller) in loads {
                let found = loaded
                    .as_ref()
                    .map_err(Clone::clone)
                    .map(|loaded| loaded.get(&room.to_string()).cloned());
                let entries = found.and_then(|found| found.unwrap_or(Err(StoreError::NoSuchRoom)));
                if let Err(StoreError::Elsewhere(owner)) = &entries {
                    self.status.note_live(owner.epoch);
                }
                answer(caller, entries);
            }
        }
        if !renewals.is_empty() {
            let renewed =
                health.attempt(leased.renew(self.latest)).await.map(|found| self.status.note(found));
            renewals.into_iter().for_each(|caller| answer(caller, renewed.clone().map_err(as_unavailable)));
        }
        end.or(health.0.err().map(WriterStop::Lost))
    }

    /// Fails every operation while there is no lease. Returns when the store is closed.
    async fn refuse(&mut self) {
        while let Some(operation) = self.queue.recv().await {
            match operation {
                Operation::Write(.., caller) => answer(caller, Err(StoreError::Unavailable)),
                Operation::Load(_, caller) => answer(caller, Err(StoreError::Unavailable)),
                Operation::Renew(_, caller) => answer(caller, Err(StoreError::Unavailable)),
                Operation::Close(_) => return,
            }
        }
    }
}

/// Whether the lease is still held during a batch. Once it is lost, no more statements are sent.
struct LeaseHealth(Result<(), StoreError>);

impl LeaseHealth {
    async fn attempt<T>(
        &mut self,
        call: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        self.0.clone().map_err(as_unavailable)?;
        let outcome = call.await;
        if let Err(error @ (StoreError::Unavailable | StoreError::InDoubt)) = &outcome {
            self.0 = Err(error.clone());
        }
        outcome
    }
}

impl ClusterStatus {
    pub(super) fn note(&self, Renewal { clock_ms, epochs }: Renewal) {
        self.clock_ms.send_replace(clock_ms);
        self.epochs.send_if_modified(|known| {
            let has_one_ended = known.iter().any(|epoch| !epochs.contains(epoch));
            *known = epochs;
            has_one_ended
        });
    }

    /// Adds `epoch` to the live leases, since it may have begun after the last renewal.
    pub(super) fn note_live(&self, epoch: i64) {
        self.epochs.send_if_modified(|known| {
            if !known.contains(&epoch) {
                known.push(epoch);
            }
            false
        });
    }
}

async fn reconnect(connector: &Connector, node: &NodeAddress, earlier: i64) -> LeasedConnection {
    loop {
        if let Ok(connection) = connector.connect().await
            && let Ok(leased) = LeasedConnection::begin(connection, node, Some(earlier)).await
        {
            return leased;
        }
        sleep(RECONNECT_PAUSE).await;
    }
}

/// Maps `InDoubt` to `Unavailable`, for operations that cannot have changed a room.
fn as_unavailable(error: StoreError) -> StoreError {
    if error == StoreError::InDoubt { StoreError::Unavailable } else { error }
}

fn answer<T>(caller: Caller<T>, outcome: Result<T, StoreError>) {
    // The caller may have given up waiting.
    let _ = caller.send(outcome);
}
