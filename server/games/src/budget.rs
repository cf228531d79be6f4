//! A bound on slow work. It counts steps instead of time, so a result never depends on the machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// How much work may still be done. One unit takes roughly ten nanoseconds.
#[derive(Clone, Debug)]
pub struct Budget {
    left: u64,
    /// What [`Budget::within`] holds back for later.
    reserved: u64,
    was_short: bool,
    cancelled: Option<Arc<AtomicBool>>,
}

/// The work was given up: it passed its budget or a bound on memory, or was cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the position is too hard to judge")]
pub struct TooHard;

impl Budget {
    /// Enough for almost every job on boards up to expert.
    pub const QUICK: u64 = 1_000_000;
    /// The most work that a player is made to wait for.
    pub const FULL: u64 = 50_000_000;

    /// A budget of `units`.
    pub fn new(units: u64) -> Self {
        Self { left: units, reserved: 0, was_short: false, cancelled: None }
    }

    /// Also runs out as soon as `flag` is set.
    pub fn cancelled_by(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancelled: Some(flag), ..self }
    }

    /// Whether the whole budget ran out at some point, so that a larger one might give a better result.
    pub fn was_short(&self) -> bool {
        self.was_short
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.left == 0
    }

    pub(crate) fn spend(&mut self, units: usize) -> Result<(), TooHard> {
        let is_cancelled = self.cancelled.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
        self.left = if is_cancelled { 0 } else { self.left.saturating_sub(units as u64) };
        self.was_short |= self.is_spent() && self.reserved == 0;
        if self.is_spent() { Err(TooHard) } else { Ok(()) }
    }

    /// Runs `work` with at most `units` of this budget, and reserves the rest for later.
    pub(crate) fn within<T>(&mut self, units: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let reserved = self.left.saturating_sub(units);
        self.left -= reserved;
        self.reserved += reserved;
        let result = work(self);
        self.left += reserved;
        self.reserved -= reserved;
        result
    }
}
