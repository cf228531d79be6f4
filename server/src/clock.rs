//! The one clock that games are timed by.

use std::time::Duration;

use sapper_protocol::Millis;
use tokio::time::Instant;

/// Counts the time for which a store has been served. It stands still while the server is down and
/// never follows the wall clock, so neither is counted against a player.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    resumed_ms: Millis,
    resumed_at: Instant,
}

impl Clock {
    pub(crate) fn resume_from(resumed_ms: Millis) -> Self {
        Self { resumed_ms, resumed_at: Instant::now() }
    }

    pub(crate) fn now(self) -> Millis {
        self.resumed_ms + self.resumed_at.elapsed().as_millis() as Millis
    }

    /// When the clock reads `reading`.
    pub(crate) fn instant(self, reading: Millis) -> Instant {
        self.resumed_at + Duration::from_millis(reading.saturating_sub(self.resumed_ms))
    }
}
