//! A running server: start-up, periodic maintenance and shutdown.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::DuplexStream;
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};

use crate::admin::{Admin, Nodes, take_orders};
use crate::clock::DAY_MS;
use crate::cluster::{RoomRouter, check_own_address};
use crate::net::{self, AppState, Source};
use crate::services::Services;
use crate::store::Store;
use crate::tls::Tls;
use crate::{Config, PublicUrl, lock};

/// Maintenance stores the game clock, so this is also the most that a crash can set it back.
const MAINTENANCE_INTERVAL: Duration = Duration::from_secs(10);
const STOP_TIME: Duration = Duration::from_secs(3);

/// A server and its rooms. It needs a Tokio runtime, and runs until [`Server::stop`].
pub struct Server {
    app: Arc<AppState>,
}

impl Server {
    /// Starts a server on `store`. It listens on no port until [`Server::serve`] is called.
    pub fn start(store: impl Store, config: Config) -> Self {
        let server = Self::without_upkeep(store, config);
        let app = &server.app;
        let services = &app.services;
        services.spawn(run_maintenance(app.clone()));
        services.spawn(follow_clock(services.clone()));
        services.spawn(wake_due_rooms(services.clone(), app.rooms.clone()));
        if services.store.cluster().address().is_some() {
            server.take_orders();
        }
        server
    }

    /// A server that expires nothing. An admin command may not have been given the operator's limits.
    pub(crate) fn without_upkeep(store: impl Store, config: Config) -> Self {
        Self { app: Arc::new(AppState::new(Arc::new(Services::new(Box::new(store), config)))) }
    }

    /// Lets `sapper-server admin` reach this server. A node of a cluster does so from its start.
    pub(crate) fn take_orders(&self) {
        self.app.services.spawn(take_orders(self.app.clone()));
    }

    pub(crate) fn admin(&self) -> Admin<'_> {
        Admin { store: self.app.services.store.admin(), nodes: Nodes::Here(&self.app) }
    }

    /// Accepts players on `listener`.
    pub fn serve(&self, listener: TcpListener, tls: Option<Tls>) {
        self.app.services.spawn(net::accept(listener, tls, false, self.app.clone()));
        self.app.services.spawn(check_own_address(self.app.services.clone()));
    }

    /// Accepts players from a tunnel program, on a loopback `listener` that only it is given. Returns what
    /// `welcome` names as the `instance` there.
    #[doc(hidden)]
    pub fn serve_tunnel(&self, listener: TcpListener) -> String {
        self.app.services.spawn(net::accept(listener, None, true, self.app.clone()));
        self.app.services.instance.clone()
    }

    /// Puts a tunnel's address into links, in place of the configured one.
    #[doc(hidden)]
    pub fn set_tunnel_url(&self, url: Option<PublicUrl>) {
        *lock(&self.app.services.tunnel_url) = url;
    }

    /// Answers `GET /metrics` on `listener`.
    pub fn serve_metrics(&self, listener: TcpListener) {
        self.app.services.spawn(net::accept_scrapes(listener, self.app.services.clone()));
    }

    /// Opens an in-process connection, which speaks HTTP like any other but needs no port.
    pub fn connect(&self) -> DuplexStream {
        let (ours, theirs) = tokio::io::duplex(16 * 1024);
        net::admit(
            ours,
            Source { address: Ipv4Addr::LOCALHOST.into(), is_tunnel: false },
            None,
            &self.app,
            net::routes(self.app.clone()),
        );
        theirs
    }

    /// Closes every connection with code 1001, and closes the store. Takes 3 s at most.
    pub async fn stop(&self) {
        let services = &*self.app.services;
        let Services { store, tasks, stopping, .. } = services;
        stopping.cancel();
        self.app.sessions.end_all();
        services.abort_tasks();
        let close = async {
            services.mark_time().await.unwrap_or_else(|error| services.report(&error, None));
            store.close().await;
        };
        // Concurrently, so that a stalled connection does not delay releasing the rooms to other nodes.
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

/// A room that is in memory keeps its own time. This serves those that nobody has loaded since a restart.
async fn wake_due_rooms(services: Arc<Services>, rooms: Arc<RoomRouter>) {
    loop {
        let now = services.clock.now();
        let mut pause = MAINTENANCE_INTERVAL;
        for (room, due_ms) in services.store.due_rooms().await.unwrap_or_default() {
            pause = pause.min(Duration::from_millis(due_ms.saturating_sub(now)).max(Duration::from_secs(1)));
            if due_ms <= now {
                rooms.local.wake(room);
            }
        }
        sleep(pause).await;
    }
}

async fn run_maintenance(app: Arc<AppState>) {
    let AppState { services, limiter, .. } = &*app;
    let Services { clock, store, config, .. } = &**services;
    loop {
        sleep(MAINTENANCE_INTERVAL).await;
        limiter.forget_quiet_addresses();
        services.storage.forget_quiet_origins();
        // This catches up on an order that was missed while the store was down.
        drop(app.reload_restrictions().await);
        let abandoned_before = clock.now().saturating_sub(u64::from(config.limits.keep_days) * DAY_MS);
        match services.mark_time().await.and(store.expire(abandoned_before).await) {
            Ok(0) => {}
            Ok(rooms) => tracing::info!(rooms, "deleted abandoned rooms"),
            Err(error) => services.report(&error, None),
        }
        let unplayed_since =
            clock.wall_ms().saturating_sub(u64::from(config.limits.keep_puzzle_days) * DAY_MS);
        match store.archive().expire_puzzles(unplayed_since).await {
            Ok(0) => {}
            Ok(puzzles) => tracing::info!(puzzles, "deleted puzzles that nobody plays"),
            Err(error) => services.report(&error, None),
        }
        if let Err(error) =
            store.archive().trim_replays(u64::from(config.limits.replay_megabytes) << 20).await
        {
            services.report(&error, None);
        }
    }
}
