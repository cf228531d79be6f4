//! The addresses under which others on the network reach this machine.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};

/// How the names of the adapters of VPNs, containers and virtual machines begin. A friend on the LAN cannot reach those.
const VIRTUAL: &str = "br- bridge cni docker ipsec lxc lxd nordlynx podman proton tailscale tap tun utun vboxnet veth virbr virtualbox vmnet vmware wg wireguard zerotier zt";

/// The best first. It is never empty.
pub(super) fn reachable_addresses(listen: SocketAddr) -> Vec<SocketAddr> {
    if !listen.ip().is_unspecified() {
        return vec![listen];
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let working = interfaces.iter().filter(|interface| interface.oper_status != if_addrs::IfOperStatus::Down);
    let addresses =
        ranked(working.map(|interface| (interface.name.as_str(), interface.ip())), default_route());
    addresses.into_iter().map(|address| (address, listen.port()).into()).collect()
}

/// Connecting a UDP socket sends nothing. It only makes the system choose the address that it would send from.
fn default_route() -> Option<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect((Ipv4Addr::new(192, 0, 2, 1), 9)).ok()?;
    Some(socket.local_addr().ok()?.ip())
}

fn ranked<'a>(
    interfaces: impl Iterator<Item = (&'a str, IpAddr)>,
    default_route: Option<IpAddr>,
) -> Vec<Ipv4Addr> {
    let usable = interfaces.filter_map(|(name, address)| match address {
        IpAddr::V4(address) if !address.is_loopback() => Some((name.to_lowercase(), address)),
        _ => None,
    });
    let mut usable: Vec<_> = usable.collect();
    usable.sort_by_key(|(name, address)| {
        let is_virtual = VIRTUAL.split(' ').any(|prefix| name.starts_with(prefix));
        (address.is_link_local(), is_virtual, default_route != Some((*address).into()), !address.is_private())
    });
    let only_loopback = usable.is_empty().then_some(Ipv4Addr::LOCALHOST);
    usable.into_iter().map(|(_, address)| address).chain(only_loopback).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_route_comes_first_unless_it_is_a_vpn() {
        let interfaces = [
            ("lo", "127.0.0.1"),
            ("eth1", "169.254.3.4"),
            ("tailscale0", "100.64.0.1"),
            ("eth0", "10.0.0.5"),
            ("wlan0", "192.168.1.20"),
        ];
        let order = |known: usize, route: &str| {
            let addresses = ranked(
                interfaces[..known].iter().map(|&(name, ip)| (name, ip.parse().unwrap())),
                route.parse().ok(),
            );
            addresses.iter().map(Ipv4Addr::to_string).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(order(5, "192.168.1.20"), "192.168.1.20 10.0.0.5 100.64.0.1 169.254.3.4");
        assert_eq!(order(4, "100.64.0.1"), "10.0.0.5 100.64.0.1 169.254.3.4");
        assert_eq!(order(1, ""), "127.0.0.1");
    }
}
