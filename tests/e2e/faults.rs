//! A store that is slow, is full, or panics while a room uses it.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use sapper_protocol::{ErrorCode, Listing, Millis, PlayerId, RoomCode};
use sapper_server::store::{
    Archive, Cluster, JournalEntry, RoomSummary, RoomUpdate, Sqlite, Store, StoreError,
};
use sapper_server::{Config, Server};
use serde_json::json;
use tempfile::TempDir;
use tokio::sync::RwLock;

use crate::support::{Connect, duel, http_get, open};

#[derive(Default)]
struct Faults {
    /// Writes wait while a test holds this.
    disk: RwLock<()>,
    panics_once_in: Mutex<Option<RoomCode>>,
    is_full: AtomicBool,
    batches: Mutex<Vec<usize>>,
}

struct FaultyStore(Sqlite, Arc<Faults>);

impl FaultyStore {
    async fn reach_disk(&self) -> Result<(), StoreError> {
        drop(self.1.disk.read().await);
        if self.1.is_full.load(Ordering::Relaxed) { Err(StoreError::Full) } else { Ok(()) }
    }
}

#[async_trait]
impl Store for FaultyStore {
    async fn append(&self, room: RoomCode, change: RoomUpdate, now: Millis) -> Result<(), StoreError> {
        let panics = self.1.panics_once_in.lock().unwrap().take_if(|code| *code == room).is_some();
        assert!(!panics, "a planted fault");
        self.1.batches.lock().unwrap().push(change.entries.len());
        self.reach_disk().await?;
        self.0.append(room, change, now).await
    }

    async fn mark_time(&self, now: Millis) -> Result<(), StoreError> {
        self.reach_disk().await?;
        self.0.mark_time(now).await
    }

    fn clock_ms(&self) -> Millis {
        self.0.clock_ms()
    }

    async fn create(
        &self,
        room: RoomCode,
        checkpoint: JournalEntry,
        summary: RoomSummary,
        now: Millis,
    ) -> Result<bool, StoreError> {
        self.0.create(room, checkpoint, summary, now).await
    }

    async fn load(&self, room: RoomCode) -> Result<Vec<JournalEntry>, StoreError> {
        self.0.load(room).await
    }

    async fn rooms_of(&self, player: PlayerId, rows: Range<u32>) -> Result<Vec<(Listing, bool)>, StoreError> {
        self.0.rooms_of(player, rows).await
    }

    async fn guarded_board(&self, room: RoomCode) -> Result<Option<String>, StoreError> {
        self.0.guarded_board(room).await
    }

    async fn due_rooms(&self) -> Result<Vec<(RoomCode, Millis)>, StoreError> {
        self.0.due_rooms().await
    }

    fn archive(&self) -> Archive<'_> {
        self.0.archive()
    }

    fn admin(&self) -> sapper_server::store::AdminStore<'_> {
        self.0.admin()
    }

    fn cluster(&self) -> &dyn Cluster {
        self.0.cluster()
    }

    async fn expire(&self, before: Millis) -> Result<usize, StoreError> {
        self.0.expire(before).await
    }

    async fn close(&self) {
        self.0.close().await;
    }
}

fn faulty() -> (Server, Arc<Faults>, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let faults = Arc::<Faults>::default();
    (
        Server::start(FaultyStore(Sqlite::open(folder.path()).unwrap(), faults.clone()), Config::default()),
        faults,
        folder,
    )
}

