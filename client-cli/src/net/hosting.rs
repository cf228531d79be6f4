//! The real server, run inside this process for `sapper play` and `sapper host`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use sapper_server::store::{OpenError, Sqlite};
use sapper_server::{Config, DEFAULT_PORT, ListenError, Server, listen};
use tokio::net::TcpListener;

use crate::storage::home::{Home, HomeError, ServerLocation};

/// How many ports to try, counting up from the default, when none is given.
const PORTS_TRIED: u16 = 20;

/// Interfaces of containers, virtual machines and tunnels, which a friend on the LAN cannot reach.
const VIRTUAL_INTERFACES: [&str; 11] =
    ["docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "lxc", "cni", "tun", "utun", "wg"];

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
    server: OnceLock<Server>,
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
        Ok(self.server.get())
    }

    pub(crate) async fn stop(&self) {
        if let Some(server) = self.server.get() {
            server.stop().await;
        }
    }

    fn new(home: &Home, listen: SocketAddr, public_url: Option<String>) -> Result<Self, HostingError> {
        let folder = home.server_folder(&format!("port-{}", listen.port()))?;
        Ok(Self { folder, archive: home.archive_folder()?, listen, public_url, server: OnceLock::new() })
    }

    fn serve(&self, store: Sqlite, listener: TcpListener) {
        // Set the public URL, so that a browser on this machine shows the same invite link as the terminal.
        let public_url =
            self.public_url.clone().unwrap_or_else(|| format!("http://{}", reachable_address(self.listen)));
        let mut config = Config::default();
        config.public_url = public_url.parse().ok();
        self.server.get_or_init(|| Server::start(store, config)).serve(listener, None);
    }
}

/// The address under which others reach a port. It is read from the interfaces; nothing is sent.
fn reachable_address(listen: SocketAddr) -> SocketAddr {
    if !listen.ip().is_unspecified() {
        return listen;
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let working = interfaces.iter().filter(|interface| interface.oper_status != if_addrs::IfOperStatus::Down);
    (best_address(working.map(|interface| (interface.name.as_str(), interface.ip()))), listen.port()).into()
}

fn best_address<'a>(interfaces: impl Iterator<Item = (&'a str, IpAddr)>) -> Ipv4Addr {
    let usable = interfaces.filter_map(|(name, address)| match address {
        IpAddr::V4(address) if !address.is_loopback() => Some((name, address)),
        _ => None,
    });
    let drawbacks = |&(name, address): &(&str, Ipv4Addr)| {
        let is_virtual = VIRTUAL_INTERFACES.iter().any(|prefix| name.to_lowercase().starts_with(prefix));
        (address.is_link_local(), is_virtual, !address.is_private())
    };
    usable.min_by_key(drawbacks).map_or(Ipv4Addr::LOCALHOST, |(_, address)| address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_link_names_the_lan_before_a_bridge_and_loopback_last() {
        let interfaces = [
            ("lo", "127.0.0.1"),
            ("eth1", "169.254.3.4"),
            ("docker0", "172.17.0.1"),
            ("eth0", "203.0.113.5"),
            ("wlan0", "192.168.1.20"),
        ];
        for known in 1..=interfaces.len() {
            let best =
                best_address(interfaces[..known].iter().map(|&(name, ip)| (name, ip.parse().unwrap())));
            assert_eq!(best.to_string(), interfaces[known - 1].1);
        }
    }
}
