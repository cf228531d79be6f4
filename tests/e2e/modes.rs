//! The modes in real rooms: bots, restarts, and changing from one to another.

use std::time::Duration;

use futures_util::future::join_all;
use sapper_protocol::minesweeper::{FIELD, Mode};
use sapper_protocol::{ErrorCode, Outcome, Phase, Role, ServerMessage};
use sapper_server::Config;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::support::{Connect, Player, ROW, ServerProcess, embedded, mark, open};

fn configure(mode: &str) -> Value {
    json!({"type": "configure", "game": {"kind": "minesweeper", "mode": mode}})
}

fn chat(player: &Player) -> Vec<String> {
    let mut lines = Vec::new();
    for message in &player.heard {
        match message {
            ServerMessage::Chat(line) => lines.push(line.text.clone()),
            ServerMessage::History { lines: all } => {
                lines = all.iter().map(|line| line.text.clone()).collect()
            }
            _ => {}
        }
    }
    lines
}

#[tokio::test]
async fn sixteen_move_at_once_in_coop_and_every_move_counts() {
    let server = ServerProcess::start(&[]).await;
    let layout = ".*".repeat(17);
    let mut players =
        vec![server.player("0").await.create(json!({"mode": "coop", "layout": [layout]})).await];
    for number in 1..17 {
        players.push(server.player(&number.to_string()).await.join(&players[0].code()).await);
    }
    let mut watcher = players.pop().unwrap();
    assert_eq!(watcher.game().role, Role::Watcher);
    let moves = players.iter_mut().enumerate().map(async |(number, player)| {
        player.must(mark(1, 0, "flag")).await;
        player.must(open(2 * number, 0)).await;
    });
    join_all(moves).await;
    watcher.until(|it| it.details().progress.as_ref().unwrap().values().all(|&share| share == 1)).await;
    assert_eq!(watcher.field(), format!("1F{}##", "2#".repeat(15)));
}

