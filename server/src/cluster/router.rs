//! Enters a room on whichever node owns it.

use std::sync::Arc;
use std::time::Duration;

use sapper_games::Game;
use sapper_protocol::{ErrorCode, Refusal, RoomCode};
use tokio::time::{Instant, sleep};

use super::remote;
use crate::room::{ClientInfo, Entered, JoinMode, JoinRequest, NotEntered, Registry};
use crate::services::Services;

/// How long a join keeps retrying while a dead node's room fails over to another node.
const FAILOVER_TIME: Duration = Duration::from_secs(8);
const FAILOVER_PAUSE: Duration = Duration::from_millis(400);

/// Tries this node's [`Registry`] first, and proxies to the owner if that is another node.
pub(crate) struct RoomRouter {
    pub(super) services: Arc<Services>,
    pub(crate) local: Registry,
}

impl RoomRouter {
    pub(crate) fn new(services: Arc<Services>) -> Arc<Self> {
        Arc::new(Self { local: Registry::new(services.clone()), services })
    }

    /// Stores a new room, and enters it in its first seat.
    pub(crate) async fn create(
        &self,
        game: Game,
        is_public: bool,
        host: &ClientInfo,
    ) -> Result<Entered, Refusal> {
        let code = self.local.create(game, is_public, host).await?;
        self.enter(code, host, JoinMode::Play).await
    }

    pub(crate) async fn enter(
        &self,
        room: RoomCode,
        client: &ClientInfo,
        mode: JoinMode,
    ) -> Result<Entered, Refusal> {
        self.enter_anywhere(JoinRequest { room, client: client.clone(), mode, earlier: None }).await
    }

    /// Rejoins a room whose actor has stopped. `recency` is that of the earlier connection.
    pub(crate) async fn reenter(
        &self,
        room: RoomCode,
        recency: u64,
        client: &ClientInfo,
    ) -> Result<Entered, Refusal> {
        self.enter_anywhere(JoinRequest {
            room,
            client: client.clone(),
            mode: JoinMode::Watch,
            earlier: Some(recency),
        })
        .await
    }

    async fn enter_anywhere(&self, join: JoinRequest) -> Result<Entered, Refusal> {
        // A quick match does not wait for failover. It tries the next room instead.
        let deadline =
            Instant::now() + if join.mode == JoinMode::PlayOnly { Duration::ZERO } else { FAILOVER_TIME };
        loop {
            let owner = match self.local.enter_here(&join).await {
                Ok(entered) => return Ok(entered),
                Err(NotEntered::Refused(refusal)) => return Err(refusal),
                Err(NotEntered::Elsewhere(owner)) => owner,
            };
            match Box::pin(remote::enter(&self.services, &owner, &join)).await {
                Ok(answer) => return answer,
                Err(_) if Instant::now() < deadline => sleep(FAILOVER_PAUSE).await,
                Err(error) => {
                    tracing::warn!(room = %join.room, owner = owner.address.url, %error, "cannot reach another node");
                    return Err(ErrorCode::StoreFailed
                        .because("the server that has this room cannot be reached; try again soon"));
                }
            }
        }
    }
}
