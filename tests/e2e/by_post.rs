//! Players who are never online together, and who change their device or their name.

use sapper_protocol::{ErrorCode, Phase, Role};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

use crate::support::{Connect, Home, ROW, ServerProcess, duel, open};

on_both_stores!(a_new_name_shows_in_earlier_records, games_come_in_pages_and_can_be_dropped);

#[tokio::test]
async fn four_rounds_are_played_by_post_with_a_change_of_device() {
    let server = ServerProcess::start(&[]).await;
    let (ann, bob, phone) = (Home::new(), Home::new(), Home::new());
    let said = ann.run(&format!("new --name ann --server {}", server.url), "fill\nseal").await;
    let join = format!("join {}", said.split_whitespace().find(|word| word.contains("/r/")).unwrap());
    let turn = "ready\nresign\nsay your go\nanswer\nfill\nseal";

    let said = bob.run(&format!("{join} --name bob"), turn).await;
    assert!(said.contains("You can go: ann finds your board"), "{said}");
    let said = ann.run("resume", turn).await;
    assert!(said.contains("Last round bob") && said.contains("<bob> your go"), "{said}");

    let link = bob.run(&format!("identity export --name bob --server {}", server.url), "").await;
    phone.run("identity import - --name bob", link.trim()).await;
    let games = phone.run("games --name bob", "").await;
    assert!(games.contains("It is your move") && games.contains("ann opened 0 cells and gave up"), "{games}");
    assert!(phone.run(&format!("{join} --name bob"), turn).await.contains("Round 3"));
    assert!(ann.run("resume", "ready\nresign").await.contains("Round 4"));
    assert!(!server.log().contains(link.trim().rsplit('=').next().unwrap()));
}

#[tokio::test]
async fn the_answer_is_laid_alone_only_while_the_other_player_is_away() {
    let server = ServerProcess::start(&[]).await;
    let (ann, mut bob) = duel(&server).await;
    bob.must(open(1, 0)).await;
    let lay_next = json!({"type": "act", "action": {"type": "lay_next"}});
    assert_eq!(bob.refusal(lay_next.clone()).await, Some(ErrorCode::NotAllowed));
    drop(ann);
    bob.until(|bob| bob.room().members.values().any(|member| !member.online)).await.must(lay_next).await;
    assert_eq!((bob.game().round, bob.game().role), (2, Role::Layer));
}

#[tokio::test]
async fn a_seat_that_was_never_used_goes_to_the_next_friend_with_the_sealed_board() {
    let server = ServerProcess::start(&["--grace-seconds", "1"]).await;
    let mut ann =
        server.player("ann").await.create(json!({"mode": "duel", "layout": [ROW], "fair": false})).await;
    ann.act("seal").await;
    let peeker = server.player("peeker").await.join(&ann.code()).await;
    let mut bob = server.player("bob").await.join(&ann.code()).await;
    let claim = json!({"type": "claim"});
    assert_eq!(bob.refusal(claim.clone()).await, Some(ErrorCode::NotAllowed));

    drop(peeker);
    bob.until(|bob| bob.room().unused_seat.is_some()).await;
    // Nothing is sent when the grace period ends.
    let mut ticks = tokio::time::interval(std::time::Duration::from_millis(100));
    while bob.refusal(claim.clone()).await.is_some() {
        ticks.tick().await;
    }
    assert_eq!((bob.game().role, bob.game().phase), (Role::Sweeper, Phase::Waiting));
    assert_eq!(bob.details().commitment, ann.details().commitment);
}

async fn a_new_name_shows_in_earlier_records(server: ServerProcess) {
    let (mut ann, mut bob) = duel(&server).await;
    bob.must(open(1, 0)).await;
    assert_eq!(bob.ask(json!({"type": "set_name", "name": "robert"})).await["name"], "robert");
    let records = ann.ask(json!({"type": "records"})).await;
    assert_eq!(records["rivals"][0]["name"], "robert");
    assert!(!records["recent"].to_string().contains("bob"), "{records}");
}

async fn games_come_in_pages_and_can_be_dropped(server: ServerProcess) {
    let (ann, _bob) = duel(&server).await;
    let code = ann.code();
    let mut alone = server.again(&ann).await;
    for _ in 0..21 {
        alone = alone.create(json!({"layout": [ROW]})).await;
        alone.must(open(0, 0)).await;
    }
    let first = alone.ask(json!({"type": "my_games"})).await;
    assert_eq!(json!([first["games"][0]["room"], first["more"]]), json!([code, true]));
    assert_eq!(
        alone.ask(json!({"type": "more_games", "page": 1})).await["games"].as_array().unwrap().len(),
        2
    );
    assert_eq!(alone.ask(json!({"type": "drop_game", "room": code})).await["games"][0]["game"], "solo");
}

#[tokio::test]
async fn first_launches_at_once_end_up_as_one_player() {
    let home = Home::new();
    let export = || home.run("identity export --server http://127.0.0.1:1", "");
    let links = futures_util::future::join_all((0..8).map(|_| export())).await;
    assert!(links[0].contains("/#me=") && links.iter().all(|link| *link == links[0]), "{links:?}");
}

#[tokio::test]
async fn a_redirect_elsewhere_is_explained_and_the_client_names_itself() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let home = Home::new();
    let client = home.start(&format!("new --server http://{}", listener.local_addr().unwrap()));
    let mut stream = BufReader::new(listener.accept().await.unwrap().0);
    let mut request = String::new();
    while !request.ends_with("\r\n\r\n") {
        stream.read_line(&mut request).await.unwrap();
    }
    let answer = "HTTP/1.1 301 Moved\r\nLocation: https://mines.invalid/ws\r\nContent-Length: 0\r\n\r\n";
    stream.write_all(answer.as_bytes()).await.unwrap();
    assert!(request.to_lowercase().contains("user-agent: sapper/"), "{request}");
    assert!(client.complaint().await.contains("has moved to https://mines.invalid"));
}
