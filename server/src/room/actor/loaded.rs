//! The rooms that are in this node's memory, and the tickets into them.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use sapper_protocol::{PlayerId, RoomCode};

use super::connection::Handle;
use super::idle::Idleness;
use crate::room::publish::subscribers::Ticket;
use crate::services::Services;

pub(crate) struct Loaded {
    pub(crate) services: Arc<Services>,
    pub(crate) rooms: Mutex<HashMap<RoomCode, Arc<Handle>>>,
    pub(crate) idleness: Idleness,
    tickets: AtomicU64,
}

impl Loaded {
    pub(crate) fn new(services: Arc<Services>) -> Self {
        Self { services, rooms: Mutex::default(), idleness: Idleness::default(), tickets: AtomicU64::new(0) }
    }

    /// Tickets follow the clock that the nodes share, so they still compare once a room has moved.
    pub(crate) fn ticket(&self, player: PlayerId, earlier: Option<u64>) -> Ticket {
        self.tickets.fetch_max(
            (self.services.clock.now() << 16).max(earlier.map_or(0, |recency| recency + 1)),
            Ordering::Relaxed,
        );
        let id = self.tickets.fetch_add(1, Ordering::Relaxed);
        Ticket { player, recency: earlier.unwrap_or(id), id }
    }
}
