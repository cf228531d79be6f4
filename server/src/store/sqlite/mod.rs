//! The embedded store: one SQLite file in a data folder.

mod add_round;
mod heads;
mod open;
mod queries;
mod reader;
mod sql;
mod writer;

use std::path::Path;

use async_trait::async_trait;
pub use open::OpenError;
pub(super) use open::open_existing;
use sapper_protocol::{Listing, Millis, PlayerId, RoomCode};
pub(super) use sql::column;
use writer::Writer;

use super::single_node::SingleNode;
use super::{
    AdminStore, Archive, Cluster, JournalEntry, RoomSummary, RoomUpdate, Store, StoreError, summaries,
};

/// A [`Store`] that needs no set-up. Writes that come in during one commit share the next.
pub struct Sqlite {
    writer: Writer,
    /// Where finished rounds go, if not into the same file.
    shared_archive: Option<Writer>,
    clock_ms: Millis,
    cluster: SingleNode,
}

impl Sqlite {
    /// Opens the database in `folder`, making or upgrading it as needed. Needs a Tokio runtime.
    /// A database that is refused is left as it was.
    pub fn open(folder: &Path) -> Result<Self, OpenError> {
        let (database, clock_ms) = open::open(folder)?;
        Ok(Self {
            writer: Writer::start(database),
            shared_archive: None,
            clock_ms,
            cluster: SingleNode::default(),
        })
    }

    /// Like [`Sqlite::open`], but keeps finished rounds in the database in `archive`, which the
    /// servers of several processes may share. A round is written there just before its last move.
    #[doc(hidden)]
    pub fn open_with_archive(folder: &Path, archive: &Path) -> Result<Self, OpenError> {
        let archive = open::open_shared(archive)?;
        let store = Self::open(folder)?;
        Ok(Self { shared_archive: Some(Writer::start(archive)), ..store })
    }

    /// Opens only a shared archive, for queries. It must not be used to store rooms.
    #[doc(hidden)]
    pub fn open_archive(archive: &Path) -> Result<Self, OpenError> {
        Ok(Self {
            writer: Writer::start(open::open_shared(archive)?),
            shared_archive: None,
            clock_ms: 0,
            cluster: SingleNode::default(),
        })
    }

    /// Opens a database that must exist. If a server is using it, this only attaches to it, and says so.
    pub(crate) fn open_for_admin(folder: &Path) -> Result<(Self, bool), OpenError> {
        let (database, clock_ms, is_in_use) = match open_existing(folder) {
            Err(OpenError::InUse(_)) => (open::attach(folder)?, 0, true),
            opened => opened.map(|(database, clock_ms)| (database, clock_ms, false))?,
        };
        Ok((
            Self {
                writer: Writer::start(database),
                shared_archive: None,
                clock_ms,
                cluster: SingleNode::default(),
            },
            is_in_use,
        ))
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

    async fn create(
        &self,
        room: RoomCode,
        checkpoint: JournalEntry,
        summary: RoomSummary,
        now: Millis,
    ) -> Result<bool, StoreError> {
        self.writer
            .write(now, move |db, heads| queries::create(db, heads, room, &checkpoint, &summary, now))
            .await
    }

    async fn append(&self, room: RoomCode, mut change: RoomUpdate, now: Millis) -> Result<(), StoreError> {
        if let Some(archive) = &self.shared_archive {
            for round in std::mem::take(&mut change.rounds) {
                archive.write(0, move |db, _| add_round::insert(db, room, &round)).await?;
            }
        }
        let found =
            self.writer.write(now, move |db, heads| queries::append(db, heads, room, &change, now)).await?;
        found.then_some(()).ok_or(StoreError::NoSuchRoom)
    }

    async fn load(&self, room: RoomCode) -> Result<Vec<JournalEntry>, StoreError> {
        self.writer.read(move |db, heads| queries::load(db, heads, room)).await?.ok_or(StoreError::NoSuchRoom)
    }

    async fn rooms_of(
        &self,
        player: PlayerId,
        rows: std::ops::Range<u32>,
    ) -> Result<Vec<(Listing, bool)>, StoreError> {
        summaries::rooms_of(&self.writer, player, rows).await
    }

    async fn guarded_board(&self, room: RoomCode) -> Result<Option<String>, StoreError> {
        summaries::guarded_board(&self.writer, room).await
    }

    async fn due_rooms(&self) -> Result<Vec<(RoomCode, Millis)>, StoreError> {
        summaries::due_rooms(&self.writer).await
    }

    fn archive(&self) -> Archive<'_> {
        Archive(self.shared_archive.as_ref().unwrap_or(&self.writer))
    }

    fn admin(&self) -> AdminStore<'_> {
        AdminStore { rooms: &self.writer, archive: self.archive() }
    }

    fn cluster(&self) -> &dyn Cluster {
        &self.cluster
    }

    async fn mark_time(&self, now: Millis) -> Result<(), StoreError> {
        // This runs every few seconds and at a stop, so it keeps the tail short on a quiet server too.
        self.writer.write(now, |db, heads| heads.save(db)).await
    }

    async fn expire(&self, before: Millis) -> Result<usize, StoreError> {
        let forgotten = self.writer.write(before, move |db, _| queries::forget_rooms(db, before)).await?;
        self.writer.write(before, |db, _| queries::sweep(db)).await.map(|()| forgotten)
    }

    async fn close(&self) {
        for writer in self.shared_archive.iter().chain([&self.writer]) {
            writer.close().await;
        }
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
