//! The SQL behind each operation on rooms.

use rusqlite::{Connection, Result};
use sapper_protocol::{Millis, RoomCode};

use super::add_round;
use super::heads::{Heads, RoomRow};
use crate::json;
use crate::store::{EXPIRED_AT_ONCE, JournalEntry, RoomSummary, RoomUpdate, hour};

/// After every this many new entries, [`sweep`] scans twice as many for dead ones. That keeps the
/// journal within about twice its live size.
const SWEEP_AFTER: i64 = 128;

pub(super) fn clock(db: &Connection) -> Result<Millis> {
    db.query_row("SELECT now_ms FROM clock", [], |row| row.get(0)).map(i64::cast_unsigned)
}

pub(super) fn advance_clock(db: &Connection, now: Millis) -> Result<()> {
    let sql = "UPDATE clock SET now_ms = max(now_ms, ?), writes = writes + 1";
    db.prepare_cached(sql)?.execute([now.cast_signed()]).map(drop)
}

/// `false` if the code is taken.
pub(super) fn create(
    db: &Connection,
    heads: &mut Heads,
    code: RoomCode,
    checkpoint: &JournalEntry,
    summary: &RoomSummary,
    now: Millis,
) -> Result<bool> {
    if heads.find(db, code)?.is_some() {
        return Ok(false);
    }
    let sql = "INSERT INTO rooms (code, head, active_hour) VALUES (?, 0, ?)";
    let id = db.prepare_cached(sql)?.insert((code.to_string(), hour(now)))?;
    heads.forget_id(id);
    write_entries(
        db,
        heads,
        code,
        RoomRow { id, head: 0, active_hour: hour(now) },
        std::slice::from_ref(checkpoint),
    )?;
    write_summary(db, id, summary, now).map(|()| true)
}

/// `false` if there is no such room. An update without a summary may still be accepted just after an admin
/// has deleted the room. It counts as made before the deletion, and [`sweep`] removes it.
pub(super) fn append(
    db: &Connection,
    heads: &mut Heads,
    code: RoomCode,
    change: &RoomUpdate,
    now: Millis,
) -> Result<bool> {
    let RoomUpdate { entries, summary, rounds } = change;
    let active_hour = hour(now);
    let room = match heads.cached(code) {
        Some(room) if summary.is_none() && room.active_hour == active_hour => Some(room),
        _ => heads.find(db, code)?,
    };
    let Some(room) = room else { return Ok(false) };
    write_entries(db, heads, code, RoomRow { active_hour, ..room }, entries)?;
    if room.active_hour != active_hour {
        db.prepare_cached("UPDATE rooms SET active_hour = ? WHERE id = ?")?
            .execute([active_hour, room.id])?;
    }
    if let Some(summary) = summary {
        write_summary(db, room.id, summary, now)?;
    }
    rounds.iter().try_for_each(|round| add_round::insert(db, code, round))?;
    Ok(true)
}

pub(super) fn load(db: &Connection, heads: &mut Heads, code: RoomCode) -> Result<Option<Vec<JournalEntry>>> {
    let Some(room) = heads.find(db, code)? else { return Ok(None) };
    // Comparing the ids ends the recursion even if corruption has made a cycle.
    let sql = "
        WITH RECURSIVE chain AS (
            SELECT * FROM journal WHERE id = ?
            UNION ALL
            SELECT journal.* FROM chain JOIN journal ON journal.id = chain.previous
            WHERE NOT chain.is_checkpoint AND journal.id < chain.id
        )
        SELECT format, is_checkpoint, body FROM chain ORDER BY id";
    let read = |row: &rusqlite::Row| {
        Ok(JournalEntry { format: row.get(0)?, is_checkpoint: row.get(1)?, body: row.get(2)? })
    };
    db.prepare_cached(sql)?.query_map([room.head], read)?.collect::<Result<_>>().map(Some)
}

/// Deletes a batch of expired rooms. [`sweep`] deletes their journal entries later.
pub(super) fn forget_rooms(db: &Connection, before: Millis) -> Result<usize> {
    let sql = "DELETE FROM rooms WHERE id IN (SELECT id FROM rooms WHERE active_hour < ? LIMIT ?)";
    db.prepare_cached(sql)?.execute([hour(before), EXPIRED_AT_ONCE])
}

/// Deletes the dead entries in the next range of the journal. Deleting a room's entries at its
/// checkpoint would write a page for each, since they are scattered among those of other rooms.
pub(super) fn sweep(db: &Connection) -> Result<()> {
    let sql = "
        SELECT swept_to, (SELECT id FROM journal WHERE id > swept_to ORDER BY id LIMIT 1 OFFSET ?) FROM clock";
    let (from, to): (i64, Option<i64>) =
        db.prepare_cached(sql)?.query_row([2 * SWEEP_AFTER], |row| row.try_into())?;
    let sql = "
        DELETE FROM journal WHERE id > ? AND id <= ?
            AND NOT EXISTS (SELECT 1 FROM rooms WHERE rooms.id = room AND base <= journal.id)";
    db.prepare_cached(sql)?.execute([from, to.unwrap_or(i64::MAX)])?;
    db.prepare_cached("UPDATE clock SET swept_to = ?")?.execute([to.unwrap_or(0)]).map(drop)
}

/// Writes the room's summary. Rows of `seats` that are unchanged are not rewritten.
fn write_summary(db: &Connection, room: i64, summary: &RoomSummary, now: Millis) -> Result<()> {
    let people = json(&summary.people());
    let awaited = json(&summary.awaited());
    let row = (
        room,
        json(&summary.listing),
        &summary.guarded_board,
        awaited,
        now.cast_signed(),
        summary.due_ms.map(Millis::cast_signed),
    );
    db.prepare_cached("REPLACE INTO cards VALUES (?, ?, ?, ?, ?, ?)")?.execute(row)?;
    db.prepare_cached("DELETE FROM seats WHERE room = ? AND NOT instr(?, player)")?
        .execute((room, &people))?;
    db.prepare_cached("INSERT OR IGNORE INTO seats SELECT ?, value FROM json_each(?)")?
        .execute((room, &people))
        .map(drop)
}

fn write_entries(
    db: &Connection,
    heads: &mut Heads,
    code: RoomCode,
    mut room: RoomRow,
    entries: &[JournalEntry],
) -> Result<()> {
    let sql = "INSERT INTO journal (room, previous, format, is_checkpoint, body) VALUES (?, ?, ?, ?, ?)";
    let mut is_sweep_due = false;
    for JournalEntry { format, is_checkpoint, body } in entries {
        room.head = db.prepare_cached(sql)?.insert((room.id, room.head, format, is_checkpoint, body))?;
        heads.advance(db, code, room)?;
        if *is_checkpoint {
            db.prepare_cached("UPDATE rooms SET base = ? WHERE id = ?")?.execute([room.head, room.id])?;
        }
        is_sweep_due |= room.head % SWEEP_AFTER == 0;
    }
    if is_sweep_due { sweep(db) } else { Ok(()) }
}
