//! Parses server addresses and invite links, however they were typed or pasted.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::str::FromStr;

use sapper_protocol::{IdError, RoomCode};
use sapper_server::DEFAULT_PORT;
use serde_with::{DeserializeFromStr, SerializeDisplay};
use url::{Host, Url};

/// Why a server address or an invite link could not be parsed.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum AddressError {
    #[error("{0:?} is not a server's address; write it like http://192.168.1.20:7878")]
    Server(String),
    #[error("that is not a whole invite link; one looks like http://192.168.1.20:7878/r/K7QM2XHD")]
    Link,
    #[error("that is a room's link; a puzzle's has /p/ in it")]
    NotPuzzle,
    #[error("a room code needs its server; add --server URL, or give the whole link")]
    NoServer,
    #[error("{code:?} is not a code: {cause}")]
    Code { code: String, cause: IdError },
}

/// A server's base URL, with the scheme `http` or `https`.
#[derive(Clone, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub(crate) struct ServerUrl(Url);

/// From where an address can be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    ThisMachine,
    LocalNetwork,
    Anywhere,
}

impl ServerUrl {
    /// The URL that reaches a server on this machine that listens on `listen`.
    pub(crate) fn on_this_machine(mut listen: SocketAddr) -> Result<Self, AddressError> {
        if listen.ip().is_unspecified() {
            listen.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        format!("http://{listen}").parse()
    }

    pub(crate) fn is_secure(&self) -> bool {
        self.0.scheme() == "https"
    }

    /// An IPv6 address comes without its brackets.
    pub(crate) fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default().trim_matches(['[', ']'])
    }

    pub(crate) fn port(&self) -> u16 {
        self.0.port_or_known_default().unwrap_or(DEFAULT_PORT)
    }

    pub(crate) fn has_path(&self) -> bool {
        self.0.path() != "/"
    }

    pub(crate) fn socket_url(&self) -> String {
        format!("{self}/ws").replacen("http", "ws", 1)
    }

    pub(crate) fn invite_link(&self, room: RoomCode) -> String {
        format!("{self}/r/{room}")
    }

    pub(crate) fn reach(&self) -> Reach {
        match (self.host().parse(), self.host()) {
            (Ok(address), _) if IpAddr::is_loopback(&address) || address.is_unspecified() => {
                Reach::ThisMachine
            }
            (Ok(IpAddr::V4(address)), _) if address.is_private() || address.is_link_local() => {
                Reach::LocalNetwork
            }
            (Ok(IpAddr::V6(address)), _) if address.is_unique_local() => Reach::LocalNetwork,
            (Err(_), "localhost") => Reach::ThisMachine,
            (Err(_), name) if !name.contains('.') || name.ends_with(".local") => Reach::LocalNetwork,
            _ => Reach::Anywhere,
        }
    }
}

impl FromStr for ServerUrl {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let text = unwrap_pasted(text);
        let url = |scheme: &str, rest: &str| {
            let mut url =
                Url::parse(&format!("{scheme}://{rest}")).ok().filter(|url| url.username().is_empty())?;
            let path = url.path().trim_end_matches('/').trim_end_matches("/ws").to_owned();
            url.set_path(&path);
            url.set_query(None);
            url.set_fragment(None);
            Some(Self(url))
        };
        let found = match text.split_once("://").map(|(scheme, rest)| (scheme.to_ascii_lowercase(), rest)) {
            Some((scheme, rest)) if scheme == "http" || scheme == "ws" => url("http", rest),
            Some((scheme, rest)) if scheme == "https" || scheme == "wss" => url("https", rest),
            Some(_) => None,
            None => {
                url("http", text).zip(url("https", text)).map(|(plain, secure)| guess_scheme(plain, secure))
            }
        };
        found.ok_or_else(|| AddressError::Server(text.into()))
    }
}

