//! Detects overload: requests arrive faster than the server answers them.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use tokio::time::Instant;

use crate::lock;

/// Load shedding shortens the queue at once, so an overload is assumed to last this much longer.
const OVERLOAD_HOLD: Duration = Duration::from_millis(500);

/// Counts the room requests in flight, and reports overload when there are too many.
pub(crate) struct LoadMonitor {
    most: u32,
    under_way: AtomicU32,
    last_excess: Mutex<Option<Instant>>,
}

/// Counts as one request in flight until it is dropped.
pub(crate) struct InFlight<'a>(&'a LoadMonitor);

impl LoadMonitor {
    pub(crate) fn new(most: u32) -> Self {
        Self { most, under_way: AtomicU32::new(0), last_excess: Mutex::default() }
    }

    pub(crate) fn count(&self) -> InFlight<'_> {
        if self.under_way.fetch_add(1, Ordering::Relaxed) >= self.most {
            *lock(&self.last_excess) = Some(Instant::now());
        }
        InFlight(self)
    }

    pub(crate) fn is_too_high(&self) -> bool {
        lock(&self.last_excess).is_some_and(|last| last.elapsed() < OVERLOAD_HOLD)
    }
}

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        self.0.under_way.fetch_sub(1, Ordering::Relaxed);
    }
}
