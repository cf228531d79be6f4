//! Data that every node must agree on, what an outsider cannot do, and migration from SQLite.

use futures_util::future::join_all;
use sapper_protocol::{ErrorCode, ServerMessage};
use sapper_server::store::transfer;
use serde_json::{Value, json};
use tokio_tungstenite::client_async;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Error};

use super::three_nodes;
use crate::support::{
    Connect, Database, Home, Player, ROW, ServerProcess, duel, open, self_signed, server_command, soon,
};

fn ask(kind: &str) -> Value {
    json!({"type": kind})
}

/// All that `player` can look up at a server, with the replay of their last round.
async fn lookups(server: &ServerProcess, player: &Player) -> Vec<ServerMessage> {
    let mut asker = server.again(player).await;
    let mut answers = Vec::new();
    for kind in ["records", "rooms", "my_games", "leaderboard", "daily"] {
        answers.push(asker.request(ask(kind)).await.unwrap());
    }
    let ServerMessage::Records(records) = &answers[0] else { panic!("{answers:?}") };
    answers.push(asker.request(json!({"type": "replay", "key": records.recent[0].key})).await.unwrap());
    assert!(!answers.iter().any(|answer| matches!(answer, ServerMessage::Error(_))), "{answers:?}");
    answers
}

/// Sets up a player with a ranked daily attempt, a best time, a rival, and a duel under way.
async fn regular(first: &ServerProcess, second: &ServerProcess) -> (Player, Player) {
    let mut bob = second.player("bob").await.create(json!({"mode": "daily"})).await;
    bob.act("ready").await;
    bob.until(|bob| bob.game().clock.is_some()).await.act("resign").await;
    let mut bob = bob.create(json!({"level": "beginner"})).await;
    bob.must(open(4, 4)).await;
    bob.act("resign").await;
    let mut ann =
        first.player("ann").await.create(json!({"mode": "duel", "layout": [ROW], "fair": false})).await;
    ann.act("seal").await;
    let mut bob = bob.join(&ann.code()).await;
    bob.act("ready").await;
    bob.must(open(1, 0)).await;
    bob.must(json!({"type": "chat", "text": "again, \"Zoë\"? \\ 🙂"})).await;
    ann.act("again").await;
    bob.act("again").await;
    bob.act("fill").await;
    (ann, bob)
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn lists_records_replays_and_the_daily_board_are_the_same_from_every_node() {
    let (_database, nodes) = three_nodes(&[]).await;
    let (mut ann, bob) = regular(&nodes[0], &nodes[1]).await;
    ann.must(json!({"type": "set_public", "public": true})).await;
    let answers = lookups(&nodes[2], &bob).await;
    assert!(matches!(&answers[1], ServerMessage::Rooms { rooms } if rooms.len() == 1));
    assert_eq!([lookups(&nodes[0], &bob).await, lookups(&nodes[1], &bob).await], [answers.clone(), answers]);
    let nul = json!({"type": "replay", "key": "\0"});
    assert_eq!(ann.refusal(nul).await, Some(ErrorCode::NoSuchReplay));

    let mut fields = join_all(nodes.iter().map(async |node| {
        let mut player = node.player("eve").await.create(json!({"mode": "daily"})).await;
        player.act("ready").await;
        player.until(|player| player.game().clock.is_some()).await.field()
    }))
    .await;
    fields.dedup();
    assert_eq!(fields.len(), 1);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn people_who_ask_different_nodes_for_a_quick_match_at_once_are_paired() {
    let (_database, nodes) = three_nodes(&[]).await;
    let players = join_all(nodes.iter().cycle().take(12).map(async |node| {
        let mut player = node.player("eve").await;
        player.must(ask("quick_match")).await;
        player
    }))
    .await;
    let rooms: std::collections::BTreeSet<_> = players.iter().map(Player::code).collect();
    assert_eq!(rooms.len(), 6);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_seat_is_taken_back_through_any_node_and_no_outsider_can_pose_as_one() {
    let (_database, nodes) = three_nodes(&[]).await;
    let (ann, mut bob) = duel(&nodes[0]).await;
    for node in [1, 2, 0, 1] {
        let later = nodes[node].again(&bob).await.join(&ann.code()).await;
        assert_eq!((bob.until_closed().await, bob.was_told(ErrorCode::Replaced)), (Some(1000), true));
        bob = later;
    }
    bob.must(open(0, 0)).await;
    bob.must(ask("leave")).await;
    assert_eq!(bob.refusal(open(0, 0)).await, Some(ErrorCode::NotInRoom));

    for secret in ["", "Bearer ", &format!("Bearer {:032}", 0), &format!("Bearer {}", bob.token)] {
        let request = ClientRequestBuilder::new("ws://sapper.test/hop/1".parse().unwrap())
            .with_header("authorization", secret);
        let answer = client_async(request, nodes[0].stream().await).await.map(drop);
        assert!(matches!(answer, Err(Error::Http(response)) if response.status() == 404));
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_node_without_space_for_a_room_still_passes_players_on() {
    let (_database, nodes) = three_nodes(&["--max-rooms", "1"]).await;
    let host = async |node: usize| nodes[node].player("ann").await.create(json!({"mode": "coop"})).await;
    let (here, _there) = (host(0).await, host(1).await);
    nodes[1].player("bob").await.join(&here.code()).await.must(open(0, 0)).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_node_says_when_its_address_is_not_its_own() {
    let (database, nodes) = three_nodes(&[]).await;
    let twin = ServerProcess::start(&["--database", &database.url, "--advertise", nodes[0].address()]).await;
    for (node, verdict) in [(&nodes[1], "answers at its address"), (&twin, "correct --advertise")] {
        soon(verdict, async {
            while !node.log().contains(verdict) {
                node.player("ann").await;
            }
        })
        .await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_database_of_format_1_moves_across_and_a_refused_move_leaves_it_alone() {
    let folder = tempfile::tempdir().unwrap();
    let database = Database::start();
    let file = folder.path().join("sapper.db");
    let stored = include_bytes!("../../fixtures/format-1.db");
    std::fs::write(&file, stored).unwrap();
    assert!(transfer(folder.path(), &format!("{}-absent", database.url).parse().unwrap()).await.is_err());
    assert!(std::fs::read(&file).unwrap() == stored);

    transfer(folder.path(), &database.url.parse().unwrap()).await.unwrap();
    let node = ServerProcess::start(&["--database", &database.url]).await;
    for (room, field) in [("F9NM8VKK", "1F###"), ("EXF57R8T", "02######/02######/12######/########")] {
        assert_eq!(node.player("eve").await.join(room).await.field(), field);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_embedded_servers_data_moves_across_whole() {
    let mut embedded = ServerProcess::start(&[]).await;
    let database = Database::start();
    let (ann, bob) = regular(&embedded, &embedded).await;
    let before = lookups(&embedded, &bob).await;
    let data = embedded.data();
    let transfer = async || {
        let mut command = server_command();
        let ended = command
            .env("RUST_LOG", "error")
            .args(["transfer", "--database", &database.url, "--data"])
            .arg(&data);
        let ended = ended.output().await.unwrap();
        String::from_utf8(if ended.status.success() { ended.stdout } else { ended.stderr }).unwrap()
    };
    assert!(transfer().await.contains("another server is using"));
    embedded.kill().await;
    assert!(transfer().await.contains("copied 3 rooms and 3 rounds"));
    assert!(transfer().await.contains("holds games already"));

    let node = ServerProcess::start(&["--database", &database.url]).await;
    assert_eq!(lookups(&node, &bob).await, before);
    let mut back = node.again(&bob).await.join(&bob.code()).await;
    let mut ann = node.again(&ann).await.join(&bob.code()).await;
    assert_eq!((&back.view().boards, back.game()), (&bob.view().boards, bob.game()));
    assert!(back.view().state.now_ms >= bob.view().state.now_ms);
    back.act("seal").await;
    ann.act("ready").await;
    ann.act("resign").await;
    assert!(
        ann.heard
            .iter()
            .any(|heard| matches!(heard, ServerMessage::History { lines } if lines[0].text.contains("Zoë")))
    );
    assert_ne!(lookups(&node, &bob).await, before);
    regular(&node, &node).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_node_passes_players_on_over_tls_only_to_one_that_it_trusts() {
    let (database, home) = (Database::start(), Home::new());
    let [cert, key] = self_signed(home.path());
    let owner =
        ServerProcess::start(&["--database", &database.url, "--tls-cert", &cert, "--tls-key", &key]).await;
    let mut ann = home.start(&format!("new --name ann --ca {cert} --server {}", owner.url));
    let link = ann.link().await;
    let join = json!({"type": "join", "room": link.rsplit('/').next()});

    let trusting = tempfile::tempdir().unwrap();
    std::fs::copy(&cert, trusting.path().join("cert.pem")).unwrap();
    let trusting = ServerProcess::start_in(trusting, &["--database", &database.url]).await;
    trusting.player("bob").await.must(join.clone()).await;
    ann.expect("bob sweeps").await;

    let wary = ServerProcess::start(&["--database", &database.url]).await;
    assert_eq!(wary.player("eve").await.refusal(join).await, Some(ErrorCode::StoreFailed));
    assert!(wary.log().contains("invalid peer certificate"), "{}", wary.log());
}
