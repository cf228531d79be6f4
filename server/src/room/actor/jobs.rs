//! The jobs that a room has handed out.

use futures_util::future::{BoxFuture, Fuse};
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use sapper_games::{Job, Supply};
use sapper_protocol::{Refusal, RoomCode};

use crate::jobs;
use crate::room::live::Errand;
use crate::services::Services;

type JobResult = Result<Supply, Refusal>;

pub(crate) enum Done {
    /// What a move was waiting for.
    Errand(Errand, JobResult),
    /// What the game wanted.
    Wanted(Supply),
}

pub(crate) struct Jobs<'a> {
    services: &'a Services,
    room: RoomCode,
    errands: FuturesUnordered<BoxFuture<'a, (Errand, JobResult)>>,
    wanted: Option<Job>,
    wanted_run: Fuse<BoxFuture<'a, JobResult>>,
}

impl<'a> Jobs<'a> {
    pub(crate) fn new(services: &'a Services, room: RoomCode) -> Self {
        Self {
            services,
            room,
            errands: FuturesUnordered::new(),
            wanted: None,
            wanted_run: Fuse::terminated(),
        }
    }

    pub(crate) fn extend(&mut self, errand: Option<Errand>) {
        let start = |errand: Errand| {
            jobs::run(self.services, self.room, errand.job.clone()).map(|outcome| (errand, outcome)).boxed()
        };
        self.errands.extend(errand.map(start));
    }

    /// Starts `job` unless it is running, and cancels whichever was wanted before.
    pub(crate) fn want(&mut self, job: Option<Job>) {
        if job != self.wanted {
            self.wanted_run = job
                .clone()
                .map_or_else(Fuse::terminated, |job| jobs::run(self.services, self.room, job).boxed().fuse());
            self.wanted = job;
        }
    }

    /// Safe to cancel.
    pub(crate) async fn next(&mut self) -> Done {
        tokio::select! {
            Some((errand, outcome)) = self.errands.next(), if !self.errands.is_empty() => Done::Errand(errand, outcome),
            Ok(supply) = &mut self.wanted_run, if self.wanted.is_some() => {
                self.wanted = None;
                Done::Wanted(supply)
            }
            else => std::future::pending().await,
        }
    }
}
