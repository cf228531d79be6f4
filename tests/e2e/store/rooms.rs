//! Rooms and their journals.

use futures_util::future::try_join_all;
use sapper_server::store::StoreError;

use super::{HOUR_MS, Storage, code, create, entries, entry};

on_both!(
    a_room_loads_from_its_last_checkpoint_after_reopening,
    rooms_that_write_together_share_commits_and_keep_their_own_order,
    only_abandoned_rooms_expire_and_their_whole_record_goes,
    the_journal_does_not_keep_what_checkpoints_have_replaced,
);

async fn a_room_loads_from_its_last_checkpoint_after_reopening(storage: &Storage) {
    let store = storage.open().await;
    assert_eq!(create(&*store, 1, "A", 10).await, Ok(true));
    assert_eq!(create(&*store, 1, "Taken", 10).await, Ok(false));
    store.append(code(1), entries(&["a", "B", "'); DROP TABLE rooms; --"]), 30).await.unwrap();
    store.append(code(1), entries(&["c"]), 20).await.unwrap();
    store.close().await;
    assert_eq!(store.mark_time(99).await, Err(StoreError::Closed));

    let store = storage.open().await;
    assert_eq!(store.load(code(1)).await.unwrap(), ["B", "'); DROP TABLE rooms; --", "c"].map(entry));
    assert!((30..HOUR_MS).contains(&store.clock_ms()));
    assert_eq!(store.load(code(2)).await, Err(StoreError::NoSuchRoom));
    assert_eq!(store.append(code(2), entries(&["a"]), 0).await, Err(StoreError::NoSuchRoom));
}

async fn rooms_that_write_together_share_commits_and_keep_their_own_order(storage: &Storage) {
    let store = storage.open().await;
    try_join_all((0..100).map(|room| create(&*store, room, "A", 0))).await.unwrap();
    for turn in 0..3 {
        let write = |room| store.append(code(room), entries(&[&format!("{room}/{turn}")]), 0);
        try_join_all((0..100).map(write)).await.unwrap();
    }
    assert_eq!(store.load(code(42)).await.unwrap(), ["A", "42/0", "42/1", "42/2"].map(entry));
    let commits = match storage {
        Storage::Folder(_) => storage.number("SELECT writes FROM clock").await,
        Storage::Database(_) => storage.number("SELECT count(DISTINCT xmin::text) FROM journal").await,
    };
    assert!(commits < 40, "400 writes took {commits} commits");
}

async fn only_abandoned_rooms_expire_and_their_whole_record_goes(storage: &Storage) {
    let store = storage.open().await;
    for room in [1, 2] {
        create(&*store, room, "A", 0).await.unwrap();
        store.append(code(room), entries(&["a", "B", "b"]), (room * room) as u64 * HOUR_MS).await.unwrap();
    }
    assert_eq!([store.expire(HOUR_MS).await, store.expire(4 * HOUR_MS).await], [Ok(0), Ok(1)]);
    assert_eq!(store.load(code(1)).await, Err(StoreError::NoSuchRoom));
    assert_eq!(store.load(code(2)).await.unwrap(), ["B", "b"].map(entry));
    assert_eq!(storage.number("SELECT count(*) FROM journal").await, 2);
}

async fn the_journal_does_not_keep_what_checkpoints_have_replaced(storage: &Storage) {
    let store = storage.open().await;
    try_join_all((0..100).map(|room| create(&*store, room, "A", 0))).await.unwrap();
    for turn in 0..100 {
        let write =
            |room| store.append(code(room), entries(&[if (room + turn) % 10 == 0 { "B" } else { "b" }]), 0);
        try_join_all((1..100).map(write)).await.unwrap();
    }
    assert_eq!(store.load(code(0)).await.unwrap(), [entry("A")]);
    assert_eq!(store.load(code(3)).await.unwrap(), ["B", "b", "b"].map(entry));
    assert!(storage.number("SELECT count(*) FROM journal").await < 1500);
}
