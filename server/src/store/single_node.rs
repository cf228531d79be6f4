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
use super::{Cluster, Lease, NodeAddress, Notice, Owner, Seeker, StoreError};
use crate::lock;

#[derive(Default)]
pub(super) struct Alone {
    notices: Mutex<HashMap<RoomCode, (Instant, Notice)>>,
    matching: Arc<tokio::sync::Mutex<()>>,
}

#[async_trait]
impl Cluster for Alone {
    fn lease(&self) -> Lease {
        Lease { until: None }
    }

    fn address(&self) -> Option<&NodeAddress> {
        None
    }

    async fn owner(&self, _: RoomCode) -> Result<Option<Owner>, StoreError> {
        Ok(None)
    }

    async fn departure(&self, _: &Owner) {}

    async fn next_reading(&self) -> Millis {
        pending().await
    }

    fn post(&self, room: RoomCode, notice: Option<Notice>) -> BoxFuture<'static, Result<(), StoreError>> {
        let mut notices = lock(&self.notices);
        let since = notices.remove(&room).map_or_else(Instant::now, |(since, _)| since);
        notices.extend(notice.map(|notice| (room, (since, notice))));
        ready(Ok(())).boxed()
    }

    async fn public_rooms(&self, seeker: Option<Seeker<'_>>) -> Result<Vec<Listing>, StoreError> {
        let suits = |Notice { listing, is_given, not_for }: &Notice| {
            seeker.is_none_or(|Seeker { player, game }| {
                let is_wanted = game.is_none_or(|game| game == listing.game);
                is_wanted && listing.free_seat && !is_given && !not_for.contains(&player)
            })
        };
        let notices = lock(&self.notices);
        let mut found: Vec<_> = notices.values().filter(|(_, notice)| suits(notice)).collect();
        found.sort_unstable_by_key(|(since, notice)| (!notice.listing.free_seat, *since));
        Ok(found.into_iter().take(ROOMS_LISTED).map(|(_, notice)| notice.listing.clone()).collect())
    }

    async fn lock_matching(&self) -> Result<Box<dyn Send>, StoreError> {
        Ok(Box::new(self.matching.clone().lock_owned().await))
    }
}
