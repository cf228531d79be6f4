//! Rooms that nobody is in. They stay in memory for a while, but give way to any that is needed.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tokio::sync::Notify;

#[derive(Default)]
pub(crate) struct IdleRooms {
    rooms: AtomicUsize,
    space_needed: Notify,
}

struct Counted<'a>(&'a AtomicUsize);

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl IdleRooms {
    pub(crate) fn rooms(&self) -> usize {
        self.rooms.load(Ordering::Relaxed)
    }

    /// Counts the caller as idle until `time` has passed, or its space is needed.
    pub(crate) async fn wait_out(&self, time: Duration) {
        self.rooms.fetch_add(1, Ordering::Relaxed);
        let _counted = Counted(&self.rooms);
        let _ = tokio::time::timeout(time, self.space_needed.notified()).await;
    }

    /// Ends the wait of the room that has been idle longest.
    pub(crate) fn end_one(&self) {
        self.space_needed.notify_one();
    }
}