#[tokio::test(start_paused = true)]
async fn nobody_is_shown_a_move_before_it_is_stored() {
    let (server, faults, _folder) = faulty();
    let (mut ann, mut bob) = duel(&server).await;
    let mut eve = server.player("eve").await;
    let stalled = faults.disk.write().await;
    bob.send(open(0, 0).to_string()).await;
    assert_eq!(http_get(server.connect(), "/healthz").await.0, 503);
    eve.send(json!({"type": "join", "room": ann.code()}).to_string()).await;
    for player in [&mut ann, &mut bob, &mut eve] {
        let heard = tokio::time::timeout(Duration::from_secs(2), player.receive()).await;
        assert!(heard.is_err(), "{heard:?}");
    }
    drop(stalled);
    eve.receive().await;
    for player in [&mut ann, &mut bob, &mut eve] {
        player.until(|player| player.field() == "1####").await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_room_takes_moves_during_a_commit_and_stores_them_together() {
    let (server, faults, _folder) = faulty();
    let (mut ann, mut bob) = duel(&server).await;
    let mut renamed = crate::support::Player::hello(server.socket().await, "bobby", bob.token.clone()).await;
    faults.batches.lock().unwrap().clear();
    let stalled = faults.disk.write().await;
    let resign = json!({"type": "act", "action": {"type": "resign"}});
    let join = json!({"type": "join", "room": ann.code()});
    for (player, request) in [(&mut bob, open(0, 0)), (&mut ann, resign), (&mut renamed, join)] {
        player.send(request.to_string()).await;
        // On a paused clock, this returns once every task is idle.
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    drop(stalled);
    ann.until(|ann| ann.room().members[&bob.id].name == "bobby").await;
    assert_eq!(*faults.batches.lock().unwrap(), [1, 3], "the resignation, its review and the new name");
}

#[tokio::test]
async fn a_panic_in_one_room_costs_one_move_and_no_other_room() {
    let (server, faults, _folder) = faulty();
    let (mut ann, mut bob) = duel(&server).await;
    let (_layer, mut neighbour) = duel(&server).await;
    bob.must(open(0, 0)).await;
    *faults.panics_once_in.lock().unwrap() = Some(bob.view().room);
    assert_eq!(bob.refusal(open(1, 0)).await, Some(ErrorCode::Internal));
    neighbour.must(open(4, 0)).await;
    bob.must(open(2, 0)).await;
    ann.until(|ann| ann.field() == "1#2##").await;
}

#[tokio::test(start_paused = true)]
async fn a_time_limit_stands_still_while_the_disk_is_full() {
    let (server, faults, _folder) = faulty();
    let mut ann = server
        .player("ann")
        .await
        .create(json!({"layout": [".*.*."], "start": [0, 0], "time_limit_ms": 30_000}))
        .await;
    faults.is_full.store(true, Ordering::Relaxed);
    assert_eq!(ann.refusal(open(2, 0)).await, Some(ErrorCode::StoreFailed));
    tokio::time::sleep(Duration::from_secs(300)).await;
    faults.is_full.store(false, Ordering::Relaxed);
    ann.must(open(2, 0)).await;
    assert_eq!((ann.field().as_str(), ann.result()), ("1#2##", None));
}

#[tokio::test(start_paused = true)]
async fn listing_a_room_does_not_restart_the_clock_while_the_disk_is_full() {
    let (server, faults, _folder) = faulty();
    let settings = json!({"layout": [".*.*."], "start": [0, 0], "time_limit_ms": 3000});
    let mut ann = server.player("ann").await.create(settings).await;
    ann.must(json!({"type": "set_public", "public": true})).await;
    faults.is_full.store(true, Ordering::Relaxed);
    assert_eq!(ann.refusal(open(2, 0)).await, Some(ErrorCode::StoreFailed));
    tokio::time::sleep(Duration::from_secs(5)).await;
    faults.is_full.store(false, Ordering::Relaxed);
    ann.must(open(2, 0)).await;
    assert_eq!((ann.field().as_str(), ann.result()), ("1#2##", None));
}

#[tokio::test(start_paused = true)]
async fn a_connection_that_reenters_a_failed_room_yields_to_a_newer_one() {
    let (server, faults, _folder) = faulty();
    let (ann, mut old) = duel(&server).await;
    faults.is_full.store(true, Ordering::Relaxed);
    for _ in 0..2 {
        assert_eq!(old.refusal(open(0, 0)).await, Some(ErrorCode::StoreFailed));
    }
    faults.is_full.store(false, Ordering::Relaxed);
    let mut new = server.again(&old).await.join(&ann.code()).await;
    assert_eq!((old.until_closed().await, old.was_told(ErrorCode::Replaced)), (Some(1000), true));
    new.must(open(0, 0)).await;
}

#[tokio::test(start_paused = true)]
async fn a_stop_does_not_wait_for_a_hung_disk() {
    let (server, faults, _folder) = faulty();
    let _hung = faults.disk.write().await;
    assert!(tokio::time::timeout(Duration::from_secs(5), server.stop()).await.is_ok());
}

#[tokio::test(start_paused = true)]
async fn a_bystander_stays_connected_when_reentering_meets_another_failed_write() {
    let (server, faults, _folder) = faulty();
    let (mut ann, mut bob) = duel(&server).await;
    faults.is_full.store(true, Ordering::Relaxed);
    for _ in 0..2 {
        assert_eq!(bob.refusal(open(0, 0)).await, Some(ErrorCode::StoreFailed));
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    // Ann's connection backs off before it re-enters the room, and by then this write is under way.
    let mut bob = server.again(&bob).await.join(&ann.code()).await;
    let stalled = faults.disk.write().await;
    bob.send(open(0, 0).to_string()).await;
    tokio::time::sleep(Duration::from_secs(1)).await;
    drop(stalled);
    bob.until(|bob| bob.was_told(ErrorCode::StoreFailed)).await;
    faults.is_full.store(false, Ordering::Relaxed);
    ann.act("resign").await;
}
