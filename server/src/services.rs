//! What all tasks of a server share.

use std::sync::{Arc, Mutex};

use sapper_protocol::{ErrorCode, Refusal, RoomCode};
use tokio::sync::{OnceCell, Semaphore};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::clock::GameClock;
use crate::load::LoadMonitor;
use crate::metrics::Metrics;
use crate::origin::{Origin, PerOrigin, Share, StorageBudgets};
use crate::pool::Pools;
use crate::store::{Store, StoreError};
use crate::{Config, PublicUrl, lock};

/// The configuration, clock, store, metrics, worker pools and shutdown signal of one server.
pub(crate) struct Services {
    pub(crate) config: Config,
    pub(crate) clock: GameClock,
    pub(crate) store: Box<dyn Store>,
    pub(crate) metrics: Metrics,
    pub(crate) pools: Pools,
    pub(crate) load: LoadMonitor,
    pub(crate) storage: StorageBudgets,
    shares: PerOrigin<Share>,
    /// A bot holds one of these while it thinks about a move, and until it has made it.
    pub(crate) bot_slots: Semaphore,
    /// Tells this running server from any other.
    pub(crate) instance: String,
    /// The address of a tunnel to this server, while there is one.
    pub(crate) tunnel_url: Mutex<Option<PublicUrl>>,
    /// Set once the starter puzzles are known to have been added.
    pub(crate) starters: OnceCell<()>,
    pub(crate) tasks: TaskTracker,
    pub(crate) stopping: CancellationToken,
    /// The tasks to abort at shutdown. Watching `stopping` instead would take a lock at every poll.
    running: Mutex<JoinSet<()>>,
}

impl Services {
    pub(crate) fn new(store: Box<dyn Store>, config: Config) -> Self {
        Self {
            load: LoadMonitor::new(&config),
            shares: PerOrigin::default(),
            storage: StorageBudgets::new(&config),
            bot_slots: Semaphore::new(config.limits.max_bots as usize),
            config,
            clock: GameClock::resume_from(store.clock_ms()),
            store,
            metrics: Metrics::new(),
            pools: Pools::default(),
            instance: format!("{:016x}", rand::random::<u64>()),
            tunnel_url: Mutex::default(),
            starters: OnceCell::new(),
            tasks: TaskTracker::new(),
            running: Mutex::default(),
            stopping: CancellationToken::new(),
        }
    }

    pub(crate) fn share_of(&self, origin: Origin) -> Arc<Share> {
        self.shares.get_or(origin, || Share::new(&self.config))
    }

    /// The address that goes into links.
    pub(crate) fn public_url(&self) -> Option<PublicUrl> {
        lock(&self.tunnel_url).clone().or_else(|| self.config.public_url.clone())
    }

    /// Runs `task` until it ends or the server stops.
    pub(crate) fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        let mut running = lock(&self.running);
        while running.try_join_next().is_some() {}
        if !self.stopping.is_cancelled() {
            running.spawn(self.tasks.track_future(task));
        }
    }

    /// Aborts every task that [`Services::spawn`] has started. `stopping` must be cancelled first.
    pub(crate) fn abort_tasks(&self) {
        self.tasks.close();
        lock(&self.running).abort_all();
    }

    /// Stops the game clock if the store is failing, and resumes it otherwise. Returns `written` unchanged.
    pub(crate) fn record_write_result<T>(&self, written: Result<T, StoreError>) -> Result<T, StoreError> {
        self.clock.set_running(matches!(written, Ok(_) | Err(StoreError::NoSuchRoom | StoreError::Damaged)));
        written
    }

    pub(crate) async fn mark_time(&self) -> Result<(), StoreError> {
        self.record_write_result(self.store.mark_time(self.clock.now()).await)
    }

    /// Logs and counts `error`, and returns the refusal to send to the player.
    pub(crate) fn refusal(&self, error: &StoreError, room: Option<RoomCode>) -> Refusal {
        self.report(error, room);
        match error {
            StoreError::InDoubt => ErrorCode::Internal
                .because(format!("{error}; the snapshot that follows shows whether that counted")),
            _ => ErrorCode::StoreFailed.because(format!("{error}; nothing was changed, so try again later")),
        }
    }

    pub(crate) fn report(&self, error: &StoreError, room: Option<RoomCode>) {
        self.metrics.store_failures.inc();
        // The store logs an outage once. Every room would otherwise log it again each second.
        if *error != StoreError::Unavailable {
            tracing::error!(%error, room = room.map(tracing::field::display), "the store failed");
        }
    }
}
