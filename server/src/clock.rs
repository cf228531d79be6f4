//! The one clock that games are timed by.

use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use sapper_protocol::Millis;
use tokio::time::Instant;

use crate::lock;

pub(crate) const DAY_MS: Millis = 24 * 60 * 60 * 1000;

/// The most that the shared clock advances while no node can reach the database.
pub(crate) const LONGEST_GAP: Duration = Duration::from_secs(2);

/// Counts uptime: the time in which moves could be made. It stops while the server is down or its
/// store is failing, and ignores the wall clock, so none of those counts against a player.
#[derive(Debug)]
pub(crate) struct GameClock(Mutex<Reading>);

/// The clock's state, from which the current time is computed.
#[derive(Clone, Copy, Debug)]
struct Reading {
    base_ms: Millis,
    running_since: Option<Instant>,
    /// Lower bound. A clock that is set back holds this value until it catches up, so it is monotonic.
    least_ms: Millis,
    /// Upper bound. The clock holds this value if the next reading of the shared clock is overdue.
    most_ms: Millis,
    /// The last reading at which the clock stood still.
    stopped_ms: Millis,
}

impl Reading {
    fn now(self) -> Millis {
        let elapsed_ms = self.running_since.map_or(0, |since| since.elapsed().as_millis() as Millis);
        (self.base_ms + elapsed_ms).min(self.most_ms).max(self.least_ms)
    }
}

impl GameClock {
    pub(crate) fn resume_from(base_ms: Millis) -> Self {
        Self(Mutex::new(Reading {
            base_ms,
            running_since: Some(Instant::now()),
            least_ms: 0,
            most_ms: Millis::MAX,
            stopped_ms: base_ms,
        }))
    }

    pub(crate) fn now(&self) -> Millis {
        lock(&self.0).now()
    }

    /// A round that began after this reading has been timed without a gap.
    pub(crate) fn last_stop_ms(&self) -> Millis {
        lock(&self.0).stopped_ms
    }

    /// Unix time, used only to date rounds and days. It includes any time by which a test has
    /// advanced Tokio's clock.
    pub(crate) fn wall_ms(&self) -> Millis {
        let ahead = Instant::now().into_std().saturating_duration_since(std::time::Instant::now());
        (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() + ahead).as_millis() as Millis
    }

    /// The earliest instant at which the clock can reach `reading`.
    pub(crate) fn instant(&self, reading: Millis) -> Instant {
        Instant::now() + Duration::from_millis(reading.saturating_sub(self.now()))
    }

    pub(crate) fn set_running(&self, runs: bool) {
        let mut reading = lock(&self.0);
        if runs != reading.running_since.is_some() {
            let base_ms = reading.now();
            *reading = Reading {
                base_ms,
                running_since: runs.then(Instant::now),
                least_ms: base_ms,
                stopped_ms: base_ms,
                ..*reading
            };
        }
    }

    /// Syncs to a reading of the cluster's shared clock, then runs on for at most [`LONGEST_GAP`].
    pub(crate) fn follow(&self, base_ms: Millis) {
        let mut reading = lock(&self.0);
        *reading = Reading {
            base_ms,
            running_since: Some(Instant::now()),
            least_ms: reading.now(),
            most_ms: base_ms + LONGEST_GAP.as_millis() as Millis,
            stopped_ms: reading.stopped_ms,
        };
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_node_that_hears_nothing_of_the_shared_clock_stops_counting() {
        let clock = GameClock::resume_from(0);
        clock.follow(5_000);
        advance(Duration::from_secs(60)).await;
        assert_eq!(clock.now(), 7_000);
        clock.follow(6_500);
        assert_eq!(clock.now(), 7_000);
        advance(Duration::from_secs(1)).await;
        assert_eq!(clock.now(), 7_500);
    }
}
