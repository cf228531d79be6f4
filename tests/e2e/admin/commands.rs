//! Listing, renaming, banning, unranking and removing.

use sapper_protocol::{ErrorCode, ServerMessage};
use sapper_server::Config;
use serde_json::json;

use super::{admin, chat, hello};
use crate::puzzles::publish;
use crate::records::{begin_timed_round, clear};
use crate::support::{Connect, Database, Player, ServerProcess, duel, embedded, open};

on_both_stores!(
    flags: ["--no-rate-limits"],
    a_ban_disconnects_and_lasts_until_it_is_undone,
    an_abusive_name_leaves_every_list_and_cannot_come_back,
    rooms_chat_and_puzzles_can_be_removed,
    reports_are_dismissed_by_id_or_code_and_by_nothing_else,
    a_stopped_server_takes_commands_too,
);

async fn leaders(player: &mut Player) -> String {
    player.ask(json!({"type": "leaderboard"})).await.to_string()
}

async fn a_ban_disconnects_and_lasts_until_it_is_undone(mut server: ServerProcess) {
    let (mut ann, mut bob) = duel(&server).await;
    assert_eq!(admin(&server, "rooms").await[0]["connected"].as_array().unwrap().len(), 2);
    admin(&server, &format!("ban {}", bob.id)).await;
    assert_eq!((bob.until_closed().await, bob.was_told(ErrorCode::Banned)), (Some(1008), true));
    ann.must(chat("still here")).await;
    assert!(server.log().contains(&format!("ban {}", bob.id)));
    server.kill().await;
    server.start_again().await;
    assert_eq!(hello(&server, &bob).await["code"], "banned");
    admin(&server, &format!("unban {}", bob.id)).await;
    assert_eq!(hello(&server, &bob).await["type"], "welcome");
    admin(&server, "ban 127.0.0.0/8").await;
    assert_eq!(hello(&server, &ann).await["code"], "banned");
    assert_eq!(admin(&server, "log").await[1]["command"], "ban 127.0.0.0/8");
}

async fn an_abusive_name_leaves_every_list_and_cannot_come_back(server: ServerProcess) {
    let mut pest = begin_timed_round(server.player("Rude \"Word\"").await).await;
    clear(&mut pest).await;
    pest.must(json!({"type": "set_public", "public": true})).await;
    let key = pest.ask(json!({"type": "records"})).await["recent"][0]["key"].clone();
    let mut ann = server.player("ann").await;
    assert!(ann.ask(json!({"type": "replay", "key": key})).await.to_string().contains("Rude"));
    ann.must(json!({"type": "report", "kind": "player", "target": pest.id})).await;
    assert_eq!(admin(&server, "reports").await[0]["name"], "Rude \"Word\"");
    assert_eq!(admin(&server, "find rude").await[0]["player"], json!(pest.id));

    admin(&server, &format!("rename {} Polite", pest.id)).await;
    assert_eq!(pest.until_closed().await, Some(1013));
    let mut pest = server.again(&pest).await.join(&pest.code()).await;
    assert_eq!(pest.refusal(json!({"type": "set_name", "name": "Rude"})).await, Some(ErrorCode::NotAllowed));
    for question in
        [json!({"type": "rooms"}), json!({"type": "leaderboard"}), json!({"type": "replay", "key": key})]
    {
        let answer = ann.ask(question).await.to_string();
        assert!(answer.contains("Polite") && !answer.contains("Rude"), "{answer}");
    }
    admin(&server, &format!("unrank {}", pest.id)).await;
    assert!(!leaders(&mut ann).await.contains("Polite"));
    admin(&server, &format!("pardon {}", pest.id)).await;
    assert!(leaders(&mut ann).await.contains("Polite"));
}

async fn rooms_chat_and_puzzles_can_be_removed(server: ServerProcess) {
    let (mut ann, mut bob) = duel(&server).await;
    let code = ann.code();
    ann.must(chat("good luck")).await;
    bob.must(chat("buy pills")).await;
    assert_eq!(admin(&server, &format!("remove-chat {code} pills")).await["done"], "removed 1 line");
    ann.until(|ann| matches!(ann.heard.last(), Some(ServerMessage::History { lines }) if lines.len() == 1))
        .await;
    assert!(!server.dump().await.contains("pills"));
    bob.must(open(0, 0)).await;

    admin(&server, &format!("close {code}")).await;
    ann.until(|ann| ann.was_told(ErrorCode::Removed)).await;
    assert_eq!(ann.refusal(json!({"type": "join", "room": code})).await, Some(ErrorCode::NoSuchRoom));
    assert!(server.run(&["admin", "close", &code]).await.unwrap_err().contains("there is no room"));

    let (_, puzzle) = publish(&server, json!({})).await;
    admin(&server, &format!("remove-puzzle {puzzle}")).await;
    assert_eq!(ann.refusal(json!({"type": "puzzle", "puzzle": puzzle})).await, Some(ErrorCode::NoSuchPuzzle));
}

