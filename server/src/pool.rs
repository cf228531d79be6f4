//! Where the solver and the bots think, off the tasks that move messages.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use sapper_games::Budget;
use tokio::sync::{AcquireError, OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout_at};

/// The budgets that work is tried with in turn.
const BUDGETS: [u64; 3] = [Budget::QUICK, Budget::FULL / 4, Budget::FULL];

/// Work that has not got a slower lane this long after it began makes do with what it has.
const PATIENCE: Duration = Duration::from_secs(1);

/// Each budget has lanes of its own, and only work that outgrows one goes on to the next. So a
/// layout built to be hard keeps nobody's ordinary verdict waiting.
pub(crate) struct Pool {
    lanes: [Arc<Semaphore>; BUDGETS.len()],
}

struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Pool {
    pub(crate) fn new() -> Self {
        let half_the_cores = std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2));
        Self { lanes: BUDGETS.map(|_| Arc::new(Semaphore::new(half_the_cores))) }
    }

    /// Dropping the future cancels the work. A panic in it is the caller's.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Budget) -> T + Send + Sync + 'static,
    ) -> T {
        let (work, cancel, began) = (Arc::new(work), CancelOnDrop(Arc::default()), Instant::now());
        let attempt = async |lane: Result<OwnedSemaphorePermit, AcquireError>, units| {
            let work = work.clone();
            let mut budget = Budget::new(units).cancelled_by(cancel.0.clone());
            let thread = tokio::task::spawn_blocking(move || {
                let _held_until_done = lane;
                let mut run = || (work(&mut budget), budget.was_short());
                if units == BUDGETS[0] { run() } else { in_background(run) }
            });
            match thread.await.map_err(tokio::task::JoinError::try_into_panic) {
                Ok(outcome) => outcome,
                Err(Ok(panic)) => resume_unwind(panic),
                // The runtime is shutting down.
                Err(Err(_)) => std::future::pending().await,
            }
        };
        let (mut result, mut was_short) =
            attempt(self.lanes[0].clone().acquire_owned().await, BUDGETS[0]).await;
        for (lanes, units) in self.lanes.iter().zip(BUDGETS).skip(1) {
            if was_short && let Ok(lane) = timeout_at(began + PATIENCE, lanes.clone().acquire_owned()).await {
                (result, was_short) = attempt(lane, units).await;
            }
        }
        result
    }
}

/// Runs `work` at a low priority, on a thread of its own since a priority cannot be raised again.
fn in_background<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let lowered = || {
        // Elsewhere this would lower the whole process.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(15);
        work()
    };
    std::thread::scope(|scope| scope.spawn(lowered).join()).unwrap_or_else(|panic| resume_unwind(panic))
}
