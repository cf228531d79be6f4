//! The real server, run inside this process for `sapper play` and `sapper host`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use sapper_server::store::{OpenError, Sqlite};
use sapper_server::{Config, DEFAULT_PORT, ListenError, Server, listen};
use tokio::net::TcpListener;

use crate::error::Error;
use crate::home::Home;

/// How many ports from the usual one on are tried when none is asked for.
const PORTS_TRIED: u16 = 20;

/// Interfaces of containers, virtual machines and tunnels, which a friend on the LAN cannot reach.
const VIRTUAL_INTERFACES: [&str; 11] =
    ["docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "lxc", "cni", "tun", "utun", "wg"];

/// A server for one game, with no port. Nobody else can reach it, so nothing is rationed.
pub(crate) fn start_alone(home: &Home, folder: &str) -> Result<Server, Error> {
    let store = Sqlite::open(&home.server_folder(folder)?)?;
    Ok(Server::start(store, Config { no_rate_limits: true, ..Config::default() }))
}

pub(crate) fn open_port(wanted: Option<SocketAddr>) -> Result<TcpListener, ListenError> {
    let usual = |offset| listen((Ipv4Addr::UNSPECIFIED, DEFAULT_PORT + offset).into());
    match wanted {
        Some(address) => listen(address),
        None => (0..PORTS_TRIED).find_map(|offset| usual(offset).ok()).map_or_else(|| usual(0), Ok),
    }
}

/// Each port has a database of its own, so every link that was ever given out for a port works
/// whenever that port is hosted again, and hosts on other ports run side by side.
pub(crate) fn start_hosted(
    home: &Home,
    listener: TcpListener,
    public_url: Option<&str>,
) -> Result<Server, Error> {
    let store = open_store(home, listener.local_addr()?.port())?;
    let config = Config { public_url: public_url.and_then(|url| url.parse().ok()), ..Config::default() };
    let server = Server::start(store, config);
    server.serve(listener, None);
    Ok(server)
}

/// Whether another `sapper` under this home is the one that has the port.
pub(crate) fn is_hosted_next_door(home: &Home, port: u16) -> bool {
    matches!(open_store(home, port), Err(Error::Store(OpenError::InUse(_))))
}

fn open_store(home: &Home, port: u16) -> Result<Sqlite, Error> {
    Ok(Sqlite::open(&home.server_folder(&format!("port-{port}"))?)?)
}

/// The address under which others reach a port. It is read from the interfaces; nothing is sent.
pub(crate) fn reachable_address(listen: SocketAddr) -> SocketAddr {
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
