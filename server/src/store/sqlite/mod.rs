//! The embedded store: one SQLite file in a data folder.

mod open;
mod queries;
mod writer;

use std::path::Path;

use async_trait::async_trait;
pub use open::OpenError;
use sapper_protocol::{Millis, RoomCode};
use writer::Writer;

use super::{Entry, Store, StoreError};

/// A [`Store`] that needs no set-up. Writes that come in during one commit share the next.
pub struct Sqlite {
    writer: Writer,
    clock_ms: Millis,
}

impl Sqlite {
    /// Opens the database in `folder`, making or upgrading it as needed. Needs a Tokio runtime.
    /// A database that is refused is left as it was.
    pub fn open(folder: &Path) -> Result<Self, OpenError> {
        let (database, clock_ms) = open::open(folder)?;
        Ok(Self { writer: Writer::start(database), clock_ms })
    }

    /// Copies the database in `folder` to the new file `to`, also while a server is using it.
    pub fn back_up(folder: &Path, to: &Path) -> Result<(), OpenError> {
        open::back_up(folder, to)
    }
}

#[async_trait]
impl Store for Sqlite {
    fn clock_ms(&self) -> Millis {
        self.clock_ms
    }

    async fn create(&self, room: RoomCode, checkpoint: Entry, now: Millis) -> Result<bool, StoreError> {
        self.writer.write(now, move |db| queries::create(db, room, &checkpoint, now)).await
    }

    async fn append(&self, room: RoomCode, entries: Vec<Entry>, now: Millis) -> Result<(), StoreError> {
        let found = self.writer.write(now, move |db| queries::append(db, room, &entries, now)).await?;
        found.then_some(()).ok_or(StoreError::NoSuchRoom)
    }

    async fn load(&self, room: RoomCode) -> Result<Vec<Entry>, StoreError> {
        self.writer.read(move |db| queries::load(db, room)).await?.ok_or(StoreError::NoSuchRoom)
    }

    async fn mark_time(&self, now: Millis) -> Result<(), StoreError> {
        self.writer.write(now, |_| Ok(())).await
    }

    async fn expire(&self, before: Millis) -> Result<usize, StoreError> {
        // Room by room, so that moves get their turn and one damaged record holds up no other.
        let heads = self.writer.write(before, move |db| queries::forget_rooms(db, before)).await?;
        let mut outcome = Ok(heads.len());
        for head in heads {
            outcome = self.writer.write(before, move |db| queries::delete_chain(db, head)).await.and(outcome);
        }
        outcome
    }

    async fn close(&self) {
        self.writer.close().await;
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::DiskFull) => Self::Full,
            Some(rusqlite::ErrorCode::DatabaseCorrupt) => Self::Damaged,
            _ => Self::Database(error.to_string()),
        }
    }
}
