//! The receiving side of a room actor's command queue.

use std::sync::Arc;

use futures_util::StreamExt;
use sapper_protocol::{Refusal, RoomCode};

use super::connection::{Command, Commands, RoomHandle};
use super::loaded::LoadedRooms;
use crate::lock;
use crate::store::Owner;

/// Receives a room's commands. Dropping it removes the room from [`LoadedRooms`].
pub(crate) struct Inbox {
    pub(crate) code: RoomCode,
    pub(crate) receiver: Commands,
    pub(crate) handle: Arc<RoomHandle>,
    pub(crate) loaded: Arc<LoadedRooms>,
}

impl Inbox {
    pub(crate) async fn receive(&mut self) -> Option<Command> {
        self.receiver.next().await
    }

    /// A command that is waiting already.
    pub(crate) fn try_receive(&mut self) -> Option<Command> {
        self.receiver.try_recv().ok()
    }

    pub(crate) fn redirect_to(&self, owner: Owner) {
        self.handle.owner.get_or_init(|| owner.into());
    }

    /// Sets the error that the room's connections receive when it stops.
    pub(crate) fn set_stop_reason(&self, cause: Refusal) {
        self.handle.stop_reason.get_or_init(|| cause);
    }

    /// Removes the room from [`LoadedRooms`]. Returns `false` instead if a command, such as a join,
    /// is queued.
    pub(crate) fn retire(&self) -> bool {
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
