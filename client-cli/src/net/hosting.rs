//! The real server, run inside this process for `sapper play` and `sapper host`.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sapper_server::store::{OpenError, Sqlite};
use sapper_server::{Config, DEFAULT_PORT, ListenError, Server, listen};
use tokio::net::TcpListener;

use super::interfaces::reachable_addresses;
use super::tunnel::Tunnel;
use crate::address::ServerUrl;
use crate::storage::home::{Home, HomeError, ServerLocation};

/// How many ports to try, counting up from the default, when none is given.
const PORTS_TRIED: u16 = 20;

/// Why an in-process server could not be started.
#[derive(Debug, thiserror::Error)]
pub(crate) enum HostingError {
    #[error(transparent)]
    Home(#[from] HomeError),
    #[error(transparent)]
    Store(#[from] OpenError),
    #[error("{0}; choose another with --listen")]
    Listen(#[from] ListenError),
    #[error("{0}; the game's link names that port, so free it and resume again")]
    Rehost(ListenError),
    #[error("another terminal hosts this game; share it from there")]
    Elsewhere,
    #[error(transparent)]
    System(#[from] std::io::Error),
}

/// A server for one game, with no port. One without an `archive` leaves no records behind.
pub(crate) fn start_alone(folder: &Path, archive: Option<&Path>) -> Result<Server, HostingError> {
    let store =
        archive.map_or_else(|| Sqlite::open(folder), |archive| Sqlite::open_with_archive(folder, archive))?;
    Ok(Server::start(store, without_rate_limits()))
}

/// A server that only answers questions about the rounds that were played on this machine.
pub(crate) fn start_archive(home: &Home) -> Result<Server, HostingError> {
    Ok(Server::start(Sqlite::open_archive(&home.archive_folder()?)?, without_rate_limits()))
}

/// For a server that nobody else can reach.
fn without_rate_limits() -> Config {
    let mut config = Config::default();
    config.no_rate_limits = true;
    config
}

/// The server for one port. Each port has its own database, so old invite links work whenever that port is
/// hosted again, and hosts on different ports can run side by side.
pub(crate) struct Host {
    folder: PathBuf,
    archive: PathBuf,
    listen: SocketAddr,
    public_url: Option<String>,
    /// Empty while another `sapper` process with the same home folder serves the port.
    server: OnceLock<Arc<Server>>,
    pub(crate) tunnel: Tunnel,
}

impl Host {
    pub(crate) fn start(
        home: &Home,
        wanted: Option<SocketAddr>,
        public_url: Option<String>,
    ) -> Result<Self, HostingError> {
        let usual = |offset| listen((Ipv4Addr::UNSPECIFIED, DEFAULT_PORT + offset).into());
        let first_free =
            || (0..PORTS_TRIED).find_map(|offset| usual(offset).ok()).map_or_else(|| usual(0), Ok);
        let listener = wanted.map_or_else(first_free, listen)?;
        let host = Self::new(home, listener.local_addr()?, public_url)?;
        host.serve(Sqlite::open_with_archive(&host.folder, &host.archive)?, listener);
        Ok(host)
    }

    pub(crate) fn resume(
        home: &Home,
        listen: SocketAddr,
        public_url: Option<String>,
    ) -> Result<Self, HostingError> {
        let host = Self::new(home, listen, public_url)?;
        host.own_server()?;
        Ok(host)
    }

    pub(crate) fn location(&self) -> ServerLocation {
        ServerLocation::Hosted { listen: self.listen, public_url: self.public_url.clone() }
    }

    pub(crate) fn listen(&self) -> SocketAddr {
        self.listen
    }

    /// Our server, started if need be. `None` while another `sapper` process has the port's database open.
    pub(crate) fn own_server(&self) -> Result<Option<&Server>, HostingError> {
        if self.server.get().is_none() {
            match Sqlite::open_with_archive(&self.folder, &self.archive) {
                Err(OpenError::InUse(_)) => {}
                store => self.serve(store?, listen(self.listen).map_err(HostingError::Rehost)?),
            }
        }
        Ok(self.server.get().map(|server| &**server))
    }

    /// Opens a tunnel with `command`, or else with a program that is installed.
    pub(crate) fn share(&self, command: Option<String>) -> Result<(), HostingError> {
        Ok(self.tunnel.open(self.server.get().ok_or(HostingError::Elsewhere)?.clone(), command)?)
    }

    /// The addresses for links, the best first.
    pub(crate) fn addresses(&self) -> Vec<ServerUrl> {
        let local = reachable_addresses(self.listen).into_iter().map(|address| format!("http://{address}"));
        self.public_url.clone().into_iter().chain(local).filter_map(|url| url.parse().ok()).collect()
    }

    pub(crate) async fn stop(&self) {
        self.tunnel.close();
        if let Some(server) = self.server.get() {
            server.stop().await;
        }
    }

    fn new(home: &Home, listen: SocketAddr, public_url: Option<String>) -> Result<Self, HostingError> {
        let folder = home.server_folder(&format!("port-{}", listen.port()))?;
        Ok(Self {
            folder,
            archive: home.archive_folder()?,
            listen,
            public_url,
            server: OnceLock::new(),
            tunnel: Tunnel::default(),
        })
    }

    fn serve(&self, store: Sqlite, listener: TcpListener) {
        // Set the public URL, so that a browser on this machine shows the same invite link as the terminal.

        let mut config = Config::default();
        config.public_url = self.addresses().first().and_then(|url| url.to_string().parse().ok());
        self.server.get_or_init(|| Server::start(store, config).into()).serve(listener, None);
    }
}
