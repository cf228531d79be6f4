//! Timeouts and other timed behaviour, on a paused clock.

use std::time::Duration;

use futures_util::SinkExt;
use sapper_protocol::{ErrorCode, Outcome, Phase};
use sapper_server::store::Sqlite;
use sapper_server::{Config, Server};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::{Instant, advance, sleep};

use crate::support::{Connect, ROW, close_code, configured, duel, embedded, open};

const fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

const fn days(count: u64) -> Duration {
    seconds(count * 24 * 60 * 60)
}

#[tokio::test(start_paused = true)]
async fn the_time_limit_ends_a_round_also_while_its_room_is_out_of_memory() {
    let (server, _folder) = embedded(Config::default());
    let timed =
        |time_limit_ms: u64| json!({"layout": [ROW], "start": [0, 0], "time_limit_ms": time_limit_ms});
    let began = Instant::now();
    let mut ann = server.player("ann").await.create(timed(20_000)).await;
    assert_eq!(ann.until(|ann| ann.result().is_some()).await.result(), Some((Outcome::Timeout, vec![])));
    assert_eq!(began.elapsed().as_secs(), 20);

    let ann = ann.create(timed(300_000)).await;
    let code = ann.code();
    let ann = ann.create(json!({})).await;
    sleep(seconds(600)).await;
    let ann = ann.join(&code).await;
    assert_eq!((ann.game().phase, ann.game().clock.unwrap().elapsed_ms(0)), (Phase::Over, 300_000));
}

#[tokio::test(start_paused = true)]
async fn time_while_the_server_is_down_is_not_counted() {
    let (server, folder) = embedded(Config::default());
    let settings = json!({"layout": [ROW], "start": [0, 0], "time_limit_ms": 60_000});
    let ann = server.player("ann").await.create(settings).await;
    sleep(seconds(15)).await;
    server.stop().await;
    advance(days(100)).await;

    let server = Server::start(Sqlite::open(folder.path()).unwrap(), Config::default());
    sleep(seconds(20)).await;
    let ann = server.again(&ann).await.join(&ann.code()).await;
    assert_eq!(ann.game().clock.unwrap().elapsed_ms(ann.view().state.now_ms) / 1000, 35);
    assert_eq!(ann.game().phase, Phase::Playing);
}

#[tokio::test(start_paused = true)]
async fn a_round_is_claimed_from_an_absent_sweeper_only_after_the_grace_period() {
    let (server, _folder) = embedded(Config::default());
    let (mut ann, bob) = duel(&server).await;
    let claim = || json!({"type": "claim"});
    let bob = bob.create(json!({})).await;
    sleep(seconds(59)).await;
    assert_eq!(ann.refusal(claim()).await, Some(ErrorCode::NotAllowed));

    // Coming back, however briefly, restarts the wait before a claim is allowed.
    let bob = bob.join(&ann.code()).await.create(json!({})).await;
    sleep(seconds(59)).await;
    assert_eq!(ann.refusal(claim()).await, Some(ErrorCode::NotAllowed));
    assert_eq!(ann.room().claim.unwrap().against, bob.id);
    sleep(seconds(1)).await;
    assert_eq!(
        server.player("eve").await.join(&ann.code()).await.refusal(claim()).await,
        Some(ErrorCode::NotAllowed)
    );
    ann.must(claim()).await;
    assert_eq!((ann.result(), ann.room().claim), (Some((Outcome::Resigned, vec![ann.id])), None));
}

#[tokio::test(start_paused = true)]
async fn a_layer_may_be_away_for_the_whole_sweep() {
    let (server, _folder) = embedded(Config::default());
    let (ann, mut bob) = duel(&server).await;
    drop(ann);
    sleep(seconds(600)).await;
    assert_eq!(bob.refusal(json!({"type": "claim"})).await, Some(ErrorCode::NotAllowed));
    bob.must(open(0, 0)).await;
}

#[tokio::test(start_paused = true)]
async fn a_peer_that_answers_no_ping_is_offline_within_30_seconds() {
    let (server, _folder) = embedded(Config::default());
    let (mut ann, bob) = duel(&server).await;
    let mut deaf = server.socket().await;
    let hello = json!({"type": "hello", "protocol": 1, "name": "bob", "token": bob.token});
    for message in [hello, json!({"type": "join", "room": ann.code()})] {
        deaf.send(message.to_string().into()).await.unwrap();
    }
    let fell_silent = Instant::now();
    ann.until(|ann| !ann.room().members[&bob.id].online).await;
    assert!((seconds(20)..seconds(30)).contains(&fell_silent.elapsed()), "{:?}", fell_silent.elapsed());
}

#[tokio::test(start_paused = true)]
async fn slow_headers_and_a_missing_hello_end_the_connection() {
    let (server, _folder) = embedded(Config::default());
    let began = Instant::now();
    let mut slow = server.connect();
    slow.write_all(b"GET /ws HTTP/1.1\r\nHost: sap").await.unwrap();
    slow.read_to_end(&mut Vec::new()).await.unwrap();
    assert_eq!(began.elapsed().as_secs(), 10);
    assert_eq!(close_code(server.socket().await).await, Some(1008));
    assert_eq!(began.elapsed().as_secs(), 20);
}

#[tokio::test(start_paused = true)]
async fn a_deserted_room_makes_space_in_memory_and_comes_back_on_join() {
    let (server, _folder) = embedded(configured(|config| config.limits.max_rooms = 1));
    let mut ann = server.player("ann").await.create(json!({"layout": [ROW]})).await;
    ann.must(open(0, 0)).await;
    let code = ann.code();
    let mut bob = server.player("bob").await;
    let ann_again = server.again(&ann).await;
    let create = || json!({"type": "create", "game": {"kind": "minesweeper"}});
    assert_eq!(bob.refusal(create()).await, Some(ErrorCode::ServerFull));
    drop(ann);
    sleep(seconds(1)).await;
    bob.must(create()).await;
    drop(bob);
    sleep(seconds(1)).await;
    assert_eq!(ann_again.join(&code).await.field(), "1####");
}

#[tokio::test(start_paused = true)]
async fn a_sealed_board_waits_60_days() {
    let (server, _folder) = embedded(Config::default());
    let mut ann =
        server.player("ann").await.create(json!({"mode": "duel", "layout": [ROW], "fair": false})).await;
    ann.act("seal").await;
    let look = json!({"type": "join", "room": ann.code(), "watch": true});
    drop(ann);
    for (wait, refusal) in [(days(59), None), (days(2), Some(ErrorCode::NoSuchRoom))] {
        sleep(seconds(61)).await;
        advance(wait).await;
        sleep(seconds(11)).await;
        assert_eq!(server.player("bob").await.refusal(look.clone()).await, refusal);
    }
}
