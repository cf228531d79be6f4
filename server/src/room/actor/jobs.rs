//! The jobs that are running for a room.

use futures_util::future::{BoxFuture, Fuse};
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use sapper_games::{Job, JobOutput};
use sapper_protocol::{PlayerId, Refusal, RoomCode};

use crate::jobs;
use crate::origin::Origin;
use crate::room::live::PendingMove;
use crate::services::Services;

type JobResult = Result<JobOutput, Refusal>;

/// The result of a job, and what it was run for.
pub(crate) enum FinishedJob {
    /// The job that a move was waiting for.
    PendingMove(PendingMove, JobResult),
    /// The game's background job.
    Background(JobOutput),
}

/// A room's running jobs: one for each pending move, and at most one background job.
pub(crate) struct Jobs<'a> {
    services: &'a Services,
    room: RoomCode,
    pending_moves: FuturesUnordered<BoxFuture<'a, (PendingMove, JobResult)>>,
    /// Whose moves those are.
    movers: Vec<PlayerId>,
    background: Option<Job>,
    background_run: Fuse<BoxFuture<'a, JobResult>>,
}

impl<'a> Jobs<'a> {
    pub(crate) fn new(services: &'a Services, room: RoomCode) -> Self {
        Self {
            services,
            room,
            pending_moves: FuturesUnordered::new(),
            movers: Vec::new(),
            background: None,
            background_run: Fuse::terminated(),
        }
    }

    pub(crate) fn extend(&mut self, pending: Option<PendingMove>) {
        self.movers.extend(pending.as_ref().map(|pending| pending.connection_id.player));
        let (services, room) = (self.services, self.room);
        let run = async move |pending: PendingMove| {
            let outcome = jobs::run(services, room, pending.job.clone(), &pending.name, pending.origin).await;
            (pending, outcome)
        };
        self.pending_moves.extend(pending.map(|pending| async move { run(pending).await }.boxed()));
    }

    pub(crate) fn has_move_of(&self, player: PlayerId) -> bool {
        self.movers.contains(&player)
    }

    /// Makes `job` the background job, cancelling the previous one. Does nothing if it is already running.
    pub(crate) fn set_background(&mut self, job: Option<Job>, origin: Origin) {
        if job != self.background {
            self.background_run = job.clone().map_or_else(Fuse::terminated, |job| {
                jobs::run(self.services, self.room, job, "", origin).boxed().fuse()
            });
            self.background = job;
        }
    }

    /// Waits for the next job to finish. Cancel-safe.
    pub(crate) async fn next(&mut self) -> FinishedJob {
        tokio::select! {
            Some((pending, outcome)) = self.pending_moves.next(), if !self.pending_moves.is_empty() => {
                self.movers.retain(|&player| player != pending.connection_id.player);
                FinishedJob::PendingMove(pending, outcome)
            }
            Ok(output) = &mut self.background_run, if self.background.is_some() => {
                self.background = None;
                FinishedJob::Background(output)
            }
            else => std::future::pending().await,
        }
    }
}
