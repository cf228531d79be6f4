//! Battleship, tic-tac-toe and snake, with the room features that all games share.

use sapper_protocol::{Outcome, Phase, ServerMessage};
use sapper_server::Config;
use serde_json::{Value, json};

use crate::support::{Connect, Home, Player, ServerProcess, Terminal, embedded};

fn act(kind: &str, x: usize, y: usize) -> Value {
    json!({"type": "act", "action": {"type": kind, "x": x, "y": y}})
}

fn phase(phase: Phase) -> impl Fn(&Player) -> bool {
    move |player| player.game().phase == phase
}

#[tokio::test(start_paused = true)]
async fn one_room_plays_each_game_against_a_bot_and_replays_it() {
    let (server, _folder) = embedded(Config::default());
    let mut ann = server.player("ann").await.create(json!({"mode": "duel"})).await;
    ann.must(json!({"type": "add_bot", "strength": "hard"})).await;
    let games = [
        ("tictactoe", &["ready"][..], "place", Outcome::Line),
        ("battleship", &["fill", "seal"], "fire", Outcome::Sunk),
        ("snake", &["ready"], "", Outcome::Crashed),
    ];
    for (kind, opening, step, outcome) in games {
        ann.must(json!({"type": "configure", "game": {"kind": kind}})).await;
        for action in opening {
            ann.act(action).await;
        }
        while ann
            .until(|ann| ann.game().turn == Some(ann.id) || ann.result().is_some())
            .await
            .result()
            .is_none()
        {
            let board = ann.view().boards.values().next().unwrap();
            let free = board.cells().iter().position(|&shown| shown == b'.').unwrap();
            let width = board.size().width;
            ann.must(act(step, free % width, free / width)).await;
        }
        assert_eq!(ann.result().unwrap().0, outcome);
        let Some(ServerMessage::Replay { replay }) = ann.request(json!({"type": "replay"})).await else {
            panic!()
        };
        let last = replay.boards_after(replay.steps.len()).unwrap();
        assert_eq!(replay.round.game, kind);
        assert!(ann.view().boards.values().all(|board| last.contains(board)));
    }
}

#[tokio::test]
async fn after_a_kill_the_fleets_are_back_and_the_snakes_wait() {
    let mut server = ServerProcess::start(&[]).await;
    let mut ann = server.player("ann").await.create(json!({"kind": "battleship"})).await;
    let mut bob = server.player("bob").await.join(&ann.code()).await;
    for player in [&mut bob, &mut ann] {
        player.act("fill").await;
        player.act("seal").await;
    }
    ann.must(act("fire", 4, 4)).await;
    let mut eve = server.player("eve").await.create(json!({"kind": "snake", "width": 100})).await;
    eve.act("ready").await;
    eve.until(|eve| eve.field().contains(".aaA")).await;

    server.kill().await;
    server.start_again().await;
    let back = server.again(&ann).await.join(&ann.code()).await;
    assert_eq!((&back.view().boards, back.game().turn), (&ann.view().boards, ann.game().turn));
    let mut eve = server.again(&eve).await.join(&eve.code()).await;
    assert!(eve.game().phase == Phase::Waiting && eve.field().contains("aaA"));
    assert!(eve.refusal(json!({"type": "configure", "game": {"kind": "snake"}})).await.is_some());
    eve.act("ready").await;
    eve.until(phase(Phase::Playing)).await;
}

#[tokio::test]
async fn plain_mode_plays_tictactoe_and_battleship_and_says_that_snake_needs_a_screen() {
    let server = ServerProcess::start(&[]).await;
    let home = Home::new();
    let mut ann = home.start(&format!("new tictactoe --name ann --server {}", server.url));
    let mut bob = home.start(&format!("join {} --name bob", ann.link().await));
    bob.enter("ready").await;
    ann.enter("ready").await.expect("Your turn: place an X").await;
    for (own, other) in [("a1", "a1\nb1"), ("a2", "b2")] {
        ann.enter(own).await;
        bob.expect("Your turn").await;
        bob.enter(other).await;
        ann.expect("Your turn").await;
    }
    ann.enter("a3").await.expect("You won, from a1 to a3").await;

    ann.enter("game battleship\ndown a1\nb2").await.expect("touch no other").await;
    ann.enter("fill\nseal").await;
    bob.expect("Place a ship").await;
    bob.enter("fill\nseal").await;
    ann.expect("Your turn: fire").await;
    ann.enter("j10").await;
    bob.expect("ann fired at j10").await;
    assert!(home.run("play snake", "ready").await.contains("You could not steer here"));
}

#[tokio::test]
async fn a_terminal_places_a_fleet_beside_the_enemys_and_steers_a_snake() {
    let home = Home::new();
    let mut ann = Terminal::start(&home, "play battleship");
    ann.see("Place a ship of 4 cells").await.press("r ").see("Place a ship of 3 cells").await;
    ann.press("l ").see("touch no other").await.press("f").see("Your fleet is placed").await.press("e");
    ann.see("Your turn: fire").await.see("our fleet: 10 ships").await;
    ann.press(" ").see("fired at").await;

    let mut bob = Terminal::start(&home, "play snake");
    bob.see("Are you ready?")
        .await
        .press("r")
        .see("You are snake A")
        .await
        .press("k")
        .see("The round is over")
        .await;
}

#[tokio::test(start_paused = true)]
async fn snake_bots_do_not_play_on_once_every_person_is_out() {
    let (server, _folder) = embedded(Config::default());
    let mut ann =
        server.player("ann").await.create(json!({"kind": "snake", "width": 100, "height": 100})).await;
    for _ in 0..2 {
        ann.must(json!({"type": "add_bot", "strength": "hard"})).await;
    }
    ann.act("ready").await;
    ann.until(phase(Phase::Playing)).await.act("resign").await;
    assert_eq!(ann.until(phase(Phase::Over)).await.result().unwrap().0, Outcome::Resigned);
}
