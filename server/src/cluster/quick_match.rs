//! The quick match.

use std::time::Duration;

use sapper_games::Game;
use sapper_protocol::{ErrorCode, GameSettings, Refusal};
use tokio::time::Instant;

use super::RoomRouter;
use crate::room::{Entered, Intent, Visitor};
use crate::store::Seeker;

/// Rooms whose node does not answer must not keep every quick match waiting.
const SEARCH_TIME: Duration = Duration::from_millis(1500);

impl RoomRouter {
    /// A seat in the public room that has waited longest or, if `may_create` allows, in a new one.
    pub(crate) async fn quick_match(
        &self,
        settings: Option<GameSettings>,
        visitor: &Visitor,
        may_create: impl FnOnce() -> Result<(), Refusal>,
    ) -> Result<Entered, Refusal> {
        let about =
            settings.as_ref().map(|settings| Game::new(settings, 1, 0).map(|game| game.rules().about()));
        let about = about.transpose()?;
        if about.as_ref().is_some_and(|about| !about.has_company) {
            return Err(ErrorCode::BadSettings.because("a quick match needs a game with more than one seat"));
        }
        let (cluster, refuse) = (self.services.store.cluster(), |error| self.services.refusal(&error, None));
        let seeker = Seeker { player: visitor.player, game: about.map(|about| about.game) };
        let _locked = cluster.lock_matching().await.map_err(refuse)?;
        let (listings, began) = (cluster.public_rooms(Some(seeker)).await.map_err(refuse)?, Instant::now());
        for listing in listings.into_iter().take_while(|_| began.elapsed() < SEARCH_TIME) {
            if let Ok(entered) = self.enter(listing.room, visitor, Intent::PlayOnly).await {
                return Ok(entered);
            }
        }
        may_create()?;
        self.create(&settings.unwrap_or_default(), true, visitor).await
    }
}
