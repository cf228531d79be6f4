//! The rooms that are in this node's memory.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use sapper_protocol::{PlayerId, RoomCode};

use super::connection::RoomHandle;
use super::idle::IdleRooms;
use crate::room::publish::subscribers::ConnectionId;
use crate::services::Services;

/// Maps room codes to running actors, and issues connection ids.
pub(crate) struct LoadedRooms {
    pub(crate) services: Arc<Services>,
    pub(crate) rooms: Mutex<HashMap<RoomCode, Arc<RoomHandle>>>,
    pub(crate) idle: IdleRooms,
    next_id: AtomicU64,
}

impl LoadedRooms {
    pub(crate) fn new(services: Arc<Services>) -> Self {
        Self { services, rooms: Mutex::default(), idle: IdleRooms::default(), next_id: AtomicU64::new(0) }
    }

    /// Issues a connection id. Ids derive from the cluster's shared clock, so they stay ordered
    /// when a room moves to another node.
    pub(crate) fn connection_id(&self, player: PlayerId, earlier: Option<u64>) -> ConnectionId {
        self.next_id.fetch_max(
            (self.services.clock.now() << 16).max(earlier.map_or(0, |recency| recency + 1)),
            Ordering::Relaxed,
        );
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        ConnectionId { player, recency: earlier.unwrap_or(id), id }
    }
}
