//! Where rooms are kept. A store holds each room's record as text, and knows nothing of games.

mod sqlite;

use async_trait::async_trait;
use sapper_protocol::{Millis, RoomCode};
pub use sqlite::{OpenError, Sqlite};

/// One line of a room's record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The version of the format that `body` was written in.
    pub format: u32,
    /// Whether `body` holds the whole room, so that no earlier entry is needed to load it.
    pub is_checkpoint: bool,
    /// The content.
    pub body: String,
}

/// Why a read or a write failed. A failed write has stored nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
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
pub trait Store: Send + Sync + 'static {
    /// The latest `now` that had been stored when the store was opened.
    fn clock_ms(&self) -> Millis;

    /// Begins a room's record with a checkpoint, or returns `false` if the code is taken.
    async fn create(&self, room: RoomCode, checkpoint: Entry, now: Millis) -> Result<bool, StoreError>;

    /// Adds all of `entries` to a room's record, or none. What precedes a checkpoint is dropped.
    async fn append(&self, room: RoomCode, entries: Vec<Entry>, now: Millis) -> Result<(), StoreError>;

    /// A room's last checkpoint and all that follows it, writes already under way included.
    async fn load(&self, room: RoomCode) -> Result<Vec<Entry>, StoreError>;

    /// Stores the clock alone. It is a real write, so it also shows whether the store works.
    async fn mark_time(&self, now: Millis) -> Result<(), StoreError>;

    /// Deletes some or all of the rooms last written before `before`, and says how many.
    async fn expire(&self, before: Millis) -> Result<usize, StoreError>;

    /// Finishes the writes under way and lets go of the database.
    async fn close(&self);
}
