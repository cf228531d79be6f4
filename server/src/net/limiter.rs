//! Connection and rate limits, per address and server-wide.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use sapper_protocol::{ErrorCode, Refusal};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::origin::Origin;
use crate::token_bucket::TokenBucket;
use crate::{Config, Limits, lock};

/// How many over-limit connections may be open at once, just to receive their refusal.
const REFUSAL_SLOTS: usize = 64;
const MINUTE: Duration = Duration::from_secs(60);

/// Caps open connections, and rate-limits each address.
pub(crate) struct ConnectionLimiter {
    limits: Limits,
    limits_addresses: bool,
    slots: Arc<Semaphore>,
    refusal_slots: Arc<Semaphore>,
    addresses: Mutex<HashMap<IpAddr, Usage>>,
}

/// One address's open connections and token buckets.
struct Usage {
    connections: u32,
    /// Indexed by [`Rate`].
    buckets: [TokenBucket; Rate::ALL.len()],
}

/// The things that an address may do only so often.
#[derive(Clone, Copy)]
pub(super) enum Rate {
    Rooms,
    WrongCodes,
    Puzzles,
    Utilities,
    DataRequests,
}

impl Rate {
    const ALL: [Self; 5] =
        [Self::Rooms, Self::WrongCodes, Self::Puzzles, Self::Utilities, Self::DataRequests];

    /// How many are allowed, and in what time.
    fn limit(self, limits: &Limits) -> (u32, Duration) {
        match self {
            Self::Rooms => (limits.rooms_per_minute, MINUTE),
            Self::WrongCodes => (limits.wrong_codes_per_minute, MINUTE),
            Self::Puzzles => (limits.puzzles_per_hour, 60 * MINUTE),
            Self::DataRequests => (limits.data_requests_per_hour, 60 * MINUTE),
            Self::Utilities => (limits.utility_requests_per_minute, MINUTE),
        }
    }

    pub(super) fn refusal(self, limits: &Limits) -> Refusal {
        let (most, _) = self.limit(limits);
        ErrorCode::RateLimited.because(match self {
            Self::Rooms => format!("an address may make {most} rooms a minute"),
            Self::WrongCodes => "too many wrong codes from your address; wait a minute".into(),
            Self::Puzzles => format!("an address may publish {most} puzzles an hour"),
            Self::DataRequests => format!("an address may make {most} such requests an hour"),
            Self::Utilities => format!("an address may make {most} such requests a minute"),
        })
    }
}

/// Why a connection is turned away.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum LimitReached {
    #[error("this server is full, with {0} connections; try again later")]
    Server(u32),
    #[error("your address already has {0} connections to this server; close some")]
    Address(u32),
}

/// Counts as one connection of an address until it is dropped.
pub(super) struct Permit {
    limiter: Arc<ConnectionLimiter>,
    address: IpAddr,
}

/// The remote end of a connection. It holds a connection slot until its last clone is dropped.
#[derive(Clone)]
pub(super) struct Peer {
    pub(super) address: IpAddr,
    pub(super) is_tunnel: bool,
    /// `Ok(None)` for a trusted proxy: each of its clients gets a permit once the headers identify them.
    pub(super) permit: Result<Option<Arc<Permit>>, LimitReached>,
    pub(super) slot: Arc<OwnedSemaphorePermit>,
}

impl ConnectionLimiter {
    pub(crate) fn new(config: &Config) -> Self {
        Self {
            limits: config.limits,
            limits_addresses: !config.no_rate_limits,
            slots: Arc::new(Semaphore::new(
                (config.limits.max_connections as usize).min(Semaphore::MAX_PERMITS),
            )),
            refusal_slots: Arc::new(Semaphore::new(REFUSAL_SLOTS)),
            addresses: Mutex::default(),
        }
    }

