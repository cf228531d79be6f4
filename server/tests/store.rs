//! The store's promises, and the databases that it refuses.
#![expect(clippy::unwrap_used, reason = "test helpers fail by panicking")]

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use futures_util::future::try_join_all;
use sapper_protocol::{Listing, Phase, RoomCode};
use sapper_server::store::{Card, Change, Entry, Sqlite, Store, StoreError};

const HOUR_MS: u64 = 3_600_000;

fn code(number: usize) -> RoomCode {
    let mut rest = number;
    RoomCode::generate(|bound| {
        let digit = rest % bound;
        rest /= bound;
        digit
    })
}

/// An entry in capitals is a checkpoint.
fn entry(body: &str) -> Entry {
    Entry { format: 1, is_checkpoint: body.starts_with(char::is_uppercase), body: body.into() }
}

fn entries(bodies: &[&str]) -> Change {
    Change { entries: bodies.iter().map(|body| entry(body)).collect(), ..Change::default() }
}

async fn create(store: &Sqlite, number: usize, body: &str, now: u64) -> Result<bool, StoreError> {
    let (room, game, title) = (code(number), String::new(), String::new());
    let listing = Listing { room, game, title, phase: Phase::Laying, players: Vec::new(), free_seat: true };
    store.create(room, entry(body), Card { listing, people: Vec::new(), guarded_board: None }, now).await
}

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap())).collect()
}

fn sql(folder: &Path) -> rusqlite::Connection {
    rusqlite::Connection::open(folder.join("sapper.db")).unwrap()
}

#[tokio::test]
async fn a_room_loads_from_its_last_checkpoint_after_reopening() {
    let folder = tempfile::tempdir().unwrap();
    let store = Sqlite::open(folder.path()).unwrap();
    assert_eq!(create(&store, 1, "A", 10).await, Ok(true));
    assert_eq!(create(&store, 1, "Taken", 10).await, Ok(false));
    store.append(code(1), entries(&["a", "B", "'); DROP TABLE rooms; --"]), 30).await.unwrap();
    store.append(code(1), entries(&["c"]), 20).await.unwrap();
    store.close().await;
    assert_eq!(store.mark_time(99).await, Err(StoreError::Closed));

    let store = Sqlite::open(folder.path()).unwrap();
    assert_eq!(store.load(code(1)).await.unwrap(), ["B", "'); DROP TABLE rooms; --", "c"].map(entry));
    assert_eq!(store.clock_ms(), 30);
    assert_eq!(store.load(code(2)).await, Err(StoreError::NoSuchRoom));
    assert_eq!(store.append(code(2), entries(&["a"]), 0).await, Err(StoreError::NoSuchRoom));
}

#[tokio::test]
async fn rooms_that_write_together_share_commits_and_keep_their_own_order() {
    let folder = tempfile::tempdir().unwrap();
    let store = Sqlite::open(folder.path()).unwrap();
    try_join_all((0..100).map(|room| create(&store, room, "A", 0))).await.unwrap();
    for turn in 0..3 {
        let write = |room| store.append(code(room), entries(&[&format!("{room}/{turn}")]), 0);
        try_join_all((0..100).map(write)).await.unwrap();
    }
    assert_eq!(store.load(code(42)).await.unwrap(), ["A", "42/0", "42/1", "42/2"].map(entry));
    let commits: i64 =
        sql(folder.path()).query_row("SELECT writes FROM clock", [], |row| row.get(0)).unwrap();
    assert!(commits < 40, "400 writes took {commits} commits");
}

#[tokio::test]
async fn only_abandoned_rooms_expire_and_their_whole_record_goes() {
    let folder = tempfile::tempdir().unwrap();
    let store = Sqlite::open(folder.path()).unwrap();
    for room in [1, 2] {
        create(&store, room, "A", 0).await.unwrap();
        store.append(code(room), entries(&["a", "B", "b"]), (room * room) as u64 * HOUR_MS).await.unwrap();
    }
    assert_eq!([store.expire(HOUR_MS).await, store.expire(4 * HOUR_MS).await], [Ok(0), Ok(1)]);
    assert_eq!(store.load(code(1)).await, Err(StoreError::NoSuchRoom));
    assert_eq!(store.load(code(2)).await.unwrap(), ["B", "b"].map(entry));
    assert_eq!(sql(folder.path()).query_row("SELECT count(*) FROM journal", [], |row| row.get(0)), Ok(2));
}

#[tokio::test]
async fn a_folder_is_held_by_one_store_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let first = Sqlite::open(folder.path()).unwrap();
    assert!(Sqlite::open(folder.path()).err().unwrap().to_string().contains("another server is using"));
    first.close().await;
    assert!(Sqlite::open(folder.path()).is_ok());
}

#[tokio::test]
async fn an_unusable_database_is_refused_by_name_and_left_untouched() {
    fn overwrite(folder: &Path, change: fn(&mut Vec<u8>)) {
        let mut bytes = fs::read(folder.join("sapper.db")).unwrap();
        change(&mut bytes);
        fs::write(folder.join("sapper.db"), bytes).unwrap();
    }
    type Damage = fn(&Path);
    let cases: [(&str, Damage); 6] = [
        ("missing or empty", |folder| {
            overwrite(folder, Vec::clear);
            fs::write(folder.join("sapper.db-wal"), "moves").unwrap();
        }),
        ("newer Sapper", |folder| sql(folder).execute_batch("PRAGMA user_version = 99").unwrap()),
        ("another program's", |folder| sql(folder).execute_batch("PRAGMA application_id = 7").unwrap()),
        ("corrupt", |folder| overwrite(folder, |bytes| bytes.fill(b'x'))),
        ("corrupt", |folder| overwrite(folder, |bytes| bytes[8192..].fill(0xff))),
        ("corrupt", |folder| overwrite(folder, |bytes| bytes.truncate(10_000))),
    ];
    for (cause, damage) in cases {
        let folder = tempfile::tempdir().unwrap();
        let store = Sqlite::open(folder.path()).unwrap();
        create(&store, 1, "A", 0).await.unwrap();
        store.close().await;
        damage(folder.path());
        let before = files(folder.path());
        let message = Sqlite::open(folder.path()).err().unwrap().to_string();
        assert!(message.contains(cause) && message.contains("sapper.db"), "{message}");
        assert!(files(folder.path()) == before, "refusing with '{message}' changed the folder");
    }
}
