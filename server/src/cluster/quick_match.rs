//! Quick match: seats a player in a public room without a room code.

use std::time::Duration;

use sapper_games::Game;
use sapper_protocol::{ErrorCode, GameSettings, Refusal};
use tokio::time::Instant;

use super::RoomRouter;
use crate::room::{ClientInfo, Entered, JoinMode};
use crate::store::MatchRequest;

/// Limits the search, so that rooms on an unresponsive node cannot block every quick match.
const SEARCH_TIME: Duration = Duration::from_millis(1500);

impl RoomRouter {
    /// Seats the client in the public room that has waited longest or, if `may_create` allows, in a new one.
    pub(crate) async fn quick_match(
        &self,
        settings: Option<GameSettings>,
        client: &ClientInfo,
        may_create: impl FnOnce() -> Result<(), Refusal>,
    ) -> Result<Entered, Refusal> {
        let info =
            settings.as_ref().map(|settings| Game::new(settings, 1, 0).map(|game| game.rules().info()));
        let info = info.transpose()?;
        if info.as_ref().is_some_and(|info| !info.is_multiplayer) {
            return Err(ErrorCode::BadSettings.because("a quick match needs a game with more than one seat"));
        }
        let cluster = self.services.store.cluster();
        let refuse = |error| self.services.refusal(&error, None);
        let request = MatchRequest { player: client.player, game: info.map(|info| info.game) };
        let _locked = cluster.lock_matching().await.map_err(refuse)?;
        let listings = cluster.public_rooms(Some(request)).await.map_err(refuse)?;
        let began = Instant::now();
        for listing in listings.into_iter().take_while(|_| began.elapsed() < SEARCH_TIME) {
            if let Ok(entered) = self.enter(listing.room, client, JoinMode::PlayOnly).await {
                return Ok(entered);
            }
        }
        may_create()?;
        self.create(Game::new(&settings.unwrap_or_default(), 1, self.services.clock.now())?, true, client)
            .await
    }
}
