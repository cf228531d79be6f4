//! What an operator can set. Each field is also a flag, a variable and a key of the settings file.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use clap::value_parser;
use ipnet::IpNet;
use sapper_protocol::MAX_MESSAGE_BYTES;
use url::Url;

/// How a server behaves.
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct Config {
    /// The address at which players reach this server, for invite links
    #[arg(long, value_name = "URL")]
    pub public_url: Option<PublicUrl>,
    /// Another web origin whose pages may connect
    #[arg(long, value_name = "URL", value_delimiter = ',')]
    pub allow_origin: Vec<PublicUrl>,
    /// An address or network whose X-Forwarded-For header is believed
    #[arg(long, value_name = "CIDR", value_delimiter = ',', value_parser = network)]
    pub trusted_proxy: Vec<IpNet>,
    /// Lift the per-connection and per-address limits and the limit on human speed, for benchmarks
    #[arg(long, value_parser = clap::builder::BoolishValueParser::new())]
    pub no_rate_limits: bool,
    /// Leave players' addresses out of the log
    #[arg(long, value_parser = clap::builder::BoolishValueParser::new())]
    pub no_log_addresses: bool,

    /// The limits.
    #[command(flatten, next_help_heading = "Limits")]
    pub limits: Limits,
}

/// Declares each limit once: its field, its flag, its default and the least value that works.
macro_rules! limits {
    ($($(#[doc = $help:literal])+ $name:ident = $default:expr, at least $least:literal;)+) => {
        /// How much a server accepts, and how long it waits.
        #[derive(Clone, Copy, Debug, clap::Args)]
        #[non_exhaustive]
        pub struct Limits {
            $(
                $(#[doc = $help])+
                #[arg(long, value_name = "N", default_value_t = $default, value_parser = value_parser!(u32).range($least..))]
                pub $name: u32,
            )+
        }

        impl Default for Limits {
            fn default() -> Self {
                Self { $($name: $default),+ }
            }
        }
    };
}

limits! {
    /// The longest message from a client
    max_message_bytes = MAX_MESSAGE_BYTES as u32, at least 1024;
    /// Messages that one connection may keep up
    messages_per_second = 100, at least 1;
    /// Messages that one connection may send at once
    message_burst = 400, at least 1;
    /// Open connections from one address; a browser opens up to seven while it loads
    connections_per_address = 512, at least 1;
    /// New rooms from one address
    rooms_per_minute = 120, at least 1;
    /// Wrong room and puzzle codes from one address
    wrong_codes_per_minute = 60, at least 1;
    /// Requests from one address for replays, QR codes, board files and health checks
    utility_requests_per_minute = 600, at least 1;
    /// What the games of one address may write to the store
    stored_megabytes_per_hour = 128, at least 1;
    /// Open connections in all
    max_connections = 20_000, at least 1;
    /// Rooms in memory
    max_rooms = 20_000, at least 1;
    /// Moves that may await their answers before the server counts as overloaded
    max_moves_under_way = 512, at least 1;
    /// Bots that may be making a move at one time
    max_bots = 200, at least 1;
    /// Members of one room, watchers included
    max_members = 1024, at least 2;
    /// Characters in a name
    max_name_chars = 32, at least 1;
    /// Characters in a chat message
    max_chat_chars = 500, at least 1;
    /// Time to finish the TLS handshake, and again the HTTP headers
    header_seconds = 10, at least 1;
    /// Time to say hello
    hello_seconds = 10, at least 1;
    /// How long a player may be offline before the others can go on without them
    grace_seconds = 60, at least 1;
    /// How long a room with nobody connected stays in memory
    idle_room_seconds = 60, at least 0;
    /// How long a room is stored after its last change
    keep_days = 60, at least 1;
    /// How long a puzzle is stored after it was last played
    keep_puzzle_days = 400, at least 365;
    /// Puzzles that one player may have
    puzzles_per_player = 200, at least 1;
    /// New puzzles from one address
    puzzles_per_hour = 30, at least 1;
    /// Exports, erasures and reports from one address
    data_requests_per_hour = 20, at least 1;
    /// Space for replays; past it those of the address that has most are deleted
    replay_megabytes = 2048, at least 1;
}

fn network(text: &str) -> Result<IpNet, ipnet::AddrParseError> {
    text.parse::<IpAddr>().map(IpNet::from).or_else(|_| text.parse())
}

/// An `http` or `https` address under which a server is reached.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicUrl(Url);

/// Some text is not a [`PublicUrl`].
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("write an http or https address such as https://mines.example.org")]
#[non_exhaustive]
pub struct PublicUrlError;

impl PublicUrl {
    pub(crate) fn has_origin_of(&self, other: &Url) -> bool {
        self.0.origin() == other.origin()
    }
}

impl FromStr for PublicUrl {
    type Err = PublicUrlError;

    fn from_str(text: &str) -> Result<Self, PublicUrlError> {
        let url = Url::parse(text).map_err(|_| PublicUrlError)?;
        let is_bare = url.query().is_none() && url.fragment().is_none() && !url.authority().contains('@');
        (is_bare && matches!(url.scheme(), "http" | "https")).then_some(Self(url)).ok_or(PublicUrlError)
    }
}

/// Omits the trailing slash, so that a route can be appended.
impl fmt::Display for PublicUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str().trim_end_matches('/'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_that_every_player_is_told_holds_no_credentials() {
        for (text, is_taken) in
            [("https://host/@path", true), ("https://me@host", false), ("https://:secret@host", false)]
        {
            assert_eq!(text.parse::<PublicUrl>().is_ok(), is_taken, "{text}");
        }
    }
}
