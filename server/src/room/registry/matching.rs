//! The quick match.

use std::sync::Arc;

use sapper_games::Game;
use sapper_protocol::{ErrorCode, GameSettings, Refusal};

use super::{Entered, Registry};
use crate::room::{Intent, Visitor};
use crate::store::Seeker;

impl Registry {
    /// A seat in the public room that has waited longest or, if `may_create` allows, in a new one.
    pub(crate) async fn quick_match(
        self: &Arc<Self>,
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
        let _alone = cluster.match_alone().await.map_err(refuse)?;
        for listing in cluster.public_rooms(Some(seeker)).await.map_err(refuse)? {
            if let Ok(entered) = self.enter(listing.room, visitor, Intent::PlayOnly).await {
                return Ok(entered);
            }
        }
        may_create()?;
        self.create(&settings.unwrap_or_default(), true, visitor).await
    }
}
