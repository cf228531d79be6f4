//! Each limit refuses what is past it, and nothing else.

use futures_util::SinkExt;
use sapper_protocol::{ErrorCode, ServerMessage};
use sapper_server::Config;
use serde_json::{Value, json};

use crate::support::{
    Connect, Player, ServerProcess, close_code, configured, duel, embedded, http_get, mark, open,
};

fn create() -> Value {
    json!({"type": "create", "game": {"kind": "minesweeper"}})
}

fn chat(length: usize) -> Value {
    json!({"type": "chat", "text": "ж".repeat(length)})
}

#[tokio::test]
async fn a_message_over_16_kib_closes_its_connection_alone() {
    let server = ServerProcess::start(&["--no-rate-limits"]).await;
    let (mut ann, mut bob) = duel(&server).await;
    ann.send(format!("{:16384}", r#"{"type":"claim"}"#)).await;
    ann.until(|ann| ann.was_told(ErrorCode::NotAllowed)).await;
    ann.send(" ".repeat(16385)).await;
    assert_eq!(ann.until_closed().await, Some(1009));
    bob.must(open(0, 0)).await;
}

#[tokio::test]
async fn a_flood_is_refused_and_then_closed_while_others_play_on() {
    let server = ServerProcess::start(&["--messages-per-second", "1", "--message-burst", "10"]).await;
    let (mut ann, mut bob) = duel(&server).await;
    for _ in 0..200 {
        ann.send(chat(1).to_string()).await;
    }
    assert_eq!((ann.until_closed().await, ann.was_told(ErrorCode::RateLimited)), (Some(1008), true));
    bob.must(open(0, 0)).await;
}

#[tokio::test(start_paused = true)]
async fn a_classroom_behind_one_address_meets_no_limit() {
    let (server, _folder) = embedded(Config::default());
    let mut class = Vec::new();
    for _ in 0..50 {
        let (ann, mut bob) = duel(&server).await;
        assert_eq!(
            bob.refusal(json!({"type": "join", "room": "ZZZZZZZZ"})).await,
            Some(ErrorCode::NoSuchRoom)
        );
        class.push((ann, bob));
    }
    for _ in 0..300 {
        class[0].1.must(open(0, 0)).await;
    }
}

#[tokio::test]
async fn new_rooms_are_rationed_by_address() {
    let server = ServerProcess::start(&["--rooms-per-minute", "1"]).await;
    server.player("ann").await.must(create()).await;
    assert_eq!(server.player("bob").await.refusal(create()).await, Some(ErrorCode::RateLimited));
}

#[tokio::test]
async fn after_too_many_wrong_codes_only_ones_own_seat_can_be_found() {
    let server = ServerProcess::start(&["--wrong-codes-per-minute", "1"]).await;
    let (ann, bob) = duel(&server).await;
    let join = |room: &str| json!({"type": "join", "room": room});
    let mut eve = server.player("eve").await;
    assert_eq!(eve.refusal(join("ZZZZZZZZ")).await, Some(ErrorCode::NoSuchRoom));
    assert_eq!(eve.request(join("ZZZZZZZY")).await, eve.request(join(&ann.code())).await);
    assert!(eve.was_told(ErrorCode::RateLimited));
    server.again(&bob).await.must(join(&ann.code())).await;
}

#[tokio::test]
async fn connections_are_capped_by_address_and_in_all() {
    for (flag, status) in [("--connections-per-address", 429), ("--max-connections", 503)] {
        let server = ServerProcess::start(&[flag, "2"]).await;
        let _both = duel(&server).await;
        assert_eq!(server.socket_with(&[("x-forwarded-for", "192.0.2.1")]).await.err(), Some(status));
        assert!(http_get(server.stream().await, "/").await.1.contains("2 connections"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_closed_connection_gives_its_place_back() {
    let one_each =
        |config: &mut Config| (config.limits.connections_per_address, config.limits.max_connections) = (1, 1);
    let (server, _folder) = embedded(configured(one_each));
    for _ in 0..3 {
        server.player("ann").await.must(create()).await;
        tokio::time::sleep(std::time::Duration::from_millis(1)).await;
    }
}

#[tokio::test]
async fn behind_a_trusted_proxy_each_client_has_its_own_limits() {
    let server =
        ServerProcess::start(&["--connections-per-address", "1", "--trusted-proxy", "127.0.0.1"]).await;
    let from = async |client| server.socket_with(&[("x-forwarded-for", client)]).await;
    let _held = [from("192.0.2.1").await.unwrap(), from("192.0.2.2").await.unwrap()];
    assert_eq!(from("192.0.2.77, 192.0.2.1").await.err(), Some(429));
}

#[tokio::test]
async fn only_own_and_configured_origins_connect() {
    let server = ServerProcess::start(&["--allow-origin", "https://blog.example"]).await;
    for (origin, refusal) in
        [("http://sapper.test", None), ("https://blog.example", None), ("https://evil.example", Some(403))]
    {
        assert_eq!(server.socket_with(&[("origin", origin)]).await.err(), refusal, "{origin}");
    }
}

#[tokio::test]
async fn members_names_and_chat_have_their_limits() {
    let server = ServerProcess::start(&["--max-members", "2"]).await;
    let (mut ann, bob) = duel(&server).await;
    let join = json!({"type": "join", "room": ann.code()});
    assert_eq!(server.player(&"ж".repeat(32)).await.refusal(join.clone()).await, Some(ErrorCode::ServerFull));
    server.again(&bob).await.must(join).await;
    assert_eq!(
        [ann.refusal(chat(500)).await, ann.refusal(chat(501)).await],
        [None, Some(ErrorCode::BadMessage)]
    );

    let mut socket = server.socket().await;
    socket
        .send(json!({"type": "hello", "protocol": 1, "name": "ж".repeat(33)}).to_string().into())
        .await
        .unwrap();
    assert_eq!(close_code(socket).await, Some(1008));
}

#[tokio::test(start_paused = true)]
async fn a_reader_that_stalls_delays_nobody_and_is_dropped() {
    let (server, _folder) = embedded(configured(|config| config.no_rate_limits = true));
    let (mut ann, _bob) = duel(&server).await;
    let mut stalled = server.socket().await;
    for message in
        [json!({"type": "hello", "protocol": 1, "name": "eve"}), json!({"type": "join", "room": ann.code()})]
    {
        stalled.send(message.to_string().into()).await.unwrap();
    }
    ann.until(|ann| ann.room().members.len() == 3).await;
    let began = tokio::time::Instant::now();
    for _ in 0..1200 {
        assert_eq!(ann.request(chat(500)).await, Some(ServerMessage::Ok));
    }
    assert!(began.elapsed().is_zero(), "the paused clock moves only when everyone waits");
    assert_eq!(close_code(stalled).await, Some(1013));
}

#[tokio::test(start_paused = true)]
async fn an_overloaded_server_rations_moves_makes_no_room_and_recovers() {
    let (server, _folder) = embedded(configured(|config| config.limits.max_moves_under_way = 1));
    let mut ann = server.player("ann").await.create(json!({"mode": "coop"})).await;
    let mut eve = server.player("eve").await;
    let mut bob = server.player("bob").await.join(&ann.code()).await;
    let hurry = async |player: &mut Player, y| {
        for sign in ["flag", "none"].into_iter().cycle().take(40) {
            player.request(mark(0, y, sign)).await;
        }
    };
    tokio::join!(hurry(&mut ann, 0), hurry(&mut bob, 1));
    assert!(ann.was_told(ErrorCode::RateLimited) || bob.was_told(ErrorCode::RateLimited));
    assert_eq!(eve.refusal(create()).await, Some(ErrorCode::ServerFull));
    tokio::time::advance(std::time::Duration::from_secs(1)).await;
    eve.must(create()).await;
    ann.must(mark(1, 1, "flag")).await;
}
