//! Notices when moves come in faster than the server gets through them.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use tokio::time::Instant;

use crate::lock;

/// Refusing shortens the queue at once, so an overload is taken to last this much longer.
const OVERLOAD_HOLD: Duration = Duration::from_millis(500);

pub(crate) struct LoadMonitor {
    most: u32,
    under_way: AtomicU32,
    last_excess: Mutex<Option<Instant>>,
}

/// Counts as a request under way for as long as it lives.
pub(super) struct Counted<'a>(&'a LoadMonitor);

impl LoadMonitor {
    pub(crate) fn new(most: u32) -> Self {
        Self { most, under_way: AtomicU32::new(0), last_excess: Mutex::default() }
    }

    pub(super) fn count(&self) -> Counted<'_> {
        if self.under_way.fetch_add(1, Ordering::Relaxed) >= self.most {
            *lock(&self.last_excess) = Some(Instant::now());
        }
        Counted(self)
    }

    pub(super) fn is_too_high(&self) -> bool {
        lock(&self.last_excess).is_some_and(|last| last.elapsed() < OVERLOAD_HOLD)
    }
}

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.under_way.fetch_sub(1, Ordering::Relaxed);
    }
}
