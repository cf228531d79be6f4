//! SQLite saves each room's newest entry only now and then. No entry may be lost in between.

use std::path::Path;

use sapper_server::store::{JournalEntry, Sqlite, Store, StoreError};

use super::sqlite::sql;
use super::{HOUR_MS, code, create, entries, entry};

/// Loads a room from a copy of the database as it is now, which is what a crash would leave.
async fn after_a_crash(folder: &Path, room: usize) -> Vec<JournalEntry> {
    let copy = tempfile::tempdir().unwrap();
    Sqlite::back_up(folder, &copy.path().join("sapper.db")).unwrap();
    Sqlite::open(copy.path()).unwrap().load(code(room)).await.unwrap()
}

fn unsaved_entries(folder: &Path) -> i64 {
    let query = "SELECT count(*) FROM journal JOIN rooms ON rooms.id = room WHERE journal.id > head";
    sql(folder).query_row(query, [], |row| row.get(0)).unwrap()
}

#[tokio::test]
async fn a_crash_loses_nothing_before_or_after_a_save() {
    let folder = tempfile::tempdir().unwrap();
    let store = Sqlite::open(folder.path()).unwrap();
    for room in [1, 2] {
        create(&store, room, "A", 0).await.unwrap();
        store.append(code(room), entries(&["a"]), 0).await.unwrap();
    }
    assert_eq!(unsaved_entries(folder.path()), 4);
    assert_eq!(after_a_crash(folder.path(), 1).await, ["A", "a"].map(entry));

    store.append(code(2), entries(&["b"; 10_000]), 0).await.unwrap();
    assert!((1..5000).contains(&unsaved_entries(folder.path())));
    assert_eq!(after_a_crash(folder.path(), 1).await, ["A", "a"].map(entry));
    assert_eq!(after_a_crash(folder.path(), 2).await.len(), 10_002);

    store.mark_time(0).await.unwrap();
    assert_eq!(unsaved_entries(folder.path()), 0);
}

#[tokio::test]
async fn a_rollback_undoes_only_its_own_entries() {
    let folder = tempfile::tempdir().unwrap();
    let store = Sqlite::open(folder.path()).unwrap();
    let refuse = "CREATE TRIGGER refuse BEFORE INSERT ON journal WHEN new.body = 'bad' BEGIN SELECT raise(ABORT, 'bad'); END";
    sql(folder.path()).execute_batch(refuse).unwrap();
    create(&store, 1, "A", 0).await.unwrap();
    store.append(code(1), entries(&["a"]), 0).await.unwrap();
    // The second write is long enough for its rollback to undo a save too.
    for length in [1, 10_000] {
        let failing = [vec!["lost"; length], vec!["bad"]].concat();
        store.append(code(1), entries(&failing), 0).await.unwrap_err();
        store.append(code(1), entries(&["b"]), 0).await.unwrap();
    }
    assert_eq!(store.load(code(1)).await.unwrap(), ["A", "a", "b", "b"].map(entry));
    assert_eq!(after_a_crash(folder.path(), 1).await, ["A", "a", "b", "b"].map(entry));
}

#[tokio::test]
async fn a_room_that_an_admin_has_deleted_cannot_write_into_its_successor() {
    let folder = tempfile::tempdir().unwrap();
    let store = Sqlite::open(folder.path()).unwrap();
    create(&store, 1, "A", 0).await.unwrap();
    sql(folder.path()).execute_batch("PRAGMA foreign_keys = ON; DELETE FROM rooms").unwrap();
    assert_eq!(store.load(code(1)).await, Err(StoreError::NoSuchRoom));

    create(&store, 2, "B", 0).await.unwrap();
    assert_eq!(store.append(code(1), entries(&["a"]), 0).await, Err(StoreError::NoSuchRoom));
    assert_eq!(after_a_crash(folder.path(), 2).await, [entry("B")]);
}

#[tokio::test]
async fn an_expired_room_takes_no_more_moves() {
    let folder = tempfile::tempdir().unwrap();
    let store = Sqlite::open(folder.path()).unwrap();
    create(&store, 1, "A", 0).await.unwrap();
    assert_eq!(store.expire(HOUR_MS).await, Ok(1));
    assert_eq!(store.append(code(1), entries(&["a"]), HOUR_MS).await, Err(StoreError::NoSuchRoom));
}

#[tokio::test]
async fn entries_that_take_the_ids_of_deleted_ones_survive_a_crash() {
    let folder = tempfile::tempdir().unwrap();
    let store = Sqlite::open(folder.path()).unwrap();
    create(&store, 1, "A", HOUR_MS).await.unwrap();
    create(&store, 2, "B", 0).await.unwrap();
    store.mark_time(0).await.unwrap();
    store.close().await;

    let store = Sqlite::open(folder.path()).unwrap();
    assert_eq!(store.expire(HOUR_MS).await, Ok(1));
    store.append(code(1), entries(&["a"]), HOUR_MS).await.unwrap();
    assert_eq!(sql(folder.path()).query_row("SELECT max(id) FROM journal", [], |row| row.get(0)), Ok(2));
    assert_eq!(after_a_crash(folder.path(), 1).await, ["A", "a"].map(entry));
}
