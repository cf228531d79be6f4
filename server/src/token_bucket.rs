//! A token bucket on Tokio's clock. It can be checked without spending, which the wrong-code limit needs.

use std::time::Duration;

use tokio::time::Instant;

/// A rate limiter that allows a burst, and then a steady rate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TokenBucket {
    /// How long one token takes to refill.
    cost: Duration,
    /// How long the whole bucket takes to refill.
    depth: Duration,
    full_at: Instant,
}

impl TokenBucket {
    pub(crate) fn new(units: u32, per: Duration, burst: u32) -> Self {
        let cost = per / units.max(1);
        Self { cost, depth: cost * burst, full_at: Instant::now() }
    }

    pub(crate) fn has_room(&self) -> bool {
        self.full_at.saturating_duration_since(Instant::now()) + self.cost <= self.depth
    }

    /// Takes one token, if there is one.
    pub(crate) fn spend(&mut self) -> bool {
        let has_room = self.has_room();
        if has_room {
            self.full_at = self.full_at.max(Instant::now()) + self.cost;
        }
        has_room
    }

    /// Takes that many tokens, even if there are fewer.
    pub(crate) fn overdraw(&mut self, tokens: f64) {
        self.full_at = self.full_at.max(Instant::now()) + self.cost.mul_f64(tokens);
    }

    pub(crate) fn is_overdrawn(&self) -> bool {
        self.full_at.saturating_duration_since(Instant::now()) > self.depth
    }

    pub(crate) fn is_full(&self) -> bool {
        self.full_at <= Instant::now()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn it_gives_a_burst_and_then_a_steady_rate() {
        let mut bucket = TokenBucket::new(10, Duration::from_secs(1), 3);
        let mut spend_all = || std::iter::from_fn(|| bucket.spend().then_some(())).count();
        assert_eq!(spend_all(), 3);
        tokio::time::advance(Duration::from_millis(250)).await;
        assert_eq!(spend_all(), 2);
        tokio::time::advance(Duration::from_secs(60)).await;
        assert_eq!(spend_all(), 3);
    }
}
