//! No one user can spoil the server for the others.

use std::time::Duration;

use sapper_protocol::{ErrorCode, Phase, ServerMessage, Token};
use sapper_server::Config;
use serde_json::json;
use tokio::time::sleep;

use crate::support::{Connect, Player, ServerProcess, configured, duel, embedded, http_get, open};

/// A race in play between ann and a bot that takes minutes over it.
async fn race_with_bot(ann: Player) -> Player {
    let mut ann = ann.create(json!({"mode": "race", "width": 60, "height": 60, "mines": 500})).await;
    ann.must(json!({"type": "add_bot", "strength": "hard"})).await;
    ann.act("ready").await;
    ann.until(|ann| {
        ann.heard
            .iter()
            .filter(|it| matches!(it, ServerMessage::Diff(diff) if diff.state.contains_key("progress")))
            .count()
            > 2
    })
    .await;
    ann
}

#[tokio::test(start_paused = true)]
async fn bots_rest_while_no_person_is_connected() {
    let (server, _folder) = embedded(Config::default());
    let ann = race_with_bot(server.player("ann").await).await;
    let (code, token) = (ann.code(), ann.token.clone());
    let visit = async || Player::hello(server.socket().await, "ann", token.clone()).await.join(&code).await;
    drop(ann);
    let before = visit().await.details().progress.clone();
    sleep(Duration::from_secs(30)).await;
    let mut ann = visit().await;
    assert_eq!((&ann.details().progress, ann.game().phase), (&before, Phase::Playing));
    ann.until(|ann| ann.details().progress != before).await;
}

#[tokio::test(start_paused = true)]
async fn bots_are_capped() {
    let (server, _folder) = embedded(configured(|config| config.limits.max_bots = 1));
    let _ann = race_with_bot(server.player("ann").await).await;
    sleep(Duration::from_millis(1)).await;
    let mut bob = server.player("bob").await.create(json!({"kind": "tictactoe"})).await;
    assert_eq!(
        bob.refusal(json!({"type": "add_bot", "strength": "easy"})).await,
        Some(ErrorCode::ServerFull)
    );
}

async fn from_address(server: &impl Connect, address: &str) -> Player {
    Player::hello(
        server.socket_with(&[("x-forwarded-for", address)]).await.unwrap(),
        "eve",
        Token::generate(),
    )
    .await
}

#[tokio::test(start_paused = true)]
async fn one_address_cannot_take_every_bot() {
    let (server, _folder) = embedded(configured(|config| {
        config.limits.max_bots = 4;
        config.trusted_proxy = vec!["127.0.0.1/32".parse().unwrap()];
    }));
    let _eve = race_with_bot(from_address(&server, "192.0.2.1").await).await;
    sleep(Duration::from_millis(1)).await;
    for (address, refusal) in [("192.0.2.1", Some(ErrorCode::ServerFull)), ("192.0.2.2", None)] {
        let mut host = from_address(&server, address).await.create(json!({"kind": "tictactoe"})).await;
        assert_eq!(host.refusal(json!({"type": "add_bot", "strength": "easy"})).await, refusal);
    }
}

#[tokio::test]
async fn a_watchers_chat_uses_up_their_own_storage_and_not_the_hosts() {
    let server = ServerProcess::start(&[
        "--stored-megabytes-per-hour",
        "1",
        "--trusted-proxy",
        "127.0.0.1",
        "--max-chat-chars",
        "15000",
    ])
    .await;
    let (_ann, mut bob) = duel(&server).await;
    let mut eve = from_address(&server, "192.0.2.1").await.join(&bob.code()).await;
    let mut lines = 0;
    while eve.refusal(json!({"type": "chat", "text": "x".repeat(15_000)})).await.is_none() {
        lines += 1;
    }
    assert!(lines < 100, "{lines}");
    bob.must(open(0, 0)).await;
    duel(&server).await;
}

#[tokio::test]
async fn an_address_that_has_used_up_its_storage_is_refused_and_others_are_not() {
    let server =
        ServerProcess::start(&["--stored-megabytes-per-hour", "1", "--trusted-proxy", "127.0.0.1"]).await;
    let mut eve = from_address(&server, "192.0.2.1").await.create(json!({})).await;
    let configure = json!({"type": "configure", "game": {"kind": "minesweeper", "layout": vec![".".repeat(99) + "*"; 100]}});
    let mut refusal = None;
    for _ in 0..100 {
        refusal =
            eve.request(configure.clone()).await.filter(|reply| matches!(reply, ServerMessage::Error(_)));
        if refusal.is_some() {
            break;
        }
    }
    assert!(format!("{refusal:?}").contains("1 MB stored an hour"), "{refusal:?}");
    duel(&server).await.1.must(open(0, 0)).await;
}

#[tokio::test(start_paused = true)]
async fn a_crowd_of_watchers_is_counted_in_a_few_messages() {
    let (server, _folder) = embedded(configured(|config| config.no_rate_limits = true));
    let mut ann = server.player("ann").await;
    ann.must(json!({"type": "prefer", "watchers": "count"})).await;
    let mut ann = ann.create(json!({"mode": "solo"})).await;
    let mut crowd = Vec::new();
    for _ in 0..100 {
        crowd.push(server.player("fan").await.join(&ann.code()).await);
    }
    ann.until(|ann| ann.room().watchers == Some(100)).await;
    assert_eq!((ann.room().members.len(), crowd[99].room().members.len()), (1, 101));
    assert!(ann.heard.len() < 40, "{} messages", ann.heard.len());
}

#[tokio::test]
async fn health_checks_and_qr_codes_are_rationed() {
    for (path, usual) in [("/healthz", 200), ("/qr.svg", 400)] {
        let server = ServerProcess::start(&["--utility-requests-per-minute", "2"]).await;
        let mut statuses = Vec::new();
        for _ in 0..3 {
            statuses.push(http_get(server.stream().await, path).await.0);
        }
        assert_eq!(statuses, [usual, usual, 429]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_heavy_player_does_not_push_out_the_replays_of_another_at_the_same_address() {
    let (server, _folder) = embedded(configured(|config| config.limits.replay_megabytes = 1));
    let mut players = Vec::new();
    for (name, rounds) in [("ann", 1), ("heavy", 60)] {
        let board = json!({"mode": "solo", "width": 100, "height": 100, "mines": 2000});
        let mut player = server.player(name).await.create(board).await;
        for _ in 0..rounds {
            player.must(open(50, 50)).await;
            player.act("resign").await;
            player.act("again").await;
        }
        players.push(player);
    }
    let first = || json!({"type": "replay", "round": 1});
    // The clock is paused, so this skips past the server's next maintenance.
    sleep(Duration::from_secs(15)).await;
    assert_eq!(players[1].refusal(first()).await, Some(ErrorCode::NoSuchReplay));
    assert_eq!(players[0].refusal(first()).await, None);
}
