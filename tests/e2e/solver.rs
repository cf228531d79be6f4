//! The solver and the bots, behind a server.

use std::time::Duration;

use sapper_protocol::minesweeper::FIELD;
use sapper_protocol::{ErrorCode, Outcome, Phase, Role, ServerMessage};
use sapper_server::Config;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::support::{Connect, Home, Player, ServerProcess, embedded, open};

fn load(rows: &[&str], start: [usize; 2]) -> Value {
    json!({"type": "act", "action": {"type": "load", "rows": rows, "start": start}})
}

/// Lets time pass on the paused clock, and receives the messages sent meanwhile.
async fn let_bots_play(player: &mut Player) {
    sleep(Duration::from_secs(600)).await;
    player.must(json!({"type": "cursor", "x": 0, "y": 0})).await;
}

#[tokio::test]
async fn a_seal_sent_right_behind_a_draft_waits_for_that_drafts_verdict() {
    let server = ServerProcess::start(&[]).await;
    let mut ann =
        server.player("ann").await.create(json!({"mode": "duel", "width": 4, "height": 3, "mines": 2})).await;
    let fair = load(&["*...", "....", "...*"], [3, 0]);
    let unfair = load(&["...*", "....", "...*"], [2, 0]);
    let seal = json!({"type": "act", "action": {"type": "seal"}});
    for (first, last, refusal) in [(&fair, &unfair, Some(ErrorCode::UnfairLayout)), (&unfair, &fair, None)] {
        ann.send(first.to_string()).await;
        ann.send(last.to_string()).await;
        assert_eq!(ann.refusal(seal.clone()).await, refusal);
        let verdict = ann.until(|ann| ann.details().verdict.is_some()).await.details().verdict.clone();
        assert_eq!(verdict.unwrap().fair, refusal.is_none());
    }
}

#[tokio::test]
async fn a_no_guess_board_is_cleared_by_following_the_odds() {
    let server = ServerProcess::start(&["--no-rate-limits"]).await;
    let mut ann = server
        .player("ann")
        .await
        .create(json!({"width": 12, "height": 12, "mines": 45, "no_guess": true}))
        .await;
    ann.must(open(11, 3)).await;
    while ann.result().is_none() {
        let reply = ann.request(json!({"type": "act", "action": {"type": "odds"}})).await;
        let Some(ServerMessage::Odds { probabilities }) = reply else { panic!("{reply:?}") };
        let safe = probabilities.iter().position(|&risk| risk == Some(0.0)).unwrap();
        ann.must(open(safe % 12, safe / 12)).await;
    }
    assert_eq!((ann.result().unwrap().0, ann.details().hinted), (Outcome::Cleared, true));
}

#[tokio::test]
async fn a_no_guess_board_that_cannot_exist_is_refused_and_none_is_dealt() {
    let server = ServerProcess::start(&[]).await;
    let mut ann = server
        .player("ann")
        .await
        .create(json!({"width": 4, "height": 2, "mines": 1, "no_guess": true}))
        .await;
    assert_eq!(
        (ann.refusal(open(0, 0)).await, ann.field().as_str()),
        (Some(ErrorCode::BadSettings), "####/####")
    );
}

#[tokio::test]
async fn an_exponential_layout_is_too_hard_to_judge_and_holds_up_no_other_room() {
    // Repeated, this tile leaves a frontier that is wide in both directions.
    let tile = [".**", "..*", "...", "...", ".**", "**."];
    let cell = |x: usize, y: usize| {
        if (3..57).contains(&x) && (3..57).contains(&y) { &tile[y % 6][x % 3..][..1] } else { "." }
    };
    let rows: Vec<String> = (0..60).map(|y| (0..60).map(|x| cell(x, y)).collect()).collect();
    let server = ServerProcess::start(&[]).await;
    let mut bob = server.player("bob").await.create(json!({"mode": "duel"})).await;
    let mut ann =
        server.player("ann").await.create(json!({"mode": "duel", "layout": rows, "start": [0, 0]})).await;
    bob.act("fill").await;
    bob.until(|bob| bob.details().verdict.is_some()).await;
    ann.must(json!({"type": "ping"})).await;
    assert_eq!(ann.details().verdict, None, "the other room's verdict came only afterwards");

    let verdict = ann.until(|ann| ann.details().verdict.is_some()).await.details().verdict.clone().unwrap();
    assert!(verdict.too_hard && !verdict.fair);
    assert_eq!(
        ann.refusal(json!({"type": "act", "action": {"type": "seal"}})).await,
        Some(ErrorCode::UnfairLayout)
    );
}

