//! The solver and the bots, behind a server.

use std::time::Duration;

use sapper_protocol::minesweeper::FIELD;
use sapper_protocol::{ErrorCode, Outcome, Phase, Role, ServerMessage};
use sapper_server::Config;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::support::{Home, Player, ServerProcess, Venue, embedded, open};

fn load(rows: &[&str], start: [usize; 2]) -> Value {
    json!({"type": "act", "action": {"type": "load", "rows": rows, "start": start}})
}

/// Lets time pass on the paused clock, and takes in what happened meanwhile.
async fn let_bots_play(player: &mut Player) {
    sleep(Duration::from_secs(600)).await;
    player.must(json!({"type": "cursor", "x": 0, "y": 0})).await;
}

#[tokio::test]
async fn a_seal_sent_right_behind_a_draft_waits_for_that_drafts_verdict() {
    let server = ServerProcess::start(&[]).await;
    let mut ann =
        server.player("ann").await.create(json!({"mode": "duel", "width": 4, "height": 3, "mines": 2})).await;
    let (fair, unfair) = (load(&["*...", "....", "...*"], [3, 0]), load(&["...*", "....", "...*"], [2, 0]));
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
async fn a_search_that_must_fail_says_so_and_holds_up_no_other_room() {
    let server = ServerProcess::start(&[]).await;
    let mut ann = server
        .player("ann")
        .await
        .create(json!({"width": 4, "height": 2, "mines": 1, "no_guess": true}))
        .await;
    let mut bob = server.player("bob").await.create(json!({"mode": "duel"})).await;
    let other_room = async {
        bob.act("fill").await;
        bob.until(|bob| bob.details().verdict.is_some()).await;
    };
    let hopeless = ann.refusal(open(0, 0));
    let mut hopeless = std::pin::pin!(hopeless);
    tokio::select! {
        biased;
        _ = &mut hopeless => panic!("the other room's verdict came only afterwards"),
        () = other_room => assert_eq!(hopeless.await, Some(ErrorCode::BadSettings)),
    }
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
    let (sweep, clicks) = (ann.details().sweeps[0], ann.details().stats.unwrap().clicks as u64);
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
async fn a_bot_sweeps_on_alone_and_is_back_after_its_room_was_out_of_memory() {
    let (server, _folder) = embedded(Config::default());
    let mut ann = server.player("ann").await.create(json!({"mode": "duel", "level": "expert"})).await;
    ann.must(json!({"type": "add_bot", "strength": "hard"})).await;
    ann.act("fill").await;
    ann.act("seal").await;
    let code = ann.until(|ann| ann.game().phase == Phase::Playing).await.code();
    let ann = ann.create(json!({})).await;
    sleep(Duration::from_secs(3600)).await;
    let mut ann = ann.join(&code).await;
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
        "A mistake: the cell hit was provably a mine",
    ] {
        assert!(output.contains(expected), "{expected:?} is not in:\n{output}");
    }
}
