//! Detects overload: requests arrive faster than the server answers them.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::Instant;

use crate::origin::Share;
use crate::{Config, lock};

/// Load shedding shortens the queue at once, so an overload is assumed to last this much longer.
const OVERLOAD_HOLD: Duration = Duration::from_millis(500);

/// It takes more than this many addresses to overload the server for everyone.
const SHARES: u32 = 8;

/// Counts the room requests in flight, and reports overload when there are too many.
pub(crate) struct LoadMonitor {
    most: u32,
    under_way: AtomicU32,
    last_excess: Mutex<Option<Instant>>,
}

/// Counts as one request in flight until it is dropped.
pub(crate) struct InFlight<'a> {
    server: Option<&'a LoadMonitor>,
    share: Arc<Share>,
}

impl LoadMonitor {
    pub(crate) fn new(config: &Config) -> Self {
        let most = if config.no_rate_limits { u32::MAX } else { config.limits.max_moves_under_way };
        Self { most, under_way: AtomicU32::new(0), last_excess: Mutex::default() }
    }

    /// Counts a request against its origin, and against the server unless that origin has many under way.
    pub(crate) fn count(&self, share: Arc<Share>) -> InFlight<'_> {
        let server = (share.load.add() < self.most.div_ceil(SHARES)).then_some(self);
        if let Some(server) = server {
            server.add();
        }
        InFlight { server, share }
    }

    /// Whether the server is overloaded, or this one origin has more under way than the whole server may.
    pub(crate) fn is_too_high(&self, share: &Share) -> bool {
        [self, &share.load]
            .iter()
            .any(|load| lock(&load.last_excess).is_some_and(|last| last.elapsed() < OVERLOAD_HOLD))
    }

    /// Returns the number before.
    fn add(&self) -> u32 {
        let before = self.under_way.fetch_add(1, Ordering::Relaxed);
        if before >= self.most {
            *lock(&self.last_excess) = Some(Instant::now());
        }
        before
    }
}

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        for load in self.server.into_iter().chain([&self.share.load]) {
            load.under_way.fetch_sub(1, Ordering::Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn one_origin_overloads_only_itself_and_many_overload_the_server() {
        let config = Config::default();
        let server = LoadMonitor::new(&config);
        let shares: Vec<_> = (0..10).map(|_| Arc::new(Share::new(&config))).collect();
        let flood = |share: &Arc<Share>| (0..1000).map(|_| server.count(share.clone())).collect::<Vec<_>>();
        let _one = flood(&shares[1]);
        assert_eq!([0, 1].map(|origin| server.is_too_high(&shares[origin])), [false, true]);
        let _many: Vec<_> = shares[2..].iter().map(flood).collect();
        assert!(server.is_too_high(&shares[0]));
    }
}
