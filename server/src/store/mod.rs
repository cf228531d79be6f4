//! Where rooms and finished rounds are kept. A store holds each room's record as text, and knows
//! nothing of games.
//!
//! A [`Server`](crate::Server) takes a [`Sqlite`] or a [`Postgres`]. The trait between them is left
//! out of this documentation, since any release may change it.

mod archive;
mod cluster;
#[cfg(feature = "postgres")]
mod postgres;
mod single_node;
mod sql;
mod sqlite;
mod summaries;
#[cfg(feature = "postgres")]
mod transfer;

use std::time::Duration;

#[doc(hidden)]
pub use archive::{Archive, ArchivedRound, DailyEntry, DailyStanding, PlayerResult, ReplayId, StoredReplay};
use async_trait::async_trait;
#[doc(hidden)]
pub use cluster::{Cluster, Lease, LobbyEntry, MatchRequest, NodeAddress, Owner};
#[cfg(feature = "postgres")]
pub use postgres::{ConnectError, DatabaseUrl, DatabaseUrlError, Postgres};
use sapper_protocol::{Listing, Millis, PlayerId, RoomCode};
use serde::Serialize;
pub use sqlite::{OpenError, Sqlite};
#[cfg(feature = "postgres")]
pub use transfer::{TransferError, transfer};

/// A commit costs much the same for one move as for ten. So while commits are being shared, the
/// next waits this long for more. A lone player is not held up.
const GROUP_COMMIT_WINDOW: Duration = Duration::from_millis(2);

/// Bounds how long one round of expiry keeps moves waiting.
const EXPIRED_AT_ONCE: i64 = 200;

/// A room's last change is noted by the hour, so that few moves have to.
fn hour(time: Millis) -> i64 {
    (time / (60 * 60 * 1000)).cast_signed()
}

/// One line of a room's record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[doc(hidden)]
pub struct JournalEntry {
    /// The version of the format that `body` was written in.
    pub format: u32,
    /// Whether `body` holds the whole room, so that no earlier entry is needed to load it.
    pub is_checkpoint: bool,
    /// The content.
    pub body: String,
}

/// What can be learnt of a room without loading it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct RoomSummary {
    /// What lists show.
    pub listing: Listing,
    /// Those among whose games it is listed, and whether it waits for them.
    pub people: Vec<(PlayerId, bool)>,
    /// Stands for a board in play that the replay of an earlier round may show.
    pub guarded_board: Option<String>,
}

impl RoomSummary {
    fn people(&self) -> Vec<PlayerId> {
        self.people.iter().map(|&(player, _)| player).collect()
    }

    fn awaited(&self) -> Vec<PlayerId> {
        self.people.iter().filter_map(|&(player, is_awaited)| is_awaited.then_some(player)).collect()
    }
}

/// What one write does to a room.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct RoomUpdate {
    /// The next lines of its record.
    pub entries: Vec<JournalEntry>,
    /// Its card, if that has changed.
    pub summary: Option<RoomSummary>,
    /// The rounds that have ended.
    pub rounds: Vec<ArchivedRound>,
}

/// Why a read or a write failed. A failed write has stored nothing, unless it is [`StoreError::InDoubt`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[doc(hidden)]
pub enum StoreError {
    /// There is no space left.
    #[error("the server's disk is full")]
    Full,
    /// What was to be read or changed is corrupt.
    #[error("the server's database is damaged")]
    Damaged,
    /// The room was never made, or has expired.
    #[error("the room is no longer stored")]
    NoSuchRoom,
    /// Another node drives the room.
    #[error("another server has the room")]
    Elsewhere(Owner),
    /// The database cannot be reached, or this node's lease has run out.
    #[error("the server cannot reach its database")]
    Unavailable,
    /// The write was sent, and no answer came. Loading the room tells whether it was made.
    #[error("the server lost its database while it was storing")]
    InDoubt,
    /// [`Store::close`] has been called.
    #[error("the server's store is closed")]
    Closed,
    /// The database gave this error.
    #[error("the server's store failed: {0}")]
    Database(String),
}

/// Durable storage for one server. A write that returns `Ok` survives a crash and a power cut.
/// Every `now` is a reading of the server's clock.
#[async_trait]
#[doc(hidden)]
pub trait Store: Send + Sync + 'static {
    /// Where the clock goes on from: no earlier than any `now` that had been stored when the store was opened.
    fn clock_ms(&self) -> Millis;

    /// Begins a room's record with a checkpoint, or returns `false` if the code is taken.
    async fn create(
        &self,
        room: RoomCode,
        checkpoint: JournalEntry,
        summary: RoomSummary,
        now: Millis,
    ) -> Result<bool, StoreError>;

    /// Makes all of `change`, or none. What precedes a checkpoint is dropped.
    async fn append(&self, room: RoomCode, change: RoomUpdate, now: Millis) -> Result<(), StoreError>;

    /// A room's last checkpoint and all that follows it, writes already under way included.
    /// From then on the room is this node's to append to, as is one that it has created.
    async fn load(&self, room: RoomCode) -> Result<Vec<JournalEntry>, StoreError>;

    /// Some of the rooms whose cards name `player`: first those that wait for them, then the latest.
    async fn rooms_of(&self, player: PlayerId) -> Result<Vec<(Listing, bool)>, StoreError>;

    /// What the room's card says. A room that is not stored guards nothing.
    async fn guarded_board(&self, room: RoomCode) -> Result<Option<String>, StoreError>;

    /// The finished rounds.
    fn archive(&self) -> Archive<'_>;

    /// The servers that use this store.
    fn cluster(&self) -> &dyn Cluster;

    /// Stores the clock alone. It is a real write, so it also shows whether the store works.
    async fn mark_time(&self, now: Millis) -> Result<(), StoreError>;

    /// Deletes some or all of the rooms last written before `before`, and says how many.
    async fn expire(&self, before: Millis) -> Result<usize, StoreError>;

    /// Finishes the writes under way and lets go of the database.
    async fn close(&self);
}
