//! A room's own end of its queue, and the list of the rooms that have one.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use futures_util::StreamExt;
use sapper_protocol::{PlayerId, Refusal, RoomCode};

use super::audience::Ticket;
use super::idleness::Idleness;
use super::mail::{self, Outbox};
use super::presence::{Command, Commands, Handle, Presence};
use crate::lock;
use crate::services::Services;
use crate::store::Owner;

/// The rooms that are in this node's memory.
pub(super) struct Loaded {
    pub(super) services: Arc<Services>,
    pub(super) rooms: Mutex<HashMap<RoomCode, Arc<Handle>>>,
    pub(super) idleness: Idleness,
    tickets: AtomicU64,
}

impl Loaded {
    pub(super) fn new(services: Arc<Services>) -> Self {
        Self { services, rooms: Mutex::default(), idleness: Idleness::default(), tickets: AtomicU64::new(0) }
    }

    /// Tickets follow the clock that the nodes share, so they still compare once a room has moved.
    pub(super) fn ticket(&self, player: PlayerId, earlier: Option<u64>) -> Ticket {
        self.tickets.fetch_max(
            (self.services.clock.now() << 16).max(earlier.map_or(0, |recency| recency + 1)),
            Ordering::Relaxed,
        );
        let id = self.tickets.fetch_add(1, Ordering::Relaxed);
        Ticket { player, recency: earlier.unwrap_or(id), id }
    }
}

/// The room counts as [`Loaded`] for as long as this lives.
pub(super) struct Inbox {
    pub(super) code: RoomCode,
    pub(super) receiver: Commands,
    pub(super) handle: Arc<Handle>,
    pub(super) loaded: Arc<Loaded>,
}

impl Inbox {
    pub(super) async fn receive(&mut self) -> Option<Command> {
        self.receiver.next().await
    }

    /// A place for a member who needs no connection, and the outbox that leads to it.
    pub(super) fn presence_for(&self, player: PlayerId) -> (Presence, Outbox) {
        let (ticket, (outbox, mailbox)) = (self.loaded.ticket(player, None), mail::channel());
        (Presence { code: self.code, ticket, room: self.handle.clone(), mailbox }, outbox)
    }

    pub(super) fn refer_to(&self, owner: Owner) {
        self.handle.owner.get_or_init(|| owner.into());
    }

    /// Says what the room's connections are to be told when it stops.
    pub(super) fn blame(&self, cause: Refusal) {
        self.handle.stopped_by.get_or_init(|| cause);
    }

    /// Takes the room off the list, unless someone is just arriving.
    pub(super) fn retire(&self) -> bool {
        let mut rooms = lock(&self.loaded.rooms);
        !self.handle.has_commands() && rooms.remove(&self.code).is_some()
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.loaded.services.metrics.rooms.dec();
        let mut rooms = lock(&self.loaded.rooms);
        if rooms.get(&self.code).is_some_and(|current| Arc::ptr_eq(current, &self.handle)) {
            rooms.remove(&self.code);
        }
    }
}
