//! The SQL behind each operation on rooms.

use rusqlite::{Connection, OptionalExtension, Result};
use sapper_protocol::{Listing, Millis, PlayerId, RoomCode};

use super::columns::decoded;
use super::filing;
use crate::json;
use crate::store::{Card, Change, Entry};

const HOUR_MS: Millis = 60 * 60 * 1000;

/// Bounds how long one round of expiry keeps moves waiting.
const EXPIRED_AT_ONCE: i64 = 200;

const ROOMS_LISTED: i64 = 20;

struct RoomRow {
    id: i64,
    head: i64,
    active_hour: i64,
}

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
    code: RoomCode,
    checkpoint: &Entry,
    card: &Card,
    now: Millis,
) -> Result<bool> {
    if find(db, code)?.is_some() {
        return Ok(false);
    }
    let head = insert(db, None, checkpoint)?;
    let sql = "INSERT INTO rooms (code, head, active_hour) VALUES (?, ?, ?)";
    let id = db.prepare_cached(sql)?.insert((code.to_string(), head, hour(now)))?;
    write_card(db, id, card, now).map(|()| true)
}

/// `false` if there is no such room. A checkpoint deletes the entries that it makes needless.
pub(super) fn append(db: &Connection, code: RoomCode, change: &Change, now: Millis) -> Result<bool> {
    let Change { entries, card, rounds } = change;
    let Some(room) = find(db, code)? else { return Ok(false) };
    let checkpoint = entries.iter().rposition(|entry| entry.is_checkpoint);
    if checkpoint.is_some() {
        delete_chain(db, room.head)?;
    }
    let mut head = Some(room.head).filter(|_| checkpoint.is_none());
    for entry in &entries[checkpoint.unwrap_or(0)..] {
        head = Some(insert(db, head, entry)?);
    }
    db.prepare_cached("UPDATE rooms SET head = ? WHERE id = ?")?.execute((head, room.id))?;
    if room.active_hour != hour(now) {
        db.prepare_cached("UPDATE rooms SET active_hour = ? WHERE id = ?")?.execute([hour(now), room.id])?;
    }
    card.iter().try_for_each(|card| write_card(db, room.id, card, now))?;
    rounds.iter().try_for_each(|round| filing::file(db, code, round))?;
    Ok(true)
}

pub(super) fn rooms_of(db: &Connection, player: PlayerId) -> Result<Vec<(Listing, bool)>> {
    let sql = "
        SELECT listing, is_awaited FROM seats JOIN rooms ON rooms.id = room
        WHERE player = ? ORDER BY is_awaited DESC, changed_ms DESC LIMIT ?";
    let read = |row: &rusqlite::Row| Ok((decoded(row, 0)?, row.get(1)?));
    db.prepare_cached(sql)?.query_map((player.to_string(), ROOMS_LISTED), read)?.collect()
}

pub(super) fn guarded_board(db: &Connection, code: RoomCode) -> Result<Option<String>> {
    let sql = "SELECT (SELECT guarded_board FROM rooms WHERE code = ?)";
    db.prepare_cached(sql)?.query_row([code.to_string()], |row| row.get(0))
}

pub(super) fn load(db: &Connection, code: RoomCode) -> Result<Option<Vec<Entry>>> {
    let Some(room) = find(db, code)? else { return Ok(None) };
    // The comparison of ids ends the walk even where damage has made a loop.
    let sql = "
        WITH RECURSIVE chain AS (
            SELECT * FROM journal WHERE id = ?
            UNION ALL
            SELECT journal.* FROM chain JOIN journal ON journal.id = chain.previous
            WHERE NOT chain.is_checkpoint AND journal.id < chain.id
        )
        SELECT format, is_checkpoint, body FROM chain ORDER BY id";
    let read = |row: &rusqlite::Row| {
        Ok(Entry { format: row.get(0)?, is_checkpoint: row.get(1)?, body: row.get(2)? })
    };
    db.prepare_cached(sql)?.query_map([room.head], read)?.collect::<Result<_>>().map(Some)
}

/// Returns the heads of their records, which are still to be deleted.
pub(super) fn forget_rooms(db: &Connection, before: Millis) -> Result<Vec<i64>> {
    let sql = "
        DELETE FROM rooms WHERE id IN (SELECT id FROM rooms WHERE active_hour < ? LIMIT ?)
        RETURNING head";
    db.prepare_cached(sql)?.query_map([hour(before), EXPIRED_AT_ONCE], |row| row.get(0))?.collect()
}

pub(super) fn delete_chain(db: &Connection, head: i64) -> Result<()> {
    let sql = "
        WITH RECURSIVE chain (id) AS (
            SELECT ?
            UNION
            SELECT previous FROM journal JOIN chain USING (id)
        )
        DELETE FROM journal WHERE id IN chain";
    db.prepare_cached(sql)?.execute([head]).map(drop)
}

fn find(db: &Connection, code: RoomCode) -> Result<Option<RoomRow>> {
    let read =
        |row: &rusqlite::Row| Ok(RoomRow { id: row.get(0)?, head: row.get(1)?, active_hour: row.get(2)? });
    let sql = "SELECT id, head, active_hour FROM rooms WHERE code = ?";
    db.prepare_cached(sql)?.query_row([code.to_string()], read).optional()
}

fn write_card(db: &Connection, room: i64, card: &Card, now: Millis) -> Result<()> {
    let sql = "UPDATE rooms SET listing = ?, guarded_board = ? WHERE id = ?";
    db.prepare_cached(sql)?.execute((json(&card.listing), &card.guarded_board, room))?;
    db.prepare_cached("DELETE FROM seats WHERE room = ?")?.execute([room])?;
    let mut insert = db.prepare_cached("INSERT INTO seats VALUES (?, ?, ?, ?)")?;
    let mut people = card.people.iter();
    people.try_for_each(|(player, is_awaited)| {
        insert.execute((room, player.to_string(), is_awaited, now.cast_signed())).map(drop)
    })
}

fn insert(db: &Connection, previous: Option<i64>, entry: &Entry) -> Result<i64> {
    let sql = "INSERT INTO journal (previous, format, is_checkpoint, body) VALUES (?, ?, ?, ?)";
    db.prepare_cached(sql)?.insert((previous, entry.format, entry.is_checkpoint, &entry.body))
}

fn hour(time: Millis) -> i64 {
    (time / HOUR_MS).cast_signed()
}