    pub(super) fn slot(&self) -> Result<OwnedSemaphorePermit, LimitReached> {
        self.slots.clone().try_acquire_owned().map_err(|_| LimitReached::Server(self.limits.max_connections))
    }

    pub(super) fn refusal_slot(&self) -> Option<OwnedSemaphorePermit> {
        self.refusal_slots.clone().try_acquire_owned().ok()
    }

    pub(super) fn permit(self: &Arc<Self>, address: IpAddr) -> Result<Permit, LimitReached> {
        let most = self.limits.connections_per_address;
        let admitted = self.allows(address, |usage| {
            let has_room = usage.connections < most;
            usage.connections += u32::from(has_room);
            has_room
        });
        admitted.then(|| Permit { limiter: self.clone(), address }).ok_or(LimitReached::Address(most))
    }

    pub(crate) fn forget_quiet_addresses(&self) {
        lock(&self.addresses)
            .retain(|_, usage| usage.connections > 0 || !usage.buckets.iter().all(TokenBucket::is_full));
    }

    fn allows(&self, address: IpAddr, check: impl FnOnce(&mut Usage) -> bool) -> bool {
        let bucket = |rate: Rate| {
            let (units, per) = rate.limit(&self.limits);
            TokenBucket::new(units, per, units)
        };
        let unused = || Usage { connections: 0, buckets: Rate::ALL.map(bucket) };
        !self.limits_addresses
            || check(lock(&self.addresses).entry(customer_network(address)).or_insert_with(unused))
    }
}

impl Permit {
    pub(super) fn address(&self) -> IpAddr {
        self.address.to_canonical()
    }

    pub(super) fn origin(&self) -> Origin {
        Origin::of(customer_network(self.address))
    }

    pub(super) fn spend(&self, rate: Rate) -> Result<(), Refusal> {
        self.check(rate, TokenBucket::spend)
    }

    /// Like [`Permit::spend`], but counts nothing.
    pub(super) fn peek(&self, rate: Rate) -> Result<(), Refusal> {
        self.check(rate, |bucket| bucket.has_room())
    }

    fn check(&self, rate: Rate, check: impl FnOnce(&mut TokenBucket) -> bool) -> Result<(), Refusal> {
        let is_allowed = self.limiter.allows(self.address, |usage| check(&mut usage.buckets[rate as usize]));
        is_allowed.then_some(()).ok_or_else(|| rate.refusal(&self.limiter.limits))
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        if let Some(usage) = lock(&self.limiter.addresses).get_mut(&customer_network(self.address)) {
            usage.connections -= 1;
        }
    }
}

/// Groups IPv6 addresses by /64, since one subscriber can use any address in theirs.
fn customer_network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limiter() -> Arc<ConnectionLimiter> {
        let limits = Limits { connections_per_address: 1, ..Limits::default() };
        Arc::new(ConnectionLimiter::new(&Config { limits, ..Config::default() }))
    }

    #[test]
    fn addresses_of_one_subscriber_count_together() {
        let limiter = limiter();
        let permit = |address: &str| limiter.permit(address.parse().unwrap());
        let _held = [permit("2001:db8::1").unwrap(), permit("192.0.2.1").unwrap()];
        assert!(permit("2001:db8::ffff").is_err() && permit("::ffff:192.0.2.1").is_err());
        assert!(permit("2001:db8:0:1::1").is_ok() && permit("192.0.2.2").is_ok());
    }

    #[tokio::test(start_paused = true)]
    async fn an_address_is_forgotten_only_once_it_owes_nothing() {
        let limiter = limiter();
        limiter.permit("192.0.2.1".parse().unwrap()).unwrap().spend(Rate::Rooms).unwrap();
        limiter.forget_quiet_addresses();
        assert_eq!(lock(&limiter.addresses).len(), 1);
        tokio::time::advance(MINUTE).await;
        limiter.forget_quiet_addresses();
        assert_eq!(lock(&limiter.addresses).len(), 0);
    }
}
