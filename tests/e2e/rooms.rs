//! Seats, watchers and requests, over TCP.

use sapper_protocol::{ErrorCode, Outcome, Phase, Role, ServerMessage};
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Connect, ROW, ServerProcess, close_code, duel, mark, open};

#[tokio::test]
async fn two_players_lay_sweep_and_swap_while_a_third_watches() {
    let server = ServerProcess::start(&[]).await;
    let (mut ann, mut bob) = duel(&server).await;
    let mut eve = server.player("eve").await.join(&ann.code().to_lowercase()).await;
    assert_eq!((eve.game().role, eve.view().boards.len()), (Role::Watcher, 1));
    assert_eq!(eve.refusal(open(0, 0)).await, Some(ErrorCode::NotAllowed));
    for x in [0, 2, 4] {
        bob.must(open(x, 0)).await;
    }
    assert_eq!(
        eve.until(|eve| eve.result().is_some()).await.result(),
        Some((Outcome::Cleared, vec![bob.id]))
    );
    assert_eq!((eve.field().as_str(), eve.view().boards.len()), ("1F2F1", 2));
    ann.act("again").await;
    bob.act("again").await;
    ann.until(|ann| ann.game().round == 2).await;
    assert_eq!((ann.game().role, bob.game().role, ann.view().boards.len()), (Role::Sweeper, Role::Layer, 1));
}

#[tokio::test]
async fn the_sweepers_cursor_reaches_the_layer_and_not_the_other_way() {
    let server = ServerProcess::start(&[]).await;
    let (mut ann, mut bob) = duel(&server).await;
    ann.must(json!({"type": "cursor", "x": 1, "y": 0})).await;
    bob.send(r#"{"type":"cursor","x":3,"y":0}"#).await;
    let expected = ServerMessage::Cursor { player: bob.id, x: 3, y: 0 };
    ann.until(|ann| ann.heard.contains(&expected)).await;
    let before = bob.heard.len();
    bob.must(open(0, 0)).await;
    assert_eq!(bob.heard.len(), before + 1, "{:?}", bob.heard);
    server.player("late").await.join(&ann.code()).await.until(|late| late.heard.contains(&expected)).await;
}

#[tokio::test]
async fn requests_sent_without_waiting_are_answered_once_each_and_in_order() {
    let server = ServerProcess::start(&[]).await;
    let mut ann = server.player("ann").await.create(json!({"layout": [ROW]})).await;
    let requests = [mark(1, 0, "flag"), open(9, 9), open(1, 0), json!({"type": "dance"}), mark(1, 0, "none")];
    for (id, request) in requests.iter().cycle().take(100).enumerate() {
        let mut request = request.clone();
        request["id"] = id.into();
        ann.send(request.to_string()).await;
    }
    for (id, kind) in (0..100).zip(["diff", "error", "ok", "error", "diff"].iter().cycle()) {
        let reply = serde_json::to_value(ann.receive().await).unwrap();
        assert_eq!((&reply["id"], &reply["type"]), (&json!(id), &json!(kind)));
    }
}

#[tokio::test]
async fn a_dropped_connection_keeps_its_seat_and_leaving_frees_it() {
    let server = ServerProcess::start(&[]).await;
    let (mut ann, bob) = duel(&server).await;
    let (code, bob_id) = (ann.code(), bob.id);
    let bob = bob.create(json!({})).await;
    ann.until(|ann| !ann.room().members[&bob_id].online).await;
    assert_eq!(server.player("bob").await.join(&code).await.game().role, Role::Watcher);

    let mut bob = bob.join(&code).await;
    assert_eq!(bob.refusal(json!({"type": "join", "room": "nonsense"})).await, Some(ErrorCode::NoSuchRoom));
    bob.must(json!({"type": "leave"})).await;
    assert_eq!(bob.refusal(open(0, 0)).await, Some(ErrorCode::NotInRoom));
    assert_eq!(
        ann.until(|ann| ann.result().is_some()).await.result(),
        Some((Outcome::Resigned, vec![ann.id]))
    );
    assert_eq!(server.player("eve").await.join(&code).await.game().role, Role::Sweeper);
}

#[tokio::test]
async fn a_token_replaces_its_older_connection_but_never_its_own() {
    let server = ServerProcess::start(&[]).await;
    let (ann, mut old) = duel(&server).await;
    let mut new = server.again(&old).await.join(&ann.code()).await.join(&ann.code()).await;
    assert_eq!((old.until_closed().await, old.was_told(ErrorCode::Replaced)), (Some(1000), true));
    new.must(open(0, 0)).await;
    assert!(new.room().members[&new.id].online && !new.was_told(ErrorCode::Replaced));
}

#[tokio::test]
async fn the_host_frees_a_seat_but_not_to_win_a_round() {
    let server = ServerProcess::start(&[]).await;
    let (mut ann, mut bob) = duel(&server).await;
    let remove = |player| json!({"type": "remove", "player": player});
    assert_eq!(ann.refusal(remove(bob.id)).await, Some(ErrorCode::NotAllowed));
    bob.act("resign").await;
    assert_eq!(bob.refusal(remove(ann.id)).await, Some(ErrorCode::NotAllowed));
    ann.must(remove(bob.id)).await;
    bob.until(|bob| bob.was_told(ErrorCode::Removed)).await;
    assert_eq!(bob.refusal(open(0, 0)).await, Some(ErrorCode::NotInRoom));

    let mut eve = server.player("eve").await.join(&ann.code()).await;
    assert_eq!((eve.game().role, eve.game().phase), (Role::Sweeper, Phase::Over));
    ann.must(json!({"type": "leave"})).await;
    eve.until(|eve| eve.room().host == Some(eve.id)).await;
}

#[tokio::test]
async fn names_and_chat_reach_others_as_text() {
    let server = ServerProcess::start(&[]).await;
    let mut ann = server.player("ann").await.create(json!({"mode": "duel"})).await;
    let mut eve = server.player("Ёж\x1b[2J\u{9b}").await.join(&ann.code()).await;
    eve.must(json!({"type": "chat", "text": "<b>\x07hi\n'; --"})).await;
    let said = ServerMessage::Chat(sapper_protocol::ChatLine {
        from: eve.id,
        name: "Ёж[2J".into(),
        text: "<b>hi '; --".into(),
        aside: false,
    });
    assert_eq!(ann.until(|ann| ann.heard.contains(&said)).await.room().members[&eve.id].name, "Ёж[2J");
}

#[tokio::test]
async fn junk_gets_an_error_after_hello_and_ends_the_connection_before_it() {
    use futures_util::SinkExt;
    let server = ServerProcess::start(&[]).await;
    let mut ann = server.player("ann").await;
    for junk in [
        Message::from("{"),
        Message::from(vec![0, 255]),
        r#"{"type":"hello","protocol":1,"name":"b"}"#.into(),
    ] {
        ann.heard.clear();
        ann.send(junk).await;
        ann.until(|ann| ann.was_told(ErrorCode::BadMessage)).await;
    }
    for first in [r#"{"type":"leave"}"#, r#"{"type":"hello","protocol":1,"name":"b","token":"b"}"#] {
        let mut socket = server.socket().await;
        socket.send(first.into()).await.unwrap();
        assert_eq!(close_code(socket).await, Some(1008));
    }
}
