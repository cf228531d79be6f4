//! Who a piece of work is for, so that the solver and the disk can be shared fairly.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::net::IpAddr;
use std::sync::{Arc, LazyLock, Mutex, Weak};
use std::time::Duration;

use sapper_protocol::{ErrorCode, PlayerId, Refusal};
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use crate::load::LoadMonitor;
use crate::token_bucket::TokenBucket;
use crate::{Config, lock};

/// It takes this many addresses to keep all bots busy.
const SHARES_OF_BOTS: u32 = 4;
const REPLAYS_SENT_AT_ONCE: usize = 16;
const HOUR: Duration = Duration::from_secs(60 * 60);

static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);

/// Stands for one client address. It is a hash under a key that is never stored, so it may be stored itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Origin(pub(crate) i64);

impl Origin {
    /// Every origin is below this, which leaves the upper bits of an `i64` for [`Origin::with_player`].
    pub(crate) const RANGE: i64 = 1 << 47;

    pub(crate) fn of(address: IpAddr) -> Self {
        Self((KEY.hash_one(address) >> 1).cast_signed() % Self::RANGE)
    }

    /// Stands for one player at this origin. Modulo [`Origin::RANGE`], it is the origin again.
    pub(crate) fn with_player(self, player: Option<PlayerId>) -> i64 {
        self.0 % Self::RANGE + i64::from(KEY.hash_one(player) as u16) * Self::RANGE
    }
}

/// A value for each origin, which lasts while anyone holds it.
pub(crate) struct PerOrigin<T>(Mutex<HashMap<Origin, Weak<T>>>);

impl<T> Default for PerOrigin<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> PerOrigin<T> {
    pub(crate) fn get_or(&self, origin: Origin, make: impl FnOnce() -> T) -> Arc<T> {
        let mut all = lock(&self.0);
        all.get(&origin).and_then(Weak::upgrade).unwrap_or_else(|| {
            if all.len() == all.capacity() {
                all.retain(|_, value| value.strong_count() > 0);
            }
            let value = Arc::new(make());
            all.insert(origin, Arc::downgrade(&value));
            value
        })
    }
}

/// What one origin may have under way, so that the rest is left for the others.
pub(crate) struct Share {
    pub(crate) load: LoadMonitor,
    pub(crate) bot_slots: Arc<Semaphore>,
    pub(crate) replay_parsing: Semaphore,
    /// Each answer is copied for its connection, and stays in memory until the client has read it.
    pub(crate) replay_sending: Arc<Semaphore>,
}

impl Share {
    pub(crate) fn new(config: &Config) -> Self {
        let bots = config.limits.max_bots.div_ceil(if config.no_rate_limits { 1 } else { SHARES_OF_BOTS });
        Self {
            load: LoadMonitor::new(config),
            bot_slots: Semaphore::new(bots as usize).into(),
            replay_parsing: Semaphore::new(1),
            replay_sending: Semaphore::new(REPLAYS_SENT_AT_ONCE).into(),
        }
    }
}

/// Limits how many bytes each origin has the server store.
pub(crate) struct StorageBudgets {
    /// `None` where rate limits are lifted.
    megabytes_per_hour: Option<u32>,
    buckets: Mutex<HashMap<Origin, TokenBucket>>,
}

impl StorageBudgets {
    pub(crate) fn new(config: &Config) -> Self {
        Self {
            megabytes_per_hour: Some(config.limits.stored_megabytes_per_hour)
                .filter(|_| !config.no_rate_limits),
            buckets: Mutex::default(),
        }
    }

    pub(crate) fn check(&self, origin: Origin) -> Result<(), Refusal> {
        let is_spent = |_: &u32| lock(&self.buckets).get(&origin).is_some_and(TokenBucket::is_overdrawn);
        self.megabytes_per_hour.filter(is_spent).map_or(Ok(()), |most| {
            Err(ErrorCode::RateLimited.because(format!(
                "an address may have {most} MB stored an hour; wait a little, or play smaller boards"
            )))
        })
    }

    /// The size of a write is known only afterwards, so a budget can be overdrawn.
    pub(crate) fn charge(&self, origin: Origin, bytes: usize) {
        if let Some(most) = self.megabytes_per_hour {
            let mut buckets = lock(&self.buckets);
            buckets
                .entry(origin)
                .or_insert_with(|| TokenBucket::new(most, HOUR, most))
                .overdraw(bytes as f64 / 1e6);
        }
    }

    pub(crate) fn forget_quiet_origins(&self) {
        lock(&self.buckets).retain(|_, bucket| !bucket.is_full());
    }
}