#[tokio::test]
async fn every_mode_goes_on_after_a_kill() {
    let mut server = ServerProcess::start(&[]).await;
    let begin = async |mode: Mode| {
        let mut ann = server.player("ann").await.create(json!({"mode": mode})).await;
        let mut bob = server.player("bob").await.join(&ann.code()).await;
        for action in ["fill", "seal", "ready"] {
            for player in [&mut ann, &mut bob] {
                player.request(json!({"type": "act", "action": {"type": action}})).await;
            }
        }
        ann.until(|ann| ann.game().phase == Phase::Playing).await.request(mark(0, 0, "question")).await;
        ann.request(open(4, 4)).await;
        ann.must(json!({"type": "chat", "text": "brb"})).await;
        ann
    };
    let before = join_all(Mode::ALL.iter().copied().filter(|&mode| mode != Mode::Editor).map(begin)).await;
    server.kill().await;
    server.start_again().await;
    for ann in before {
        let mut back = server.again(&ann).await.join(&ann.code()).await;
        assert_eq!((&back.view().boards, back.game().phase), (&ann.view().boards, ann.game().phase));
        assert_eq!(back.details().progress, ann.details().progress);
        back.until(|back| chat(back) == ["brb"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_bot_plays_each_mode_to_its_end() {
    let (server, _folder) = embedded(Config::default());
    for mode in ["race", "crossfire", "flags", "coop"] {
        let settings =
            json!({"mode": mode, "level": "beginner", "no_guess": mode == "coop" || mode == "race"});
        let mut ann = server.player("ann").await.create(settings).await;
        ann.must(json!({"type": "add_bot", "strength": "hard"})).await;
        let bot = *ann.room().members.keys().find(|&&player| player != ann.id).unwrap();
        if mode == "crossfire" {
            ann.act("fill").await;
            ann.act("seal").await;
            ann.until(|ann| ann.game().phase == Phase::Waiting).await;
        }
        if mode == "coop" {
            ann.must(open(4, 4)).await
        } else {
            ann.act("ready").await
        }
        // Ann does nothing but take her turns, on the first hidden cell.
        while ann
            .until(|ann| ann.result().is_some() || ann.game().turn == Some(ann.id))
            .await
            .result()
            .is_none()
        {
            let at = ann.view().boards[FIELD].cells().iter().position(|&shown| shown == b'#').unwrap();
            ann.must(open(at % 9, at / 9)).await;
        }
        let (outcome, winners) = ann.result().unwrap();
        assert!(
            mode == "flags" || (outcome == Outcome::Cleared && winners.contains(&bot)),
            "{mode}: {outcome:?}"
        );
        ann.until(|ann| ann.room().members[&bot].ready).await.act("again").await;
        assert_eq!(ann.game().round, 2);
    }
}

#[tokio::test(start_paused = true)]
async fn a_move_that_a_bot_was_pondering_is_not_made_in_the_next_round() {
    let (server, _folder) = embedded(Config::default());
    let mut ann = server.player("ann").await.create(json!({"mode": "race", "layout": [ROW]})).await;
    ann.must(json!({"type": "add_bot", "strength": "easy"})).await;
    ann.act("ready").await;
    ann.until(|ann| ann.game().phase == Phase::Playing).await;
    // The bot has chosen its move by now, and waits at least a second before making it.
    sleep(Duration::from_millis(100)).await;
    ann.act("resign").await;
    ann.must(configure("coop")).await;
    sleep(Duration::from_secs(20)).await;
    ann.must(json!({"type": "ping"})).await;
    assert_eq!((ann.game().round, ann.game().clock), (2, None));
}

#[tokio::test(start_paused = true)]
async fn a_bot_in_coop_waits_while_nobody_is_there_and_leaves_with_the_last_person() {
    let (server, _folder) = embedded(Config::default());
    let mut ann =
        server.player("ann").await.create(json!({"mode": "coop", "level": "expert", "no_guess": true})).await;
    ann.must(json!({"type": "add_bot", "strength": "hard"})).await;
    ann.must(open(9, 9)).await;
    let (code, mut eve) = (ann.code(), server.player("eve").await);
    eve.must(json!({"type": "join", "room": code, "watch": true})).await;
    let ann = ann.create(json!({})).await;
    sleep(Duration::from_secs(600)).await;
    let mut ann = ann.join(&code).await;
    assert_eq!(ann.game().phase, Phase::Playing);
    ann.must(json!({"type": "leave"})).await;
    eve.until(|eve| eve.room().members.len() == 1).await;
}

#[tokio::test]
async fn the_host_changes_the_game_between_rounds_and_hosting_passes_on() {
    let server = ServerProcess::start(&[]).await;
    let mut ann = server.player("ann").await.create(json!({"mode": "coop", "layout": [ROW]})).await;
    let mut bob = server.player("bob").await.join(&ann.code()).await;
    let mut eve = server.player("eve").await.join(&ann.code()).await;
    bob.must(open(0, 0)).await;
    assert_eq!(ann.refusal(configure("flags")).await, Some(ErrorCode::NotAllowed));
    bob.must(open(1, 0)).await;
    assert_eq!(bob.refusal(configure("flags")).await, Some(ErrorCode::NotAllowed));
    assert_eq!(ann.refusal(configure("chess")).await, Some(ErrorCode::BadSettings));

    ann.must(configure("flags")).await;
    eve.until(|eve| eve.details().mode == Mode::Flags).await;
    assert_eq!((eve.game().role, eve.game().round, eve.room().free_seat), (Role::Watcher, 2, false));
    ann.must(json!({"type": "leave"})).await;
    let code = eve.until(|eve| eve.room().free_seat).await.code();
    assert_eq!(eve.join(&code).await.game().role, Role::Player);
    bob.must(configure("race")).await;
    assert_eq!((bob.room().host, bob.game().round), (Some(bob.id), 2));
}

#[tokio::test]
async fn watchers_are_heard_by_the_players_only_once_the_round_is_over() {
    let server = ServerProcess::start(&[]).await;
    let say = |text| json!({"type": "chat", "text": text});
    let mut ann = server.player("ann").await.create(json!({"layout": [ROW]})).await;
    let mut eve = server.player("eve").await.join(&ann.code()).await;
    eve.must(say("not b1")).await;
    ann.must(say("quiet, please")).await;
    let mut kim = server.player("kim").await.join(&ann.code()).await;
    kim.until(|kim| chat(kim) == ["not b1", "quiet, please"]).await;
    assert_eq!(chat(&ann), ["quiet, please"]);

    let mut ann = server.again(&ann).await.join(&ann.code()).await;
    ann.until(|ann| chat(ann) == ["quiet, please"]).await.must(open(1, 0)).await;
    ann.until(|ann| chat(ann) == ["not b1", "quiet, please"]).await;
    eve.must(say("told you")).await;
    ann.until(|ann| chat(ann).len() == 3).await;
}
