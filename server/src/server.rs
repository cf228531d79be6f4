//! A running server: its parts, its chores and its end.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::DuplexStream;
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::Config;
use crate::clock::Clock;
use crate::metrics::Metrics;
use crate::net::{self, Gate, Site, Tls};
use crate::room::Registry;
use crate::store::{Store, StoreError};

/// Also the most by which a crash sets the clock back.
const CHORE_INTERVAL: Duration = Duration::from_secs(10);
const DRAIN_TIME: Duration = Duration::from_secs(3);
const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// What every task of a server has at hand.
pub(crate) struct Services {
    pub(crate) config: Config,
    pub(crate) clock: Clock,
    pub(crate) store: Box<dyn Store>,
    pub(crate) metrics: Metrics,
    pub(crate) tasks: TaskTracker,
    pub(crate) stopping: CancellationToken,
}

impl Services {
    /// Runs `task` until it ends or the server stops.
    pub(crate) fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(self.stopping.child_token().run_until_cancelled_owned(task));
    }

    pub(crate) fn report(&self, error: &StoreError) {
        self.metrics.store_failures.inc();
        tracing::error!(%error, "the store failed");
    }
}

/// A server and its rooms. It needs a Tokio runtime, and runs until [`Server::stop`].
pub struct Server {
    site: Arc<Site>,
}

impl Server {
    /// Serves the rooms of `store`, so far on no port.
    pub fn start(store: impl Store, config: Config) -> Self {
        let gate = Arc::new(Gate::new(&config));
        let services = Arc::new(Services {
            config,
            clock: Clock::resume_from(store.clock_ms()),
            store: Box::new(store),
            metrics: Metrics::new(),
            tasks: TaskTracker::new(),
            stopping: CancellationToken::new(),
        });
        services.spawn(do_chores(services.clone(), gate.clone()));
        Self { site: Arc::new(Site { rooms: Registry::new(services.clone()), gate, services }) }
    }

    /// Takes players from `listener`.
    pub fn serve(&self, listener: TcpListener, tls: Option<Tls>) {
        self.site.services.spawn(net::accept(listener, tls, self.site.clone()));
    }

    /// Answers `GET /metrics` on `listener`.
    pub fn serve_metrics(&self, listener: TcpListener) {
        self.site.services.spawn(net::accept_scrapes(listener, self.site.services.clone()));
    }

    /// A connection from inside this process, which speaks HTTP like any other but needs no port.
    pub fn connect(&self) -> DuplexStream {
        let (ours, theirs) = tokio::io::duplex(16 * 1024);
        net::admit(ours, Ipv4Addr::LOCALHOST.into(), None, &self.site, net::routes(self.site.clone()));
        theirs
    }

    /// Closes every connection with code 1001, and then the store.
    pub async fn stop(&self) {
        let Services { clock, store, tasks, stopping, .. } = &*self.site.services;
        stopping.cancel();
        tasks.close();
        if timeout(DRAIN_TIME, tasks.wait()).await.is_err() {
            tracing::warn!(connections = tasks.len(), "stopping without waiting for stalled connections");
        }
        if let Err(error) = store.mark_time(clock.now()).await {
            self.site.services.report(&error);
        }
        store.close().await;
    }
}

async fn do_chores(services: Arc<Services>, gate: Arc<Gate>) {
    let Services { clock, store, config, .. } = &*services;
    loop {
        sleep(CHORE_INTERVAL).await;
        gate.forget_quiet_addresses();
        let abandoned_before = clock.now().saturating_sub(u64::from(config.limits.keep_days) * DAY_MS);
        match store.mark_time(clock.now()).await.and(store.expire(abandoned_before).await) {
            Ok(0) => {}
            Ok(rooms) => tracing::info!(rooms, "deleted abandoned rooms"),
            Err(error) => services.report(&error),
        }
    }
}

/// Resolves once the process is asked to end. The signals are caught from this call on, not from
/// the first poll.
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?, signal(SignalKind::hangup())?]
    };
    #[cfg(windows)]
    let mut signals = [tokio::signal::windows::ctrl_c()?];
    Ok(std::future::poll_fn(move |context| {
        let caught = signals.iter_mut().any(|signal| signal.poll_recv(context).is_ready());
        if caught { std::task::Poll::Ready(()) } else { std::task::Poll::Pending }
    }))
}
