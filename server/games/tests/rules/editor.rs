//! Drawing a puzzle, and trying a draft before it is sealed.

use sapper_protocol::minesweeper::{FIELD, LAYOUT};
use sapper_protocol::{Action, ErrorCode, Outcome, Phase, Pos};
use serde_json::json;

use crate::test_game::{ANN, BOB, TestGame, lay, load, open};

fn editor(width: usize, height: usize) -> TestGame {
    TestGame::new(json!({"mode": "editor", "width": width, "height": height}))
}

fn mines(test: &TestGame) -> Vec<String> {
    test.board(Some(ANN), LAYOUT).unwrap().iter().map(|row| row.replace(|shown| shown != '*', ".")).collect()
}

fn paint(cells: &[[i64; 2]], joins: bool) -> Action {
    Action::Paint { cells: cells.iter().copied().map(Pos::from).collect(), mine: true, joins }
}

#[test]
fn a_stroke_is_mirrored_and_is_one_step_to_undo_and_redo() {
    let mut test = editor(5, 2);
    test.play(ANN, [Action::Mirror { on: true }, paint(&[[0, 0]], false), paint(&[[1, 1]], true)]);
    assert_eq!((mines(&test), test.details(Some(ANN)).mines), (vec!["*...*".into(), ".*.*.".into()], 4));
    assert_eq!(mines(test.play(ANN, [Action::Undo])), [".....", "....."]);
    assert_eq!(mines(test.play(ANN, [Action::Redo])), ["*...*", ".*.*."]);
}

#[test]
fn undo_brings_back_what_a_smaller_size_cut_off() {
    let mut test = editor(3, 2);
    assert_eq!(mines(test.play(ANN, [lay(2, 1), Action::Resize { width: 2, height: 1 }])), [".."]);
    assert_eq!(mines(test.play(ANN, [Action::Undo])), ["...", "..*"]);
    assert_eq!(test.refusal(ANN, Action::Resize { width: 101, height: 1 }), ErrorCode::BadLayout);
    assert_eq!(test.refusal(ANN, Action::Write { text: "Ж".into() }), ErrorCode::BadLayout);
}

#[test]
fn making_a_word_fair_keeps_every_mine_of_it() {
    for word in ["HI", "LOVE YOU", "Bob 40!", "♥"] {
        let mut test = editor(13, 11);
        let drawn = mines(test.play(ANN, [Action::Write { text: word.into() }])).concat();
        let fair = mines(test.play(ANN, [Action::Repair]).settle()).concat();
        let details = test.details(Some(ANN));
        assert!(details.verdict.unwrap().fair, "{word}");
        assert!(
            drawn.bytes().zip(fair.bytes()).all(|(before, after)| before != b'*' || after == b'*'),
            "{word}"
        );
        assert_eq!(details.unlocked.len(), fair.matches('*').count() - drawn.matches('*').count());
    }
}

#[test]
fn a_picture_that_cannot_be_made_fair_is_left_as_it_is() {
    let mut test = editor(9, 9);
    // Whichever corner is the start, nothing tells where the other three safe cells are.
    let rows = [".*.*.*.*.", "*********"].repeat(5)[..9].to_vec();
    test.play(ANN, [load(&rows, None)]);
    assert_eq!(test.refusal(ANN, Action::Repair), ErrorCode::UnfairLayout);
}

#[test]
fn the_solvers_way_ends_where_it_sticks() {
    let mut test = editor(4, 2);
    test.play(ANN, [load(&["...*", "...."], Some([0, 0])), Action::Explain { step: Some(99) }]);
    assert_eq!(test.details(Some(ANN)).path.unwrap().stuck, [Pos::new(3, 0), Pos::new(3, 1)]);
    assert_eq!(test.board(Some(ANN), FIELD).unwrap(), ["001#", "001#"]);
}

#[test]
fn a_layer_tests_a_draft_unseen_and_unseals_until_the_sweeper_is_ready() {
    let mut test = TestGame::new(json!({"mode": "duel", "layout": [".*.*."], "fair": false}));
    test.play(ANN, [Action::TestPlay { on: true }, open(1, 0)]);
    assert_eq!(test.details(Some(ANN)).test_play, Some(Outcome::Exploded));
    assert_eq!(test.board(Some(BOB), FIELD).unwrap(), ["#####"]);
    test.play(ANN, [Action::Seal, Action::Unseal]);
    assert_eq!((test.state(None).phase, test.details(Some(BOB)).commitment), (Phase::Laying, None));
    test.play(ANN, [load(&["**..."], None), Action::Seal]).play(BOB, [Action::Ready, open(3, 0)]);
    assert_eq!(test.result(), Some((Outcome::Cleared, vec![BOB])));
    assert_eq!(test.refusal(ANN, Action::Unseal), ErrorCode::NotAllowed);
}
