//! Where the solver and the bots think, off the tasks that move messages.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use sapper_games::Budget;
use tokio::sync::Semaphore;

/// Work is first tried with a small budget, and only what outgrows that waits for a slow lane. So
/// a layout built to be hard keeps nobody's ordinary verdict waiting.
pub(crate) struct Pool {
    quick: Arc<Semaphore>,
    slow: Arc<Semaphore>,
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
        let lanes = || Arc::new(Semaphore::new(half_the_cores));
        Self { quick: lanes(), slow: lanes() }
    }

    /// Dropping the future cancels the work. A panic in it is the caller's.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Budget) -> T + Send + Sync + 'static,
    ) -> T {
        let (work, cancel) = (Arc::new(work), CancelOnDrop(Arc::default()));
        let attempt = async |lanes: &Arc<Semaphore>, units| {
            let (lane, work) = (lanes.clone().acquire_owned().await, work.clone());
            let mut budget = Budget::new(units).cancelled_by(cancel.0.clone());
            let thread = tokio::task::spawn_blocking(move || {
                let _held_until_done = lane;
                (work(&mut budget), budget.was_short())
            });
            match thread.await.map_err(tokio::task::JoinError::try_into_panic) {
                Ok(outcome) => outcome,
                Err(Ok(panic)) => resume_unwind(panic),
                // The runtime is shutting down.
                Err(Err(_)) => std::future::pending().await,
            }
        };
        match attempt(&self.quick, Budget::QUICK).await {
            (result, false) => result,
            (_, true) => attempt(&self.slow, Budget::FULL).await.0,
        }
    }
}