async fn reports_are_dismissed_by_id_or_code_and_by_nothing_else(server: ServerProcess) {
    let (mut ann, bob) = duel(&server).await;
    let (player, room) = (bob.id.to_string(), ann.code());
    ann.must(json!({"type": "report", "kind": "player", "target": player})).await;
    ann.must(json!({"type": "report", "kind": "room", "target": room})).await;
    for (target, left) in [(player.to_uppercase(), 1), (room.to_lowercase(), 0)] {
        admin(&server, &format!("dismiss {target}")).await;
        assert_eq!(admin(&server, "reports").await.as_array().unwrap().len(), left);
    }
    assert!(server.run(&["admin", "dismiss", &room]).await.unwrap_err().contains("there is no report"));

    // Free text could put an address or a name in the logs, where no erasure would find it.
    let refusal = server.run(&["admin", "dismiss", "192.0.2.7"]).await.unwrap_err();
    assert!(!server.log().contains("192.0.2.7") && !server.dump().await.contains("192.0.2.7"));
    assert!(refusal.contains("admin reports"), "{refusal}");
}

async fn a_stopped_server_takes_commands_too(mut server: ServerProcess) {
    let (ann, bob) = duel(&server).await;
    server.terminate().await;
    assert_eq!(admin(&server, "rooms").await[0]["room"], ann.code());
    admin(&server, &format!("rename {} robert", bob.id)).await;
    admin(&server, &format!("ban {}", bob.id)).await;
    server.start_again().await;
    assert_eq!(hello(&server, &bob).await["code"], "banned");
    assert_eq!(server.again(&ann).await.join(&ann.code()).await.room().members[&bob.id].name, "robert");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_command_reaches_every_node_of_a_cluster() {
    let database = Database::start();
    let node = async || ServerProcess::start(&["--database", &database.url]).await;
    let nodes = [node().await, node().await];
    let mut ann = nodes[0].player("ann").await.create(json!({"mode": "coop"})).await;
    let mut zed = nodes[1].player("Zebediah").await.join(&ann.code()).await;
    assert_eq!(admin(&nodes[0], "who").await.as_array().unwrap().len(), 2);
    nodes[0].again(&zed).await.must(json!({"type": "erase_me"})).await;
    assert_eq!(zed.until_closed().await, Some(1008));
    ann.until(|ann| ann.room().members.values().any(|member| member.name == "erased player")).await;
    admin(&nodes[0], &format!("ban {}", ann.id)).await;
    assert_eq!(hello(&nodes[1], &ann).await["code"], "banned");
}

#[tokio::test(start_paused = true)]
async fn neither_an_inhuman_time_nor_a_declared_bot_is_ranked() {
    let (server, _folder) = embedded(Config::default());
    for (name, wait_s) in [("script", 0), ("robot", 60), ("person", 60)] {
        let mut player = server.player(name).await;
        if name == "robot" {
            player.must(json!({"type": "declare_bot"})).await;
        }
        let mut player = begin_timed_round(player).await;
        tokio::time::sleep(std::time::Duration::from_secs(wait_s)).await;
        clear(&mut player).await;
        let own = player.ask(json!({"type": "records"})).await.to_string();
        assert_eq!(
            [own.contains("too fast to be ranked"), own.contains("robot (bot)")],
            [name == "script", name == "robot"]
        );
        assert_eq!(leaders(&mut player).await.contains(name), name == "person");
    }
}

#[tokio::test]
async fn the_log_names_player_and_address_unless_told_not_to() {
    for flags in [&[][..], &["--no-log-addresses"]] {
        let server = ServerProcess::start(flags).await;
        let mut ann = server.player("ann").await.create(json!({})).await;
        ann.refusal(json!({"type": "join", "room": "ZZZZZZZZ"})).await;
        for event in ["entered a room", "refused"] {
            let log = server.log();
            let line = log.lines().find(|line| line.contains(event)).unwrap();
            assert_eq!(
                [line.contains(&ann.id.to_string()), line.contains("127.0.0.1")],
                [true, flags.is_empty()]
            );
        }
        for verb in ["ban", "unban"] {
            admin(&server, &format!("{verb} 192.0.2.7")).await;
            let log = server.log();
            let line = log.lines().rfind(|line| line.contains("admin command")).unwrap();
            assert_eq!([line.contains(verb), line.contains("192.0.2.7")], [true, flags.is_empty()]);
        }
    }
}
