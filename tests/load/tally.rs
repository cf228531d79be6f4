//! What a run counts.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use sapper_protocol::{ErrorCode, Refusal};

#[derive(Default)]
pub(crate) struct Tally {
    /// The latency of each move that was made.
    times: RefCell<Vec<Duration>>,
    pub(crate) bytes: Cell<usize>,
    pub(crate) longest_message: Cell<usize>,
    pub(crate) refusals: Cell<usize>,
    pub(crate) last_refusal: RefCell<String>,
}

impl Tally {
    pub(crate) fn count_move(&self, time: Duration) {
        self.times.borrow_mut().push(time);
    }

    pub(crate) fn add(&self, other: Self) {
        self.bytes.update(|sum| sum + other.bytes.get());
        self.refusals.update(|sum| sum + other.refusals.get());
        self.longest_message.update(|longest| longest.max(other.longest_message.get()));
        self.times.borrow_mut().extend(other.times.into_inner());
    }

    pub(crate) fn count_message(&self, bytes: usize) {
        self.bytes.update(|sum| sum + bytes);
        self.longest_message.update(|longest| longest.max(bytes));
    }

    /// Counts a refusal. The script makes no illegal move, so overload is the only allowed cause.
    pub(crate) fn count_refusal(&self, refusal: Refusal) {
        assert_eq!(refusal.code, ErrorCode::RateLimited, "{refusal}");
        self.refusals.update(|count| count + 1);
        self.last_refusal.replace(refusal.message);
    }

    pub(crate) fn moves(&self) -> usize {
        self.times.borrow().len()
    }

    /// A percentile of the move latencies, in milliseconds.
    pub(crate) fn percentile(&self, percent: usize) -> f64 {
        let rank = (self.moves() - 1) * percent / 100;
        self.times.borrow_mut().select_nth_unstable(rank).1.as_secs_f64() * 1000.0
    }
}
