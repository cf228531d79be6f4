//! An erased player is gone from the whole store, and the others keep their games.

use sapper_protocol::{Outcome, Phase};
use serde_json::json;

use super::{admin, chat};
use crate::puzzles::{attempt, publish};
use crate::records::{begin_timed_round, clear};
use crate::support::{Connect, Home, ROW, ServerProcess, open};

on_both_stores!(flags: ["--no-rate-limits"], a_dump_holds_no_trace_of_an_erased_player, erasures_at_once_bring_no_name_back);

async fn a_dump_holds_no_trace_of_an_erased_player(server: ServerProcess) {
    // A best time, a puzzle of his own, and an attempt at another.
    let mut zed = begin_timed_round(server.player("Zebediah").await).await;
    clear(&mut zed).await;
    let mut zed = zed.create(json!({"mode": "editor", "layout": [ROW], "fair": false})).await;
    zed.must(json!({"type": "publish", "title": "Quillon title", "message": "Quillon message"})).await;
    let (ann, puzzle) = publish(&server, json!({})).await;
    let zed = attempt(zed, &puzzle, &[0, 2, 4]).await;

    // A round that he leaves half way, a room that he only watches, and a duel that he has laid.
    let mut ann = ann.create(json!({"mode": "coop", "layout": [ROW]})).await;
    let mut zed = zed.join(&ann.code()).await;
    zed.must(open(0, 0)).await;
    zed.must(json!({"type": "leave"})).await;
    ann.act("resign").await;
    zed.must(json!({"type": "join", "room": ann.code(), "watch": true})).await;
    zed.must(chat("I live in Quillon Row")).await;
    let layout = json!({"mode": "duel", "layout": [ROW], "fair": false});
    for is_finished in [true, false] {
        zed = zed.create(layout.clone()).await;
        zed.act("seal").await;
        ann = ann.join(&zed.code()).await;
        ann.must(chat("hello there")).await;
        ann.act("ready").await;
        ann.must(open(usize::from(is_finished), 0)).await;
    }

    let export = admin(&server, &format!("export {}", zed.id)).await;
    assert_eq!(
        json!([export["chat"][0]["text"], export["puzzles"][0]["message"]]),
        json!(["I live in Quillon Row", "Quillon message"])
    );
    assert!(!export.to_string().contains("hello there"));
    let traces = ["Zebediah".into(), "Quillon".into(), zed.id.to_string()];
    let dump = server.dump().await;
    assert!(traces.iter().all(|trace| dump.contains(trace)));

    server.again(&zed).await.must(json!({"type": "erase_me"})).await;
    let dump = server.dump().await;
    // Only the log of admin commands keeps his id.
    assert_eq!(traces.map(|trace| dump.matches(&trace).count()), [0, 0, 1]);
    assert!(dump.contains("hello there"));

    assert_eq!(ann.game().phase, Phase::Playing);
    ann.must(open(2, 0)).await;
    ann.must(open(4, 0)).await;
    assert_eq!(ann.result(), Some((Outcome::Cleared, vec![ann.id])));
    let records = ann.ask(json!({"type": "records"})).await;
    for round in records["recent"].as_array().unwrap() {
        assert!(
            ann.ask(json!({"type": "replay", "key": round["key"]}))
                .await
                .to_string()
                .contains("erased player")
        );
    }
    assert_eq!(records["recent"].as_array().unwrap().len(), 3);
    assert_eq!(ann.ask(json!({"type": "puzzle", "puzzle": puzzle})).await["entrants"], 0);
}

async fn erasures_at_once_bring_no_name_back(server: ServerProcess) {
    let mut zed = server.player("Zebediah").await.create(json!({"mode": "coop"})).await;
    let mut yan = server.player("Yannika").await.join(&zed.code()).await;
    for _ in 0..40 {
        zed.must(open(4, 4)).await;
        zed.request(json!({"type": "act", "action": {"type": "resign"}})).await;
        zed.act("again").await;
        yan.act("again").await;
    }
    admin(&server, &format!("unrank {}", zed.id)).await;
    let erase_yan = format!("erase {}", yan.id);
    tokio::join!(zed.must(json!({"type": "erase_me"})), admin(&server, &erase_yan));
    let dump = server.dump().await;
    assert!(!dump.contains("Zebediah") && !dump.contains("Yannika"));
    assert_eq!(admin(&server, "restrictions").await[0]["target"], json!(zed.id));
}

#[tokio::test]
async fn the_terminal_exports_and_erases_its_player() {
    let server = ServerProcess::start(&[]).await;
    let home = Home::new();
    let on_server = |command: &str| format!("{command} --name Zebediah --server {}", server.url);
    home.run(&on_server("new"), "say Quillon Row").await;
    assert!(home.run(&on_server("identity data"), "").await.contains("Quillon Row"));
    assert!(home.run(&on_server("identity erase"), "y").await.contains("has been erased"));
    assert!(!server.dump().await.contains("Zebediah"));
}
