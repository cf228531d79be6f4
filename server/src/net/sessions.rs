//! Who is connected to this node, so that an operator can list and disconnect them.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use futures_util::future::AbortHandle;
use sapper_protocol::{ErrorCode, PlayerId, Refusal, RoomCode};
use serde::{Deserialize, Serialize};

use crate::lock;

/// One connection that has said `hello`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Connected {
    pub(crate) player: PlayerId,
    pub(crate) name: String,
    pub(crate) address: IpAddr,
    pub(crate) room: Option<RoomCode>,
}

/// Why a connection is ended from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kick {
    Banned,
    /// Clients reconnect by themselves, and so get their new name.
    Renamed,
    Erased,
}

impl Kick {
    /// What the client is told, unless it should just reconnect.
    pub(super) fn refusal(self) -> Option<Refusal> {
        match self {
            Self::Banned => Some(banned()),
            Self::Renamed => None,
            Self::Erased => Some(ErrorCode::Removed.because("your data has been erased")),
        }
    }
}

pub(super) fn banned() -> Refusal {
    ErrorCode::Banned.because("the operator of this server has banned you")
}

struct Entry {
    who: Connected,
    end: AbortHandle,
    kick: Option<Kick>,
    /// It is erasing its own player, and awaits the answer.
    is_spared: bool,
}

/// This node's connections.
#[derive(Default)]
pub(crate) struct Sessions {
    entries: Mutex<HashMap<u64, Box<Entry>>>,
    next_id: AtomicU64,
}

/// Keeps a connection in [`Sessions`] until it is dropped.
pub(super) struct Registration<'a> {
    sessions: &'a Sessions,
    id: u64,
}

impl Sessions {
    /// A kick aborts `end`.
    pub(super) fn register(&self, who: Connected, end: AbortHandle) -> Registration<'_> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        lock(&self.entries).insert(id, Entry { who, end, kick: None, is_spared: false }.into());
        Registration { sessions: self, id }
    }

    pub(crate) fn list(&self) -> Vec<Connected> {
        lock(&self.entries).values().map(|entry| entry.who.clone()).collect()
    }

    pub(crate) fn end_all(&self) {
        lock(&self.entries).values().for_each(|entry| entry.end.abort());
    }

    pub(crate) fn kick(&self, kick: Kick, applies: impl Fn(&Connected) -> bool) {
        for entry in lock(&self.entries).values_mut().filter(|entry| applies(&entry.who)) {
            if !(kick == Kick::Erased && std::mem::take(&mut entry.is_spared)) {
                entry.kick.get_or_insert(kick);
                entry.end.abort();
            }
        }
    }
}

impl Registration<'_> {
    pub(super) fn set_room(&self, room: Option<RoomCode>) {
        self.with(|entry| entry.who.room = room);
    }

    pub(super) fn spare_from_erasure(&self) {
        self.with(|entry| entry.is_spared = true);
    }

    pub(super) fn kick(&self) -> Option<Kick> {
        self.with(|entry| entry.kick)?
    }

    fn with<T>(&self, work: impl FnOnce(&mut Entry) -> T) -> Option<T> {
        lock(&self.sessions.entries).get_mut(&self.id).map(|entry| work(entry))
    }
}

impl Drop for Registration<'_> {
    fn drop(&mut self) {
        lock(&self.sessions.entries).remove(&self.id);
    }
}
