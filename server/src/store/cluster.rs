//! What nodes coordinate through their shared store: room ownership, the clock and the lobby.

use std::fmt;

use async_trait::async_trait;
use futures_util::future::BoxFuture;
use sapper_protocol::{Listing, Millis, PlayerId, RoomCode};
use serde::Serialize;
use tokio::sync::watch;
use tokio::time::Instant;

use super::StoreError;

/// How many public rooms are listed at most.
pub(super) const ROOMS_LISTED: usize = 50;

/// One node's view of the nodes that share its store. An embedded store has a single node.
#[async_trait]
pub trait Cluster: Send + Sync {
    /// This node's current lease. The node owns any room loaded after this call until that lease ends.
    fn lease(&self) -> Lease;

    /// How the other nodes reach this one. `None` for an embedded store.
    fn address(&self) -> Option<&NodeAddress>;

    /// The other node that owns the room, if any. Unlike loading, this does not claim the room.
    async fn owner(&self, room: RoomCode) -> Result<Option<Owner>, StoreError>;

    /// Returns once the lease of `owner` has ended.
    async fn wait_for_lease_end(&self, owner: &Owner);

    /// Waits for the next reading of the shared clock. Never returns if there is no shared clock.
    async fn next_reading(&self) -> Millis;

    /// Sets or removes the lobby entry of one of this node's rooms. Posts take effect in call
    /// order, even if their futures are not awaited.
    fn post(
        &self,
        room: RoomCode,
        lobby_entry: Option<LobbyEntry>,
    ) -> BoxFuture<'static, Result<(), StoreError>>;

    /// Lists public rooms: those with a free seat first, then by longest wait. With a `request`,
    /// only the rooms that its player may be matched to.
    async fn public_rooms(&self, request: Option<MatchRequest<'_>>) -> Result<Vec<Listing>, StoreError>;

    /// Takes the quick-match lock, which is held until the guard is dropped. Without it, two people
    /// who ask at once would each create a room.
    async fn lock_matching(&self) -> Result<Box<dyn Send>, StoreError>;
}

/// A public room in which a player is online.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LobbyEntry {
    /// What lists show.
    pub listing: Listing,
    /// Whether the host supplied the board. They may know it, so quick matches skip the room.
    pub is_given: bool,
    /// Players whom a quick match must not send here: those already seated, and those removed.
    pub not_for: Vec<PlayerId>,
}

/// Someone who wants a quick match.
#[derive(Clone, Copy, Debug)]
pub struct MatchRequest<'a> {
    /// The player to match.
    pub player: PlayerId,
    /// The game that they want, or `None` for any.
    pub game: Option<&'a str>,
}

/// Another node that owns a room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Owner {
    /// How it is reached.
    pub address: NodeAddress,
    pub(super) epoch: i64,
}

/// A node's URL, and the secret that authenticates hops to it.
#[derive(Clone, PartialEq, Eq)]
pub struct NodeAddress {
    /// The URL that the node advertises.
    pub url: String,
    /// Shared through the database, so only the other nodes know it.
    pub(crate) secret: String,
}

/// Omits the secret.
impl fmt::Debug for NodeAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.url.fmt(f)
    }
}

/// A node's right to write the rooms that it has loaded.
#[derive(Clone, Debug)]
pub struct Lease {
    /// When the lease expires unless renewed. Dropping the sender ends it. `None` never expires.
    pub(super) until: Option<watch::Receiver<Instant>>,
}

impl Lease {
    /// Compares the expiry with the clock, so it is correct even just after the process was paused.
    pub(crate) fn is_live(&self) -> bool {
        self.until
            .as_ref()
            .is_none_or(|until| until.has_changed().is_ok() && Instant::now() < *until.borrow())
    }

    pub(crate) async fn end(&mut self) {
        match &mut self.until {
            Some(until) => while until.changed().await.is_ok() {},
            None => std::future::pending().await,
        }
    }
}
