//! The one clock that games are timed by.

use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use sapper_protocol::Millis;
use tokio::time::Instant;

use crate::lock;

/// Counts the time for which moves could be made. It stands still while the server is down or its
/// store fails, and never follows the wall clock, so none of those is counted against a player.
#[derive(Debug)]
pub(crate) struct Clock(Mutex<Reading>);

#[derive(Clone, Copy, Debug)]
struct Reading {
    base_ms: Millis,
    running_since: Option<Instant>,
    /// Where it waits after it has been set back, so that it never runs backwards.
    least_ms: Millis,
}

impl Reading {
    fn now(self) -> Millis {
        self.least_ms
            .max(self.base_ms + self.running_since.map_or(0, |since| since.elapsed().as_millis() as Millis))
    }
}

impl Clock {
    pub(crate) fn resume_from(base_ms: Millis) -> Self {
        Self(Mutex::new(Reading { base_ms, running_since: Some(Instant::now()), least_ms: 0 }))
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
            *reading =
                Reading { base_ms: reading.now(), running_since: runs.then(Instant::now), least_ms: 0 };
        }
    }

    /// Runs on from a reading of the clock that several nodes share.
    pub(crate) fn follow(&self, base_ms: Millis) {
        let mut reading = lock(&self.0);
        *reading = Reading { base_ms, running_since: Some(Instant::now()), least_ms: reading.now() };
    }
}
