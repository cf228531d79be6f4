//! Queries on the summaries of rooms, which need no room to be loaded.

use std::ops::Range;

use sapper_protocol::{Listing, Millis, PlayerId, RoomCode};

use super::StoreError;
use super::sql::{Json, Sql, statement};

/// Games for one come last, so that abandoned ones do not hide those in which a friend waits.
pub(super) async fn rooms_of(
    db: &dyn Sql,
    player: PlayerId,
    rows: Range<u32>,
) -> Result<Vec<(Listing, bool)>, StoreError> {
    let sql = r#"
        SELECT listing, awaited LIKE '%' || player || '%' AS is_awaited FROM seats JOIN cards USING (room)
        WHERE player = $1 
        ORDER BY listing LIKE '%"game":"solo"%', is_awaited DESC, changed_ms DESC LIMIT $2 OFFSET $3"#;
    let rows = db.query(statement!(sql, player, rows.len(), rows.start)).await?.all::<(_, u8)>()?;
    Ok(rows.into_iter().map(|(Json(listing), is_awaited)| (listing, is_awaited == 1)).collect())
}

pub(super) async fn guarded_board(db: &dyn Sql, room: RoomCode) -> Result<Option<String>, StoreError> {
    let sql = "SELECT guarded_board FROM cards JOIN rooms ON id = room WHERE code = $1";
    Ok(db.query(statement!(sql, room)).await?.first()?.and_then(|(board,)| board))
}

pub(super) async fn due_rooms(db: &dyn Sql) -> Result<Vec<(RoomCode, Millis)>, StoreError> {
    let sql = "SELECT code, due_ms FROM cards JOIN rooms ON id = room WHERE due_ms IS NOT NULL ORDER BY due_ms LIMIT 100";
    db.query(statement!(sql)).await?.all()
}
