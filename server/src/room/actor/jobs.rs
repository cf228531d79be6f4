//! The jobs that a room has handed out.

use futures_util::future::{BoxFuture, Fuse};
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use sapper_games::{Job, JobOutput};
use sapper_protocol::{Refusal, RoomCode};

use crate::jobs;
use crate::room::live::PendingMove;
use crate::services::Services;

type JobResult = Result<JobOutput, Refusal>;

pub(crate) enum FinishedJob {
    /// What a move was waiting for.
    PendingMove(PendingMove, JobResult),
    /// What the game wanted.
    Background(JobOutput),
}

pub(crate) struct Jobs<'a> {
    services: &'a Services,
    room: RoomCode,
    pending_moves: FuturesUnordered<BoxFuture<'a, (PendingMove, JobResult)>>,
    background: Option<Job>,
    background_run: Fuse<BoxFuture<'a, JobResult>>,
}

impl<'a> Jobs<'a> {
    pub(crate) fn new(services: &'a Services, room: RoomCode) -> Self {
        Self {
            services,
            room,
            pending_moves: FuturesUnordered::new(),
            background: None,
            background_run: Fuse::terminated(),
        }
    }

    pub(crate) fn extend(&mut self, pending: Option<PendingMove>) {
        let start = |pending: PendingMove| {
            jobs::run(self.services, self.room, pending.job.clone()).map(|outcome| (pending, outcome)).boxed()
        };
        self.pending_moves.extend(pending.map(start));
    }

    /// Starts `job` unless it is running, and cancels whichever was wanted before.
    pub(crate) fn set_background(&mut self, job: Option<Job>) {
        if job != self.background {
            self.background_run = job
                .clone()
                .map_or_else(Fuse::terminated, |job| jobs::run(self.services, self.room, job).boxed().fuse());
            self.background = job;
        }
    }

    /// Safe to cancel.
    pub(crate) async fn next(&mut self) -> FinishedJob {
        tokio::select! {
            Some((pending, outcome)) = self.pending_moves.next(), if !self.pending_moves.is_empty() => FinishedJob::PendingMove(pending, outcome),
            Ok(output) = &mut self.background_run, if self.background.is_some() => {
                self.background = None;
                FinishedJob::Background(output)
            }
            else => std::future::pending().await,
        }
    }
}
