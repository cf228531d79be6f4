//! The one clock that games are timed by.

use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use sapper_protocol::Millis;
use tokio::time::Instant;

use crate::lock;

pub(crate) const DAY_MS: Millis = 24 * 60 * 60 * 1000;

/// Time in which no node reaches the database counts on the shared clock for this long at most.
pub(crate) const LONGEST_GAP: Duration = Duration::from_secs(2);

/// Counts the time for which moves could be made. It stands still while the server is down or its
/// store fails, and never follows the wall clock, so none of those is counted against a player.
#[derive(Debug)]
pub(crate) struct GameClock(Mutex<Reading>);

#[derive(Clone, Copy, Debug)]
struct Reading {
    base_ms: Millis,
    running_since: Option<Instant>,
    /// Where it waits after it has been set back, so that it never runs backwards.
    least_ms: Millis,
    /// Where it waits for the next reading of a shared clock.
    most_ms: Millis,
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
        }))
    }

    pub(crate) fn now(&self) -> Millis {
        lock(&self.0).now()
    }

    /// The time since 1970, which only dates rounds and days. It also follows Tokio's clock where
    /// that is moved ahead of the real one.
    pub(crate) fn wall_ms(&self) -> Millis {
        let ahead = Instant::now().into_std().saturating_duration_since(std::time::Instant::now());
        (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() + ahead).as_millis() as Millis
    }

    /// The earliest instant at which it can read `reading`.
    pub(crate) fn instant(&self, reading: Millis) -> Instant {
        Instant::now() + Duration::from_millis(reading.saturating_sub(self.now()))
    }

    pub(crate) fn set_running(&self, runs: bool) {
        let mut reading = lock(&self.0);
        if runs != reading.running_since.is_some() {
            let base_ms = reading.now();
            *reading =
                Reading { base_ms, running_since: runs.then(Instant::now), least_ms: base_ms, ..*reading };
        }
    }

    /// Runs on from a reading of the clock that several nodes share, until the next is overdue.
    pub(crate) fn follow(&self, base_ms: Millis) {
        let mut reading = lock(&self.0);
        *reading = Reading {
            base_ms,
            running_since: Some(Instant::now()),
            least_ms: reading.now(),
            most_ms: base_ms + LONGEST_GAP.as_millis() as Millis,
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
