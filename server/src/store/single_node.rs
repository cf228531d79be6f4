//! The cluster of a server that has its store to itself. Its lobby is in memory.

use std::collections::HashMap;
use std::future::{pending, ready};
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use sapper_protocol::{Listing, Millis, RoomCode};
use tokio::time::Instant;

use super::cluster::ROOMS_LISTED;
use super::{Cluster, Lease, LobbyEntry, MatchRequest, NodeAddress, Owner, StoreError};
use crate::lock;

/// A [`Cluster`] of one node, whose lease never expires.
#[derive(Default)]
pub(super) struct SingleNode {
    lobby: Mutex<HashMap<RoomCode, (Instant, LobbyEntry)>>,
    matching: Arc<tokio::sync::Mutex<()>>,
}

#[async_trait]
impl Cluster for SingleNode {
    fn lease(&self) -> Lease {
        Lease { until: None }
    }

    fn address(&self) -> Option<&NodeAddress> {
        None
    }

    async fn owner(&self, _: RoomCode) -> Result<Option<Owner>, StoreError> {
        Ok(None)
    }

    async fn wait_for_lease_end(&self, _: &Owner) {}

    async fn next_reading(&self) -> Millis {
        pending().await
    }

    fn post(
        &self,
        room: RoomCode,
        lobby_entry: Option<LobbyEntry>,
    ) -> BoxFuture<'static, Result<(), StoreError>> {
        let mut lobby = lock(&self.lobby);
        let since = lobby.remove(&room).map_or_else(Instant::now, |(since, _)| since);
        lobby.extend(lobby_entry.map(|lobby_entry| (room, (since, lobby_entry))));
        ready(Ok(())).boxed()
    }

    async fn public_rooms(&self, request: Option<MatchRequest<'_>>) -> Result<Vec<Listing>, StoreError> {
        let suits = |LobbyEntry { listing, is_given, not_for }: &LobbyEntry| {
            request.is_none_or(|MatchRequest { player, game }| {
                let is_wanted = game.is_none_or(|game| game == listing.game);
                is_wanted && listing.free_seat && !is_given && !not_for.contains(&player)
            })
        };
        let lobby = lock(&self.lobby);
        let mut found: Vec<_> = lobby.values().filter(|(_, lobby_entry)| suits(lobby_entry)).collect();
        found.sort_unstable_by_key(|(since, lobby_entry)| (!lobby_entry.listing.free_seat, *since));
        Ok(found.into_iter().take(ROOMS_LISTED).map(|(_, lobby_entry)| lobby_entry.listing.clone()).collect())
    }

    async fn lock_matching(&self) -> Result<Box<dyn Send>, StoreError> {
        Ok(Box::new(self.matching.clone().lock_owned().await))
    }
}
