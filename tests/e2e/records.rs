//! Times, history and the daily board.

use std::time::Duration;

use sapper_games::Budget;
use sapper_games::minefield::{VisibleBoard, probabilities};
use sapper_protocol::minesweeper::FIELD;
use sapper_protocol::{Outcome, Phase};
use serde_json::{Value, json};

use crate::support::{Connect, Home, Player, ROW, ServerProcess, configured, duel, embedded, open, soon};

on_both_stores!(
    flags: ["--no-rate-limits"],
    history_pages_back_and_keeps_times_by_level,
    head_to_head_counts_the_points_of_a_duel,
    a_time_limit_falls_due_in_a_room_that_nobody_loads
);

const CATEGORY: &str = "solo beginner no-guess";

pub(crate) async fn begin_timed_round(player: Player) -> Player {
    let mut player = player.create(json!({"level": "beginner", "no_guess": true})).await;
    player.must(open(4, 4)).await;
    player
}

/// Clears the board by the solver's reasoning, which the server does not take for a hint.
pub(crate) async fn clear(player: &mut Player) {
    while player.game().phase == Phase::Playing {
        let field = &player.view().boards[FIELD];
        let odds = probabilities(&VisibleBoard::new(field, 10), &mut Budget::new(Budget::FULL)).unwrap();
        let safe = field.size().pos(odds.iter().position(|&risk| risk == Some(0.0)).unwrap());
        player.must(open(safe.x as usize, safe.y as usize)).await;
    }
}

fn rounds(category: Option<&str>, page: u32) -> Value {
    json!({"type": "rounds", "category": category, "page": page})
}

async fn history_pages_back_and_keeps_times_by_level(server: ServerProcess) {
    let mut ann = server.player("ann").await;
    ann = begin_timed_round(ann).await;
    clear(&mut ann).await;
    for _ in 0..21 {
        ann = ann.create(json!({"layout": [ROW]})).await;
        ann.must(open(1, 0)).await;
    }
    assert_eq!(ann.ask(rounds(None, 0)).await["more"], true);
    assert_eq!(ann.ask(rounds(None, 1)).await["rounds"][1]["outcome"], "cleared");
    let level = ann.ask(rounds(Some(CATEGORY), 0)).await;
    assert_eq!((&level["best"][0]["key"], &level["best"]), (&level["rounds"][0]["key"], &level["latest"]));
    assert!(level["best"][0]["bv3"].as_u64() > Some(0), "{level}");

    let home = Home::new();
    home.run("identity import -", &format!("{}/#me={}", server.url, ann.token)).await;
    let exported: Value =
        serde_json::from_str(&home.run(&format!("records --json --server {}", server.url), "").await)
            .unwrap();
    assert_eq!(exported["tallies"][1]["best"], level["best"]);
    let latest = home.run("replay", "").await;
    let link = latest.split_whitespace().find(|word| word.contains("/replay/")).unwrap();
    assert!(Home::new().run(&format!("replay {link}"), "").await.contains("ann opened 0% and hit a mine"));
    assert!(
        home.complaint(&format!("replay {}", link.rsplit('/').next().unwrap())).await.contains("--server")
    );
}

async fn head_to_head_counts_the_points_of_a_duel(server: ServerProcess) {
    let (mut ann, mut bob) = duel(&server).await;
    for request in [open(0, 0), open(1, 0)] {
        bob.must(request).await;
    }
    bob.act("again").await;
    ann.act("again").await;
    bob.must(json!({"type": "act", "action": {"type": "load", "rows": [ROW]}})).await;
    bob.act("seal").await;
    ann.act("ready").await;
    ann.must(open(1, 0)).await;
    let rival = &bob.ask(json!({"type": "records"})).await["rivals"][0];
    assert_eq!(rival["points"], json!([1, 0]));
}

async fn a_time_limit_falls_due_in_a_room_that_nobody_loads(mut server: ServerProcess) {
    let mut ann = server
        .player("ann")
        .await
        .create(json!({"mode": "coop", "layout": [ROW], "time_limit_ms": 1500}))
        .await;
    ann.must(open(0, 0)).await;
    server.terminate().await;
    server.start_again().await;
    let mut ann = server.again(&ann).await;
    let mut ticks = tokio::time::interval(Duration::from_millis(100));
    soon("the time limit", async {
        while ann.ask(json!({"type": "records"})).await["recent"][0]["outcome"] != "timeout" {
            ticks.tick().await;
        }
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_time_counts_although_its_room_left_memory() {
    let (server, _folder) = embedded(configured(|config| config.limits.idle_room_seconds = 1));
    tokio::time::advance(Duration::from_secs(1)).await;
    let mut ann = begin_timed_round(server.player("ann").await).await;
    let room = ann.code();
    ann = server.again(&ann).await;
    tokio::time::sleep(Duration::from_secs(5)).await;
    ann = ann.join(&room).await;
    clear(&mut ann).await;
    assert_eq!(ann.result().unwrap().0, Outcome::Cleared);
    assert!(ann.ask(rounds(Some(CATEGORY), 0)).await["best"][0]["time_ms"].as_u64() >= Some(5000));
}

#[tokio::test]
async fn the_daily_board_says_what_is_ranked_and_leads_back_to_a_running_attempt() {
    let server = ServerProcess::start(&[]).await;
    for command in ["play daily".into(), format!("new daily --server {}", server.url)] {
        let home = Home::new();
        assert!(home.run(&command, "ready").await.contains("so it is ranked"));
        let said = home.run(&command, "resign\nagain").await;
        assert!(said.contains("#1 of 1") && said.contains("so another is not ranked"), "{said}");
    }
}
