//! Runs a game's job: inline, on the solver pool or, for a shared board, against the archive.

use sapper_games::{Budget, Job, JobOutput};
use sapper_protocol::{Refusal, RoomCode};

use crate::daily;
use crate::origin::Origin;
use crate::services::Services;

/// `name` is that of the player whose move needs the job.
pub(crate) async fn run(
    services: &Services,
    room: RoomCode,
    job: Job,
    name: &str,
    origin: Origin,
) -> Result<JobOutput, Refusal> {
    if let Some(entrant) = job.entrant() {
        // Boxed, so that this rare branch does not enlarge every job's future.
        return Box::pin(daily::hand_out(services, job, room, entrant, name)).await;
    }
    if job.is_instant() {
        return job.run(&mut rand::rng(), &mut Budget::new(Budget::QUICK));
    }
    services.pools.moves.run(origin, move |budget| job.run(&mut rand::rng(), budget)).await
}
