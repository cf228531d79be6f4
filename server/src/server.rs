//! A running server: its parts, its chores and its end.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use sapper_protocol::{ErrorCode, Refusal, RoomCode};
use tokio::io::DuplexStream;
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::Config;
use crate::clock::Clock;
use crate::metrics::Metrics;
use crate::net::{self, Gate, Load, Site, Tls};
use crate::pool::Pool;
use crate::room::{Registry, check_own_address};
use crate::store::{Store, StoreError};

/// Also the most by which a crash sets the clock back.
const CHORE_INTERVAL: Duration = Duration::from_secs(10);
const STOP_TIME: Duration = Duration::from_secs(3);
const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// What every task of a server has at hand.
pub(crate) struct Services {
    pub(crate) config: Config,
    pub(crate) clock: Clock,
    pub(crate) store: Box<dyn Store>,
    pub(crate) metrics: Metrics,
    pub(crate) pool: Pool,
    pub(crate) tasks: TaskTracker,
    pub(crate) stopping: CancellationToken,
}

impl Services {
    /// Runs `task` until it ends or the server stops.
    pub(crate) fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        // Unboxed, it would take up three times its size inside the wrapper.
        self.tasks.spawn(self.stopping.child_token().run_until_cancelled_owned(Box::pin(task)));
    }

    /// Passes on how a write went. The clock runs only while writes succeed.
    pub(crate) fn note_write<T>(&self, written: Result<T, StoreError>) -> Result<T, StoreError> {
        self.clock.set_running(matches!(written, Ok(_) | Err(StoreError::NoSuchRoom | StoreError::Damaged)));
        written
    }

    pub(crate) async fn mark_time(&self) -> Result<(), StoreError> {
        self.note_write(self.store.mark_time(self.clock.now()).await)
    }

    /// Reports `error`, and returns what to tell the player.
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
        // The store has said so once, and every room would say it again each second.
        if *error != StoreError::Away {
            tracing::error!(%error, room = room.map(tracing::field::display), "the store failed");
        }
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
        let load =
            Load::new(if config.no_rate_limits { u32::MAX } else { config.limits.max_moves_under_way });
        let services = Arc::new(Services {
            config,
            clock: Clock::resume_from(store.clock_ms()),
            store: Box::new(store),
            metrics: Metrics::new(),
            pool: Pool::new(),
            tasks: TaskTracker::new(),
            stopping: CancellationToken::new(),
        });
        services.spawn(do_chores(services.clone(), gate.clone()));
        services.spawn(follow_clock(services.clone()));
        Self { site: Arc::new(Site { rooms: Registry::new(services.clone()), gate, load, services }) }
    }

    /// Takes players from `listener`.
    pub fn serve(&self, listener: TcpListener, tls: Option<Tls>) {
        self.site.services.spawn(net::accept(listener, tls, self.site.clone()));
        self.site.services.spawn(check_own_address(self.site.services.clone()));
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

    /// Closes every connection with code 1001, and the store. Takes 3 s at most.
    pub async fn stop(&self) {
        let services = &*self.site.services;
        let Services { store, tasks, stopping, .. } = services;
        stopping.cancel();
        tasks.close();
        let close = async {
            services.mark_time().await.unwrap_or_else(|error| services.report(&error, None));
            store.close().await;
        };
        // Side by side, so that a stalled connection does not keep the rooms from other nodes.
        let (drained, closed) = tokio::join!(timeout(STOP_TIME, tasks.wait()), timeout(STOP_TIME, close));
        if drained.is_err() {
            tracing::warn!(connections = tasks.len(), "stopping without waiting for stalled connections");
        }
        if closed.is_err() {
            tracing::warn!("stopping without waiting for the store; every answered move is in it");
        }
    }
}

async fn follow_clock(services: Arc<Services>) {
    loop {
        services.clock.follow(services.store.cluster().next_reading().await);
    }
}

async fn do_chores(services: Arc<Services>, gate: Arc<Gate>) {
    let Services { clock, store, config, .. } = &*services;
    loop {
        sleep(CHORE_INTERVAL).await;
        gate.forget_quiet_addresses();
        let abandoned_before = clock.now().saturating_sub(u64::from(config.limits.keep_days) * DAY_MS);
        match services.mark_time().await.and(store.expire(abandoned_before).await) {
            Ok(0) => {}
            Ok(rooms) => tracing::info!(rooms, "deleted abandoned rooms"),
            Err(error) => services.report(&error, None),
        }
        if let Err(error) =
            store.archive().trim_replays(u64::from(config.limits.replay_megabytes) << 20).await
        {
            services.report(&error, None);
        }
    }
}

/// Resolves once the process is asked to end. The signals are caught from this call on, not from
/// the first poll. A program that `owns_terminal` must also restore it after SIGHUP and SIGQUIT;
/// any other leaves those alone, so that `nohup` works.
pub fn stop_signal(owns_terminal: bool) -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut signals: Vec<_> = {
        use tokio::signal::unix::{SignalKind, signal};
        let of_terminal = [SignalKind::hangup(), SignalKind::quit()].into_iter().filter(|_| owns_terminal);
        [SignalKind::terminate(), SignalKind::interrupt()]
            .into_iter()
            .chain(of_terminal)
            .map(signal)
            .collect::<Result<_, _>>()?
    };
    #[cfg(windows)]
    let _ = owns_terminal;
    #[cfg(windows)]
    let mut signals = [tokio::signal::windows::ctrl_c()?];
    Ok(std::future::poll_fn(move |context| {
        let caught = signals.iter_mut().any(|signal| signal.poll_recv(context).is_ready());
        if caught { std::task::Poll::Ready(()) } else { std::task::Poll::Pending }
    }))
}
