//! A write-back cache of the `rooms` table, so that storing a move is a single insert.
//!
//! Updating `rooms.head` for each move would write one more page for each room in a commit. The journal
//! already shows which entry is a room's newest, so heads are saved only now and then. After a crash or a
//! rollback, the unsaved ones are read back from the journal's tail.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension, Result, Row};
use sapper_protocol::RoomCode;

/// The most entries between two saves. It bounds the cache, and the tail that is read after a crash.
const SAVE_AFTER: i64 = 8192;

/// A row of `rooms`. `head` is the id of the room's newest journal entry.
#[derive(Clone, Copy)]
pub(super) struct RoomRow {
    pub(super) id: i64,
    pub(super) head: i64,
    pub(super) active_hour: i64,
}

/// The rooms that have been written to since the last save. It must be replaced after a rollback.
#[derive(Default)]
pub(super) struct Heads {
    /// The journal id up to which `rooms.head` is exact. `None` until the tail has been read.
    saved_to: Option<i64>,
    unsaved: HashMap<RoomCode, RoomRow>,
}

impl Heads {
    /// The room's row, if it is cached. The room may have been deleted since then.
    pub(super) fn cached(&self, code: RoomCode) -> Option<RoomRow> {
        self.unsaved.get(&code).copied()
    }

    /// The room's row, if the table still has the room.
    pub(super) fn find(&mut self, db: &Connection, code: RoomCode) -> Result<Option<RoomRow>> {
        self.recover(db)?;
        let sql = "SELECT id, head, active_hour FROM rooms WHERE code = ?";
        let stored = db.prepare_cached(sql)?.query_row([code.to_string()], room_row).optional()?;
        Ok(stored.map(|stored| self.cached(code).unwrap_or(stored)))
    }

    /// Forgets a deleted room whose id SQLite has given to a new one.
    pub(super) fn forget_id(&mut self, id: i64) {
        self.unsaved.retain(|_, row| row.id != id);
    }

    /// Notes that the entry `row.head` has been added to the room's journal.
    pub(super) fn advance(&mut self, db: &Connection, code: RoomCode, row: RoomRow) -> Result<()> {
        let saved_to = self.recover(db)?;
        self.unsaved.insert(code, row);
        // SQLite reuses ids once the newest entries are deleted, and `recover` would miss such an entry.
        if (1..SAVE_AFTER).contains(&(row.head - saved_to)) { Ok(()) } else { self.save(db) }
    }

    /// Brings `rooms.head` up to date, and empties the cache.
    pub(super) fn save(&mut self, db: &Connection) -> Result<()> {
        if self.unsaved.is_empty() {
            return Ok(());
        }
        let mut update = db.prepare_cached("UPDATE rooms SET head = ? WHERE id = ?")?;
        self.unsaved.drain().try_for_each(|(_, row)| update.execute([row.head, row.id]).map(drop))?;
        let sql = "UPDATE clock SET heads_saved_to = (SELECT coalesce(max(id), 0) FROM journal) RETURNING heads_saved_to";
        self.saved_to = Some(db.prepare_cached(sql)?.query_row([], |row| row.get(0))?);
        Ok(())
    }

    /// Reads the tail once. It writes nothing, so rooms can be loaded while the disk is full.
    fn recover(&mut self, db: &Connection) -> Result<i64> {
        if let Some(saved_to) = self.saved_to {
            return Ok(saved_to);
        }
        let saved_to = db.query_row("SELECT heads_saved_to FROM clock", [], |row| row.get(0))?;
        // `CROSS JOIN` makes SQLite start from the tail, and not from the rooms.
        let sql = "
            SELECT rooms.id, max(journal.id), active_hour, code FROM journal CROSS JOIN rooms ON rooms.id = room
            WHERE journal.id > ? AND journal.id > head GROUP BY rooms.id";
        let read = |row: &Row| {
            let room = room_row(row)?;
            Ok(row.get::<_, String>("code")?.parse().ok().map(|code| (code, room)))
        };
        let mut query = db.prepare_cached(sql)?;
        self.unsaved =
            query.query_map([saved_to], read)?.filter_map(Result::transpose).collect::<Result<_>>()?;
        Ok(*self.saved_to.insert(saved_to))
    }
}

fn room_row(row: &Row) -> Result<RoomRow> {
    Ok(RoomRow { id: row.get(0)?, head: row.get(1)?, active_hour: row.get(2)? })
}
