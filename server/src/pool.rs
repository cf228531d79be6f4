//! Worker pools for the solver and the bots, which keep CPU-heavy work off the async tasks.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use sapper_games::Budget;
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};

use crate::origin::{Origin, PerOrigin};

/// The budget of every job's first try: about half a millisecond, which is enough for most.
const FIRST_TRY_BUDGET: u64 = Budget::QUICK / 20;

/// The budgets of the retries, which run at low priority unless the job is urgent.
const SLOW_BUDGETS: [u64; 3] = [Budget::QUICK, Budget::FULL / 4, Budget::FULL];

/// Per pool. The total stays well under Tokio's 512 blocking threads, which the store needs too.
const FIRST_TRY_THREADS: usize = 64;

/// How long a job that has run with [`Budget::QUICK`] waits for a worker with a larger budget.
/// After that it keeps the result that it has.
const QUEUE_TIMEOUT: Duration = Duration::from_secs(1);

/// How many first tries one origin may have in the shared queue.
const FIRST_TRIES_EACH: usize = 8;

/// How many of one origin's jobs can be urgent at a time.
const URGENT_JOBS_EACH: usize = 4;

static HALF_THE_CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2)));

/// Its blocking threads run at low priority. They are a pool of their own, since a thread cannot raise its priority again.
static BACKGROUND: LazyLock<Option<Runtime>> = LazyLock::new(|| {
    let lower_priority = || {
        // On other systems `nice` would lower the priority of the whole process.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(19);
    };
    Builder::new_current_thread().thread_name("solver").on_thread_start(lower_priority).build().ok()
});

/// One pool for each kind of work, so that no move queues behind many bots or a long replay.
pub(crate) struct Pools {
    pub(crate) moves: Pool,
    pub(crate) bots: Pool,
    pub(crate) replays: Pool,
}

impl Default for Pools {
    fn default() -> Self {
        let moves = Pool { urgent_workers: Some(Semaphore::new(*HALF_THE_CORES).into()), ..Pool::default() };
        Self { moves, bots: Pool::default(), replays: Pool::default() }
    }
}

/// Runs work with growing budgets. Each budget has its own workers, and only work that exhausts one
/// moves on to the next, so a deliberately hard layout cannot delay ordinary verdicts.
pub(crate) struct Pool {
    /// A first try waits for its worker on a blocking thread, not in its task. On a busy server a
    /// worker would otherwise idle between jobs until the next task was polled.
    first_try_threads: Arc<Semaphore>,
    first_try_workers: Arc<Semaphore>,
    slow_workers: [Arc<Semaphore>; SLOW_BUDGETS.len()],
    /// These run the first retry of an origin that has few jobs, at normal priority. On a busy
    /// machine, a low-priority thread can take a second over ten milliseconds of work.
    urgent_workers: Option<Arc<Semaphore>>,
    turns: PerOrigin<Turns>,
}

/// An origin's jobs queue here first, for each budget. Only a few go on to the shared queues, so origins take turns.
type Turns = [Semaphore; 1 + SLOW_BUDGETS.len()];

/// Sets a job's cancellation flag when its future is dropped.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Default for Pool {
    fn default() -> Self {
        let workers = || Arc::new(Semaphore::new(*HALF_THE_CORES));
        Self {
            first_try_threads: Semaphore::new(FIRST_TRY_THREADS).into(),
            first_try_workers: workers(),
            slow_workers: SLOW_BUDGETS.map(|_| workers()),
            urgent_workers: None,
            turns: PerOrigin::default(),
        }
    }
}

