//! Moderation, export and erasure. An [`Admin`] changes the archive itself. Rooms and connections belong to
//! the running servers, so it sends those an [`Order`].

mod export;
mod logged;
mod orders;
mod restrictions;
mod rewrite;

use std::time::SystemTime;

pub(crate) use logged::{LoggedCommand, LoggedTarget};
pub(crate) use orders::{Nodes, Order, take_orders};
pub(crate) use restrictions::{BanTarget, Restrictions};
use sapper_protocol::{Millis, RoomCode};

use crate::store::{AdminStore, StoreError};

/// What the others' games show in place of a player who has been erased.
pub(crate) const ERASED_NAME: &str = "erased player";

/// The store, and the way to the servers that use it.
#[derive(Clone, Copy)]
pub(crate) struct Admin<'a> {
    pub(crate) store: AdminStore<'a>,
    pub(crate) nodes: Nodes<'a>,
}

/// Why a command was not carried out whole. Each is safe to run again.
#[derive(Debug, thiserror::Error)]
pub(crate) enum AdminError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("only {replied} of {asked} running servers answered; try again")]
    Silent { replied: usize, asked: usize },
    #[error("room {0} could not be changed: it may be damaged, or in the hands of a server of release 1.0")]
    Room(RoomCode),
}

pub(crate) fn wall_ms() -> Millis {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as Millis
}
