//! Checks a handshake's `X-Forwarded-For` and `Origin` headers against the configuration.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use axum::http::HeaderMap;
use axum::http::header::{HOST, ORIGIN};
use url::Url;

use crate::{Config, PublicUrl};

pub(super) fn is_trusted_proxy(config: &Config, address: IpAddr) -> bool {
    config.trusted_proxy.iter().any(|network| network.contains(&address.to_canonical()))
}

/// Finds the client's address: walks `X-Forwarded-For` back from `peer` while the sender is a trusted proxy.
pub(super) fn client_address(config: &Config, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().map(|line| line.to_str().unwrap_or_default());
    let mut client = peer;
    for hop in lines.flat_map(|line| line.split(',')).map(str::trim).rev() {
        match hop.parse().or_else(|_| hop.parse::<SocketAddr>().map(|with_port| with_port.ip())) {
            Ok(earlier) if is_trusted_proxy(config, client) => client = earlier,
            _ => break,
        }
    }
    client
}

/// The address that a tunnel service has added last. A bare tunnel adds none, and its connections then
/// count one by one, under made-up addresses.
pub(super) fn tunnelled_address(headers: &HeaderMap) -> IpAddr {
    let last = headers
        .get_all("x-forwarded-for")
        .iter()
        .next_back()
        .and_then(|line| line.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
    last.unwrap_or_else(|| Ipv6Addr::from_bits(0xfd << 120 | rand::random::<u128>() >> 8).into())
}

/// Browsers always send `Origin` and other programs do not, so a request without it is allowed.
pub(super) fn is_origin_allowed(config: &Config, tunnel: Option<&PublicUrl>, headers: &HeaderMap) -> bool {
    let Some(origin) = headers.get(ORIGIN) else { return true };
    let Some(origin) = origin.to_str().ok().and_then(|origin| Url::parse(origin).ok()) else { return false };
    // Behind a proxy this server's scheme is unknown, so the origin's is assumed.
    let host = headers.get(HOST).and_then(|host| host.to_str().ok());
    let own = host.and_then(|host| Url::parse(&format!("{}://{host}", origin.scheme())).ok());
    own.is_some_and(|own| own.origin() == origin.origin())
        || config
            .public_url
            .iter()
            .chain(tunnel)
            .chain(&config.allow_origin)
            .any(|url| url.has_origin_of(&origin))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(pairs: &[(&'static str, &str)]) -> HeaderMap {
        pairs.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect()
    }

    #[test]
    fn a_forwarded_address_is_believed_only_from_a_proxy() {
        let config = Config { trusted_proxy: vec!["127.0.0.0/30".parse().unwrap()], ..Config::default() };
        for (peer, forwarded, client) in [
            ("127.0.0.9", "192.0.2.1", "127.0.0.9"),
            ("127.0.0.1", "192.0.2.1", "192.0.2.1"),
            ("127.0.0.1", "192.0.2.66, 192.0.2.1:4000", "192.0.2.1"),
            ("::ffff:127.0.0.1", "192.0.2.1, 127.0.0.2", "192.0.2.1"),
            ("127.0.0.1", "192.0.2.1, junk", "127.0.0.1"),
        ] {
            let found =
                client_address(&config, peer.parse().unwrap(), &headers(&[("x-forwarded-for", forwarded)]));
            assert_eq!(found.to_string(), client, "{forwarded} from {peer}");
        }
    }

    #[test]
    fn an_origin_is_absent_or_own_or_configured() {
        let config = Config {
            public_url: "https://mines.example/play".parse().ok(),
            allow_origin: vec!["https://blog.example".parse().unwrap()],
            ..Config::default()
        };
        let allows =
            |origin| is_origin_allowed(&config, None, &headers(&[("host", "box:7878"), ("origin", origin)]));
        assert!(is_origin_allowed(&config, None, &headers(&[("host", "box:7878")])));
        for own in ["http://box:7878", "https://BOX:7878", "https://mines.example", "https://blog.example"] {
            assert!(allows(own), "{own}");
        }
        for foreign in
            ["null", "", "http://box", "http://box:7878.evil.example", "http://blog.example", "x://box:7878"]
        {
            assert!(!allows(foreign), "{foreign}");
        }
    }
}