impl Pool {
    /// Runs `work` on the pool. Dropping the future cancels it, and a panic propagates to the caller.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        origin: Origin,
        work: impl Fn(&mut Budget) -> T + Send + Sync + 'static,
    ) -> T {
        let work = Arc::new(work);
        let cancel = CancelOnDrop(Arc::default());
        let attempt = |units| {
            let work = work.clone();
            let mut budget = Budget::new(units).cancelled_by(cancel.0.clone());
            move || (work(&mut budget), budget.was_short())
        };
        let turns = self.turns_of(origin);
        // Each of the origin's jobs holds one reference.
        let mut urgent_workers =
            self.urgent_workers.as_ref().filter(|_| Arc::strong_count(&turns) <= URGENT_JOBS_EACH);
        let turn = turns[0].acquire().await;
        let thread = self.first_try_threads.clone().acquire_owned().await;
        let mut first_try = attempt(FIRST_TRY_BUDGET);
        let workers = self.first_try_workers.clone();
        let (mut result, mut was_short) = on_thread(thread, move || {
            let _worker = Handle::current().block_on(workers.acquire());
            first_try()
        })
        .await;
        drop(turn);

        let mut gives_up = None;
        for ((workers, units), turn) in self.slow_workers.iter().zip(SLOW_BUDGETS).zip(&turns[1..]) {
            if !was_short {
                break;
            }
            let urgent = urgent_workers.take();
            let queued =
                async { (turn.acquire().await, urgent.unwrap_or(workers).clone().acquire_owned().await) };
            let worker = match gives_up {
                None => Ok(queued.await),
                Some(deadline) => timeout_at(deadline, queued).await,
            };
            if let Ok((_turn, worker)) = worker {
                let retry = attempt(units);
                (result, was_short) = match urgent {
                    Some(_) => on_thread(worker, retry).await,
                    None => on_thread(worker, || at_low_priority(retry)).await,
                };
            }
            gives_up.get_or_insert_with(|| Instant::now() + QUEUE_TIMEOUT);
        }
        result
    }

    fn turns_of(&self, origin: Origin) -> Arc<Turns> {
        let queue = |budget| Semaphore::new(*HALF_THE_CORES * if budget == 0 { FIRST_TRIES_EACH } else { 1 });
        self.turns.get_or(origin, || std::array::from_fn(queue))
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

/// Blocks until `work` is done. So the caller's runtime knows that it is busy, and a paused clock stays put.
fn at_low_priority<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let Some(background) = &*BACKGROUND else { return work() };
    let done = Handle::current().block_on(background.spawn_blocking(work));
    done.unwrap_or_else(|error| resume_unwind(error.into_panic()))
}

#[cfg(test)]
mod tests {
    use std::sync::{Mutex, mpsc};

    use futures_util::FutureExt;

    use super::*;
    use crate::lock;

    #[tokio::test]
    async fn quick_jobs_follow_each_other_without_waiting_for_their_tasks() {
        let pool = Pool::default();
        let (sender, done) = mpsc::channel();
        let job = |number| {
            let sender = sender.clone();
            Box::pin(pool.run(Origin(number as i64), move |_| sender.send(()).unwrap()))
        };
        let mut jobs: Vec<_> = (0..FIRST_TRY_THREADS).map(job).collect();
        for job in &mut jobs {
            tokio::task::unconstrained(job).now_or_never();
        }
        for _ in &jobs {
            done.recv_timeout(Duration::from_secs(30)).unwrap();
        }
    }

    #[cfg(target_os = "linux")]
    #[tokio::test]
    async fn only_the_first_few_moves_of_an_origin_retry_at_normal_priority() {
        use sapper_games::minefield::{Layout, judge};

        let niceness = || rustix::process::getpriority_process(None).unwrap();
        let niceness_of_retry = async |pool: &Pool, origin| {
            let has_tried = AtomicBool::new(false);
            let work = move |budget: &mut Budget| {
                if !has_tried.swap(true, Ordering::Relaxed) {
                    *budget = Budget::new(0);
                    judge(&Layout::from_rows(&["....", ".*..", "...*"]).unwrap(), 3, budget);
                    assert!(budget.was_short());
                }
                niceness()
            };
            pool.run(Origin(origin), work).await
        };
        let pools = Pools::default();
        let moves = [1, 1, 1, 1, 1, 1, 2].map(|origin| niceness_of_retry(&pools.moves, origin));
        let normal = niceness();
        assert_eq!(
            futures_util::future::join_all(moves).await,
            [normal, normal, normal, normal, 19, 19, normal]
        );
        assert_eq!(niceness_of_retry(&pools.bots, 3).await, 19);
    }

    #[tokio::test]
    async fn a_job_does_not_wait_for_the_whole_queue_of_another_origin() {
        let pool = Pool::default();
        let finished = Mutex::new(Vec::new());
        let job = async |origin| {
            pool.run(Origin(origin), |_| ()).await;
            lock(&finished).push(origin);
        };
        let crowd = 100 * FIRST_TRIES_EACH * *HALF_THE_CORES;
        futures_util::future::join_all(std::iter::repeat_n(1, crowd).chain([2]).map(job)).await;
        assert!(lock(&finished).iter().position(|&origin| origin == 2) < Some(crowd / 2));
    }
}
