//! What the servers of one store agree on through it: who drives a room, the time, and the lobby.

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

/// The servers that share a store, as one of them sees them. An embedded store has just the one.
#[async_trait]
pub trait Cluster: Send + Sync {
    /// This node's lease of the moment. A room that is loaded after this call is its own for as
    /// long as that lasts.
    fn lease(&self) -> Lease;

    /// How the other nodes reach this one, if there can be any.
    fn address(&self) -> Option<&NodeAddress>;

    /// The other node that has the room, if one does. Unlike loading, this takes no room.
    async fn owner(&self, room: RoomCode) -> Result<Option<Owner>, StoreError>;

    /// Returns once the lease of `owner` has ended.
    async fn departure(&self, owner: &Owner);

    /// The next reading of the clock that the nodes share, if they share one.
    async fn next_reading(&self) -> Millis;

    /// Lists a room of this node, or takes it off the list. Posts take effect in the order of
    /// their calls, awaited or not.
    fn post(
        &self,
        room: RoomCode,
        lobby_entry: Option<LobbyEntry>,
    ) -> BoxFuture<'static, Result<(), StoreError>>;

    /// Those with a free seat first, and among them those that have waited longest. With a
    /// `request`, only those that a quick match may send them to.
    async fn public_rooms(&self, request: Option<MatchRequest<'_>>) -> Result<Vec<Listing>, StoreError>;

    /// Returns what keeps other quick matches waiting until it is dropped. Two people who ask at
    /// once would otherwise each make a room.
    async fn lock_matching(&self) -> Result<Box<dyn Send>, StoreError>;
}

/// A public room in which a player is online.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LobbyEntry {
    /// What lists show.
    pub listing: Listing,
    /// The host may know the board, so no stranger is matched to it.
    pub is_given: bool,
    /// Who is seated there already, or has been removed.
    pub not_for: Vec<PlayerId>,
}

/// Someone who wants a quick match.
#[derive(Clone, Copy, Debug)]
pub struct MatchRequest<'a> {
    /// Who.
    pub player: PlayerId,
    /// The game that they want, unless any will do.
    pub game: Option<&'a str>,
}

/// Another node, which drives a room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Owner {
    /// How it is reached.
    pub address: NodeAddress,
    pub(super) epoch: i64,
}

/// The way to a node, and the key to it.
#[derive(Clone, PartialEq, Eq)]
pub struct NodeAddress {
    /// What it has advertised.
    pub url: String,
    /// Only the other nodes can have read it.
    pub(crate) secret: String,
}

/// Without the secret.
impl fmt::Debug for NodeAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.url.fmt(f)
    }
}

/// A node's right to drive the rooms that it has loaded.
#[derive(Clone, Debug)]
pub struct Lease {
    /// When it runs out unless it is renewed. It has ended once the sender is gone.
    pub(super) until: Option<watch::Receiver<Instant>>,
}

impl Lease {
    /// Asks the clock, so it is right also just after the process has been paused.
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
