//! Verdicts, repairs, hints and reviews as a game gives them out.

use sapper_protocol::Action::{Fill, Hint, Odds, Ready, Repair, Seal, Undo};
use sapper_protocol::minesweeper::{LAYOUT, Stats};
use sapper_protocol::{Action, ErrorCode, Phase, Pos};
use serde_json::json;

use crate::test_game::{ANN, BOB, TestGame, flag, lay, load, open};

/// From any start on the left, the mine at the right end is a coin flip.
const COIN_FLIP: [&str; 2] = ["...*", "...."];

#[test]
fn only_the_layer_gets_a_verdict_and_an_edit_removes_it() {
    let mut game = TestGame::new(json!({"mode": "duel", "layout": COIN_FLIP, "start": [0, 0]}));
    assert_eq!(game.refusal(ANN, Seal), ErrorCode::UnfairLayout);
    let verdict = game.settle().details(Some(ANN)).verdict.unwrap();
    assert_eq!((verdict.fair, verdict.undecided), (false, Some(vec![Pos::new(3, 0), Pos::new(3, 1)])));
    assert_eq!(game.refusal(ANN, Seal), ErrorCode::UnfairLayout);
    assert_eq!((game.details(Some(BOB)).verdict, game.details(None).verdict), (None, None));
    assert_eq!(game.play(ANN, [Action::Start { x: 1, y: 0 }]).details(Some(ANN)).verdict, None);
}

#[test]
fn a_start_is_needed_suggested_and_taken_by_fill() {
    let mut game = TestGame::new(json!({"mode": "duel", "width": 4, "height": 3, "mines": 1}));
    assert_eq!(game.play(ANN, [lay(0, 0)]).refusal(ANN, Seal), ErrorCode::BadLayout);
    let suggested = game.settle().details(Some(ANN)).suggested_start;
    assert!(suggested.is_some() && game.details(Some(BOB)).suggested_start.is_none());
    assert_eq!(game.play(ANN, [Fill, Seal]).details(Some(ANN)).start, suggested);
    assert_eq!(game.settle().details(Some(BOB)).difficulty, None);
    assert_eq!(game.play(BOB, [Ready]).state(None).phase, Phase::Over);
    assert!(game.details(Some(BOB)).difficulty.is_some());
}

#[test]
fn a_repair_moves_one_mine_where_one_is_enough_and_can_be_undone() {
    let rows =
        [".*......", "*.*.....", "..*.....", "**......", "........", "......*.", "........", "........"];
    let mut game = TestGame::new(json!({"mode": "duel", "mines": 7}));
    let before = game.play(ANN, [load(&rows, Some([4, 4]))]).settle().board(Some(ANN), LAYOUT);
    assert!(!game.details(Some(ANN)).verdict.unwrap().fair);
    let details = game.play(ANN, [Repair]).settle().details(Some(ANN));
    let repair = details.repair.unwrap();
    assert_eq!((details.verdict.unwrap().fair, repair.lifted.len(), repair.laid.len()), (true, 1, 1));
    assert_eq!(game.play(ANN, [Undo]).board(Some(ANN), LAYOUT), before);
}

#[test]
fn any_random_draft_is_repaired() {
    for (width, height, mines) in
        [(8, 8, 10), (8, 8, 22), (16, 16, 60), (30, 16, 99), (30, 16, 160), (100, 100, 2000)]
    {
        let mut game = TestGame::new(
            json!({"mode": "duel", "width": width, "height": height, "mines": mines, "fair": false}),
        );
        game.play(ANN, [Action::Start { x: 3, y: 3 }, Fill, Repair]).settle();
        let details = game.details(Some(ANN));
        assert_eq!((details.verdict.unwrap().fair, details.mines_left), (true, 0), "{width}x{height}");
    }
}

#[test]
fn hints_are_for_solo_and_for_duels_that_allow_them() {
    for (hints, is_allowed) in [(None, false), (Some(true), true)] {
        let mut game = TestGame::new(
            json!({"mode": "duel", "layout": COIN_FLIP, "start": [0, 0], "fair": false, "hints": hints}),
        );
        game.play(ANN, [Seal]).play(BOB, [Ready]);
        assert_eq!(game.refusal(ANN, Hint), ErrorCode::NotAllowed);
        assert_eq!([game.try_act(BOB, &Odds).is_ok(), game.details(None).hinted], [is_allowed; 2]);
    }
    let mut game = TestGame::new(json!({"layout": ["*..*."], "start": [1, 0]}));
    assert_eq!(game.play(ANN, [Hint, flag(0, 0)]).details(None).hint.unwrap().risk_permille, 500);
    let details = game.play(ANN, [open(2, 0)]).details(None);
    assert_eq!((details.hint, details.hinted), (None, true));
    assert_eq!(TestGame::new(json!({})).refusal(ANN, Hint), ErrorCode::NotAllowed);
}

#[test]
fn a_loss_is_reviewed_from_the_board_as_it_was_before_the_fatal_move() {
    let review = |layout: &[&str], moves: Vec<Action>| {
        let review =
            TestGame::new(json!({"layout": layout})).play(ANN, moves).settle().details(None).review.unwrap();
        (review.best.unwrap().risk_permille, review.risk_taken_permille)
    };
    assert_eq!(review(&COIN_FLIP, vec![open(0, 0), open(3, 0)]), (500, Some(500)));
    assert_eq!(review(&["..*."], vec![open(0, 0), open(2, 0)]), (0, Some(1000)));
    // The chord also opens safe cells, which would have given the mine away.
    let chord = vec![open(1, 1), flag(0, 0), Action::Chord { x: 1, y: 1 }];
    assert_eq!(review(&["...", "...", "..*"], chord), (125, Some(125)));
}

#[test]
fn a_finished_sweep_has_its_3bv_and_clicks() {
    let mut game = TestGame::new(json!({"layout": ["..*.*."]}));
    game.play(ANN, [open(0, 0), open(0, 0), flag(2, 0), open(3, 0)]);
    assert_eq!(game.details(None).stats, None);
    assert_eq!(
        game.play(ANN, [open(4, 0)]).details(None).stats,
        Some(Stats { bv3: 3, bv3_solved: 2, clicks: 5 })
    );
}
