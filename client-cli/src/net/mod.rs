//! Networking: connecting to a server, hosting one, and keeping a room's view current.

mod connection;
mod dial;
pub(crate) mod hosting;
mod interfaces;
mod link;
mod old_server;
mod session;
pub(crate) mod tunnel;

pub(crate) use connection::Connection;
pub(crate) use dial::Route;
pub(crate) use link::Link;
use sapper_guide::phrases;
use sapper_protocol::{ErrorCode, Refusal};
use sapper_server::TlsError;
pub(crate) use session::{Session, Update};

use crate::game::view::{Disconnect, UnknownGame};

/// Why a connection or a request failed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NetError {
    #[error("cannot reach {server} ({cause}); check the address, and that the server or host is running")]
    Unreachable { server: String, cause: String },
    #[error("cannot trust {server} ({cause}); {advice}")]
    Untrusted { server: String, cause: String, advice: &'static str },
    #[error(transparent)]
    Authority(#[from] TlsError),
    #[error("{server} turned the connection away: {answer}")]
    TurnedAway { server: String, answer: String },
    #[error("{server} has moved to {to}; use that address")]
    Moved { server: String, to: String },
    #[error("the server {0}")]
    Lost(&'static str),
    #[error("{}", phrases::SERVER_STOPPED)]
    Stopped,
    #[error("the server sent something unreadable: {0}")]
    Unreadable(String),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    UnknownGame(#[from] UnknownGame),
}

impl NetError {
    fn disconnect(&self) -> Disconnect {
        match self {
            Self::Stopped => Disconnect::Stopped,
            Self::Unreachable { .. } | Self::Lost(_) => Disconnect::Silent,
            _ => Disconnect::Answered,
        }
    }

    pub(crate) fn is_seat_gone(&self) -> bool {
        matches!(self, Self::Refused(Refusal { code: ErrorCode::NoSuchRoom | ErrorCode::Removed, .. }))
    }

    pub(crate) fn seat_lost(link: Option<String>) -> Self {
        let way_back =
            link.map(|link| format!("; to get back in, run: sapper join {link}")).unwrap_or_default();
        ErrorCode::Removed.because(format!("{}{way_back}", phrases::SEAT_LOST)).into()
    }
}
