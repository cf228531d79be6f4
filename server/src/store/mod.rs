//! Storage for rooms and finished rounds. A store holds each room's journal as text, and knows
//! nothing about games.
//!
//! A [`Server`](crate::Server) takes a [`Sqlite`] or a [`Postgres`]. The trait between them is left
//! out of this documentation, since any release may change it.

mod admin;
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
pub use admin::AdminStore;
pub(crate) use admin::Restriction;
pub(crate) use archive::STARTER_AUTHOR;
#[doc(hidden)]
pub use archive::{
    Archive, ArchivedRound, BoardAttempt, FirstTries, NewPuzzle, PlayerResult, ReplayId, StoredReplay,
};
use async_trait::async_trait;
#[doc(hidden)]
pub use cluster::{Cluster, Lease, LobbyEntry, MatchRequest, NodeAddress, Owner};
#[cfg(feature = "postgres")]
pub(crate) use postgres::PostgresAdmin;
#[cfg(feature = "postgres")]
pub use postgres::{ConnectError, DatabaseUrl, DatabaseUrlError, Postgres};
use sapper_protocol::{Listing, Millis, PlayerId, RoomCode};
use serde::Serialize;
pub use sqlite::{OpenError, Sqlite};
#[cfg(feature = "postgres")]
pub use transfer::{TransferError, transfer};

/// Group commit: ten moves cost about as much to commit as one. So after a shared commit, the next
/// one waits this long for more writes. A lone player never waits.
const GROUP_COMMIT_WINDOW: Duration = Duration::from_millis(2);

/// Bounds how long one batch of expired rooms blocks the writes of moves.
const EXPIRED_AT_ONCE: i64 = 200;

/// The newest [`JournalEntry::format`] that this release reads.
pub(crate) const NEWEST_FORMAT: u32 = 3;

/// A room's last activity is stored by the hour, so that few moves need to update it.
fn hour(time: Millis) -> i64 {
    (time / (60 * 60 * 1000)).cast_signed()
}

/// One entry of a room's journal: an event or a checkpoint.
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
    /// The players whose game lists include this room, each with whether it is waiting for them.
    pub people: Vec<(PlayerId, bool)>,
    /// Identifies a board in play that an earlier round's replay could reveal.
    pub guarded_board: Option<String>,
    /// When the room must be loaded, because a time limit falls due.
    pub due_ms: Option<Millis>,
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
    /// The entries to append to its journal.
    pub entries: Vec<JournalEntry>,
    /// Its summary, if that has changed.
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
    /// Another node owns the room.
    #[error("another server has the room")]
    Elsewhere(Owner),
    /// The database cannot be reached, or this node's lease has run out.
    #[error("the server cannot reach its database")]
    Unavailable,
    /// The write was sent but not acknowledged. Loading the room shows whether it was committed.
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
    /// The time that the game clock resumes from: at least the latest `now` stored before the store opened.
    fn clock_ms(&self) -> Millis;

    /// Starts a room's journal with a checkpoint, or returns `false` if the code is taken.
    async fn create(
        &self,
        room: RoomCode,
        checkpoint: JournalEntry,
        summary: RoomSummary,
        now: Millis,
    ) -> Result<bool, StoreError>;

    /// Writes `change` atomically. Entries before a checkpoint are dropped.
    async fn append(&self, room: RoomCode, change: RoomUpdate, now: Millis) -> Result<(), StoreError>;

    /// Returns a room's last checkpoint and all later entries, including writes in flight. This
    /// node then owns the room and may append to it, as it may after creating one.
    async fn load(&self, room: RoomCode) -> Result<Vec<JournalEntry>, StoreError>;

    /// Some of the rooms whose summaries name `player`: those waiting for them first, then the most recent.
    async fn rooms_of(
        &self,
        player: PlayerId,
        rows: std::ops::Range<u32>,
    ) -> Result<Vec<(Listing, bool)>, StoreError>;

    /// The room's [`RoomSummary::guarded_board`], or `None` if the room is not stored.
    async fn guarded_board(&self, room: RoomCode) -> Result<Option<String>, StoreError>;

    /// The rooms whose [`RoomSummary::due_ms`] comes soonest, with that time.
    async fn due_rooms(&self) -> Result<Vec<(RoomCode, Millis)>, StoreError>;

    /// The finished rounds.
    fn archive(&self) -> Archive<'_>;

    /// The queries of moderation and erasure.
    fn admin(&self) -> AdminStore<'_>;

    /// The servers that use this store.
    fn cluster(&self) -> &dyn Cluster;

    /// Stores the game clock. It is a real write, so it also serves as a health check.
    async fn mark_time(&self, now: Millis) -> Result<(), StoreError>;

    /// Deletes a batch of the rooms that were last written before `before`, and returns how many.
    async fn expire(&self, before: Millis) -> Result<usize, StoreError>;

    /// Finishes the writes in flight and releases the database.
    async fn close(&self);
}
