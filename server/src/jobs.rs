//! Runs a game's job: inline, on the solver pool or, for the daily board, against the archive.

use sapper_games::{Budget, Job, JobOutput};
use sapper_protocol::{Refusal, RoomCode};

use crate::daily;
use crate::services::Services;

pub(crate) async fn run(services: &Services, room: RoomCode, job: Job) -> Result<JobOutput, Refusal> {
    if let Some(entrant) = job.daily_entrant() {
        // Boxed, so that this rare branch does not enlarge every job's future.
        return Box::pin(daily::hand_out(services, job, room, entrant)).await;
    }
    if job.is_instant() {
        return job.run(&mut rand::rng(), &mut Budget::new(Budget::QUICK));
    }
    services.pools.moves.run(move |budget| job.run(&mut rand::rng(), budget)).await
}
