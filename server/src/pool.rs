//! Worker pools for the solver and the bots, which keep CPU-heavy work off the async tasks.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use sapper_games::Budget;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};

/// The budget of every job's first try: about half a millisecond, which is enough for most.
const FIRST_TRY_BUDGET: u64 = Budget::QUICK / 20;

/// The budgets of the retries, which run at low priority.
const SLOW_BUDGETS: [u64; 3] = [Budget::QUICK, Budget::FULL / 4, Budget::FULL];

/// Per pool. The total stays well under Tokio's 512 blocking threads, which the store needs too.
const FIRST_TRY_THREADS: usize = 64;

/// How long a job that has run with [`Budget::QUICK`] waits for a worker with a larger budget.
/// After that it keeps the result that it has.
const QUEUE_TIMEOUT: Duration = Duration::from_secs(1);

/// One pool for each kind of work, so that no move queues behind many bots or a long replay.
#[derive(Default)]
pub(crate) struct Pools {
    pub(crate) moves: Pool,
    pub(crate) bots: Pool,
    pub(crate) replays: Pool,
}

/// Runs work with growing budgets. Each budget has its own workers, and only work that exhausts one
/// moves on to the next, so a deliberately hard layout cannot delay ordinary verdicts.
pub(crate) struct Pool {
    /// A first try waits for its worker on a blocking thread, not in its task. On a busy server a
    /// worker would otherwise idle between jobs until the next task was polled.
    first_try_threads: Arc<Semaphore>,
    first_try_workers: Arc<Semaphore>,
    slow_workers: [Arc<Semaphore>; SLOW_BUDGETS.len()],
}

/// Sets a job's cancellation flag when its future is dropped.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Default for Pool {
    fn default() -> Self {
        let half_the_cores = std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2));
        let workers = || Arc::new(Semaphore::new(half_the_cores));
        Self {
            first_try_threads: Semaphore::new(FIRST_TRY_THREADS).into(),
            first_try_workers: workers(),
            slow_workers: SLOW_BUDGETS.map(|_| workers()),
        }
    }
}

impl Pool {
    /// Runs `work` on the pool. Dropping the future cancels it, and a panic propagates to the caller.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Budget) -> T + Send + Sync + 'static,
    ) -> T {
        let work = Arc::new(work);
        let cancel = CancelOnDrop(Arc::default());
        let attempt = |units| {
            let work = work.clone();
            let mut budget = Budget::new(units).cancelled_by(cancel.0.clone());
            move || (work(&mut budget), budget.was_short())
        };
        let thread = self.first_try_threads.clone().acquire_owned().await;
        let mut first_try = attempt(FIRST_TRY_BUDGET);
        let workers = self.first_try_workers.clone();
        let (mut result, mut was_short) = on_thread(thread, move || {
            let _worker = Handle::current().block_on(workers.acquire());
            first_try()
        })
        .await;
        let mut gives_up = None;
        for (workers, units) in self.slow_workers.iter().zip(SLOW_BUDGETS) {
            if !was_short {
                break;
            }
            let worker = match gives_up {
                None => Ok(workers.clone().acquire_owned().await),
                Some(deadline) => timeout_at(deadline, workers.clone().acquire_owned()).await,
            };
            if let Ok(worker) = worker {
                let slow = attempt(units);
                (result, was_short) = on_thread(worker, || in_background(slow)).await;
            }
            gives_up.get_or_insert_with(|| Instant::now() + QUEUE_TIMEOUT);
        }
        result
    }
}

/// Runs `work` on a blocking thread. Holds `permit` until it is done, even if the future is dropped.
async fn on_thread<T: Send + 'static>(
    permit: impl Send + 'static,
    work: impl FnOnce() -> T + Send + 'static,
) -> T {
    let thread = tokio::task::spawn_blocking(move || {
        let _permit = permit;
        work()
    });
    match thread.await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(outcome) => outcome,
        Err(Ok(panic)) => resume_unwind(panic),
        // The runtime is shutting down.
        Err(Err(_)) => std::future::pending().await,
    }
}

/// Runs `work` at low priority. It gets a new thread, since a thread cannot raise its priority again.
fn in_background<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let lowered = || {
        // On other systems `nice` would lower the priority of the whole process.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(15);
        work()
    };
    std::thread::scope(|scope| scope.spawn(lowered).join()).unwrap_or_else(|panic| resume_unwind(panic))
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn quick_jobs_follow_each_other_without_waiting_for_their_tasks() {
        let pool = Pool::default();
        let (sender, done) = mpsc::channel();
        let job = |_| {
            let sender = sender.clone();
            Box::pin(pool.run(move |_| sender.send(()).unwrap()))
        };
        let mut jobs: Vec<_> = (0..FIRST_TRY_THREADS).map(job).collect();
        for job in &mut jobs {
            tokio::task::unconstrained(job).now_or_never();
        }
        for _ in &jobs {
            done.recv_timeout(Duration::from_secs(30)).unwrap();
        }
    }
}