#[tokio::test(start_paused = true)]
async fn the_hard_bot_clears_a_fair_board_at_a_human_pace_and_then_lays_a_devious_one() {
    let (server, _folder) = embedded(Config::default());
    let devious =
        ["..*.....", "*...*...", "......*.", ".*......", "....*...", "*......*", "...*....", ".....*.."];
    let mut ann = server.player("ann").await.create(json!({"mode": "duel", "layout": devious})).await;
    let add_bot = || json!({"type": "add_bot", "strength": "hard"});
    assert_eq!(
        [ann.refusal(add_bot()).await, ann.refusal(add_bot()).await],
        [None, Some(ErrorCode::NotAllowed)]
    );
    for action in ["fill", "repair", "seal"] {
        ann.act(action).await;
    }
    let_bots_play(&mut ann).await;
    let sweep = ann.details().sweeps[0];
    let clicks = ann.details().stats.unwrap().clicks as u64;
    assert!(sweep.cleared && (300 * (clicks - 1)..2500 * clicks).contains(&sweep.time_ms), "{sweep:?}");
    assert!(ann.heard.iter().any(|message| matches!(message, ServerMessage::Cursor { .. })));

    ann.act("again").await;
    let_bots_play(&mut ann).await;
    assert_eq!((ann.game().role, ann.game().phase), (Role::Sweeper, Phase::Waiting));
    ann.act("ready").await;
    ann.act("resign").await;
    assert!(ann.details().difficulty.unwrap() >= 36, "12 steps of at least 3 each");
}

#[tokio::test(start_paused = true)]
async fn a_bot_sweeps_on_after_its_room_was_out_of_memory() {
    let (server, _folder) = embedded(Config::default());
    let mut ann = server.player("ann").await.create(json!({"mode": "duel", "level": "expert"})).await;
    ann.must(json!({"type": "add_bot", "strength": "hard"})).await;
    ann.act("fill").await;
    ann.act("seal").await;
    let code = ann.until(|ann| ann.game().phase == Phase::Playing).await.code();
    let ann = ann.create(json!({})).await;
    sleep(Duration::from_secs(3600)).await;
    let mut ann = ann.join(&code).await;
    ann.until(|ann| ann.result().is_some()).await;
    assert!(!ann.view().boards[FIELD].cells().contains(&b'#') && ann.result().unwrap().0 == Outcome::Cleared);
    ann.act("again").await;
    let_bots_play(&mut ann).await;
    assert_eq!((ann.game().round, ann.game().phase), (2, Phase::Waiting));
}

#[tokio::test]
async fn play_duel_has_a_bot_and_a_finished_board_can_be_saved_and_played_again() {
    let home = Home::new();
    let saved = home.path().join("saved.txt").display().to_string();
    let mut ann = home.start("play duel --bot hard --board 3x3:0,0,u008");
    ann.enter("seal").await.expect("hard bot cleared the board").await;
    ann.enter(&format!("save {saved}")).await.expect("Saved as").await;
    ann.enter(&format!("save {saved}")).await.expect("File exists").await;
    assert!(home.run(&format!("play --board {saved}"), "").await.contains("You cleared the board"));
}

#[tokio::test]
async fn plain_mode_shows_hints_odds_and_the_review_before_it_reads_on() {
    let output = Home::new().run("play --board 5x1:0,0,u28", "hint\nodds\nc1").await;
    for expected in [
        "No cell is sure. The least risk is 50%, at d1.",
        "  0   1   * 50% 50%",
        "A mistake. The cell hit was provably a mine",
    ] {
        assert!(output.contains(expected), "{expected:?} is not in:\n{output}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_bot_that_finds_no_fair_layout_says_so_and_frees_its_seat() {
    let (server, _folder) = embedded(Config::default());
    // Every safe cell of 2 by 2 touches the mine, so no layout is fair.
    let mut ann =
        server.player("ann").await.create(json!({"mode": "duel", "width": 2, "height": 2, "mines": 1})).await;
    let mut bob = server.player("bob").await.join(&ann.code()).await;
    ann.must(json!({"type": "leave"})).await;
    bob.must(json!({"type": "add_bot", "strength": "easy"})).await;
    bob.until(|bob| bob.room().members.len() == 1).await;
    assert!(
        bob.heard
            .iter()
            .any(|message| matches!(message, ServerMessage::Chat(line) if line.text.contains("no fair way")))
    );
}