/// A public domain name without a port is assumed to be an https site. Anything else is assumed to be a plain
/// http server, unless its port is 443.
fn guess_scheme(mut plain: ServerUrl, secure: ServerUrl) -> ServerUrl {
    let is_site = plain.reach() == Reach::Anywhere && matches!(plain.0.host(), Some(Host::Domain(_)));
    // `Url::port` hides the scheme's default port, so ask both URLs whether a port was typed.
    match plain.0.port().or(secure.0.port()) {
        Some(443) => secure,
        Some(_) => plain,
        None if is_site => secure,
        None => {
            let _ = plain.0.set_port(Some(DEFAULT_PORT));
            plain
        }
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str().trim_end_matches('/'))
    }
}

/// What a link leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Room(RoomCode),
    Puzzle(RoomCode),
}

/// Reads the link of a room or a puzzle, or a bare room code that belongs to `server`.
pub(crate) fn read_invite(
    text: &str,
    server: Option<ServerUrl>,
) -> Result<(ServerUrl, Target), AddressError> {
    let code = |code: &str| code.parse().map_err(|cause| AddressError::Code { code: code.into(), cause });
    let text = unwrap_pasted(text);
    let lower = text.to_ascii_lowercase();
    match (lower.rfind("/r/").max(lower.rfind("/p/")), server) {
        (Some(at), _) => {
            let address = text[..at]
                .rsplit(|c: char| c.is_whitespace() || "：，（「".contains(c))
                .next()
                .filter(|address| !address.is_empty())
                .ok_or(AddressError::Link)?;
            let tail = text[at + "/r/".len()..].replace("%20", " ");
            let tail = RoomCode::leading(&tail);
            let first_word = unwrap_pasted(tail.split_whitespace().next().unwrap_or_default());
            let target = if lower[at..].starts_with("/p/") { Target::Puzzle } else { Target::Room };
            Ok((address.parse()?, target(code(first_word).or_else(|_| code(tail))?)))
        }
        (None, _) if text.contains(['/', ':', '.']) => Err(AddressError::Link),
        (None, server) => Ok((server.ok_or(AddressError::NoServer)?, Target::Room(code(text)?))),
    }
}

/// Strips the punctuation and whitespace that surround a link in a chat message.
fn unwrap_pasted(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "<>()\"'`.,;!\u{200b}".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link(text: &str) -> Result<String, AddressError> {
        read_invite(text, None).map(|(server, target)| match target {
            Target::Room(room) => server.invite_link(room),
            Target::Puzzle(code) => format!("{server}/p/{code}"),
        })
    }

    #[test]
    fn a_link_reads_however_it_was_pasted() {
        for pasted in [
            "http://192.168.1.20:7878/r/K7QM2XHD",
            "ws://192.168.1.20:7878/r/k7qm2xhd/",
            "  192.168.1.20:7878/r/K7QM-2XHD \n",
            "192.168.1.20/r/K7QM 2XHD",
            "<HTTP://192.168.1.20:7878/R/K7QM2XHD?from=chat#top>.",
            "来玩：http://192.168.1.20:7878/r/K7QM2XHD。明天见",
            "(http://192.168.1.20:7878/r/K7QM2XHD)…",
            "come play: http://192.168.1.20:7878/r/K7QM2XHD, it is hard",
        ] {
            assert_eq!(link(pasted).as_deref(), Ok("http://192.168.1.20:7878/r/K7QM2XHD"), "{pasted}");
        }
    }

    #[test]
    fn a_server_reads_with_or_without_its_scheme() {
        for (typed, socket) in [
            ("localhost", "ws://localhost:7878/ws"),
            ("box:80", "ws://box/ws"),
            ("[::1]:9", "ws://[::1]:9/ws"),
            ("mines.example.org", "wss://mines.example.org/ws"),
            ("mines.example.org:7878", "ws://mines.example.org:7878/ws"),
            ("wss://mines.example.org/play/ws/", "wss://mines.example.org/play/ws"),
        ] {
            assert_eq!(typed.parse::<ServerUrl>().unwrap().socket_url(), socket);
        }
    }

    #[test]
    fn what_is_missing_is_named() {
        assert_eq!(link("K7QM2XHD"), Err(AddressError::NoServer));
        assert_eq!(link("http://box:7878"), Err(AddressError::Link));
        assert!(matches!(link("box/r/K7QM"), Err(AddressError::Code { .. })));
        assert!(matches!(link("ftp://box/r/K7QM2XHD"), Err(AddressError::Server(_))));
    }
}
