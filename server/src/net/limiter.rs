//! Connection and rate limits, per address and server-wide.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use sapper_protocol::{ErrorCode, Refusal};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::token_bucket::TokenBucket;
use crate::{Config, Limits, lock};

/// How many over-limit connections may be open at once, just to receive their refusal.
const REFUSAL_SLOTS: usize = 64;
const MINUTE: Duration = Duration::from_secs(60);

/// Caps open connections, and rate-limits each address's new rooms and wrong codes.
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
    rooms: TokenBucket,
    wrong_codes: TokenBucket,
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
        lock(&self.addresses).retain(|_, usage| {
            usage.connections > 0 || !usage.rooms.is_full() || !usage.wrong_codes.is_full()
        });
    }

    fn allows(&self, address: IpAddr, check: impl FnOnce(&mut Usage) -> bool) -> bool {
        let per_minute = |units| TokenBucket::new(units, MINUTE, units);
        let unused = || Usage {
            connections: 0,
            rooms: per_minute(self.limits.rooms_per_minute),
            wrong_codes: per_minute(self.limits.wrong_codes_per_minute),
        };
        !self.limits_addresses
            || check(lock(&self.addresses).entry(customer_network(address)).or_insert_with(unused))
    }
}

impl Permit {
    pub(super) fn spend_room(&self) -> Result<(), Refusal> {
        let most = self.limiter.limits.rooms_per_minute;
        let refusal = || ErrorCode::RateLimited.because(format!("an address may make {most} rooms a minute"));
        self.limiter.allows(self.address, |usage| usage.rooms.spend()).then_some(()).ok_or_else(refusal)
    }

    pub(super) fn may_try_codes(&self) -> bool {
        self.limiter.allows(self.address, |usage| usage.wrong_codes.has_room())
    }

    /// Counts one wrong room code. Returns `false` if the address's bucket is empty.
    pub(super) fn spend_wrong_code(&self) -> bool {
        self.limiter.allows(self.address, |usage| usage.wrong_codes.spend())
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
        limiter.permit("192.0.2.1".parse().unwrap()).unwrap().spend_room().unwrap();
        limiter.forget_quiet_addresses();
        assert_eq!(lock(&limiter.addresses).len(), 1);
        tokio::time::advance(MINUTE).await;
        limiter.forget_quiet_addresses();
        assert_eq!(lock(&limiter.addresses).len(), 0);
    }
}
