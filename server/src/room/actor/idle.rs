//! Empty rooms stay in memory for a while, but are evicted early when another room needs the space.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tokio::sync::Notify;

/// Counts the idle rooms, and wakes one to be evicted when space is needed.
#[derive(Default)]
pub(crate) struct IdleRooms {
    rooms: AtomicUsize,
    space_needed: Notify,
}

/// Decrements the count of idle rooms when it is dropped.
struct IdleGuard<'a>(&'a AtomicUsize);

impl Drop for IdleGuard<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl IdleRooms {
    pub(crate) fn rooms(&self) -> usize {
        self.rooms.load(Ordering::Relaxed)
    }

    /// Counts the calling room as idle until `time` has passed or it is evicted.
    pub(crate) async fn wait_idle(&self, time: Duration) {
        self.rooms.fetch_add(1, Ordering::Relaxed);
        let _counted = IdleGuard(&self.rooms);
        let _ = tokio::time::timeout(time, self.space_needed.notified()).await;
    }

    /// Evicts the room that has been idle longest, by ending its wait.
    pub(crate) fn evict_oldest(&self) {
        self.space_needed.notify_one();
    }
}
