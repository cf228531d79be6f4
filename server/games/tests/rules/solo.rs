use sapper_protocol::minesweeper::LAYOUT;
use sapper_protocol::{Action, Clock, ErrorCode, Mark, Outcome, Phase};
use serde_json::json;

use crate::table::{ANN, BOB, Table, flag, lay, open};

#[test]
fn mines_are_dealt_at_the_first_open_and_marks_survive_it() {
    let mut table = Table::new(json!({"width": 8, "height": 8, "mines": 55}));
    table.play(ANN, [flag(0, 0), open(0, 0), Action::Chord { x: 1, y: 1 }]);
    assert_eq!(table.state(None).clock, None);
    table.play(ANN, [open(4, 4)]);
    assert_eq!(table.result(), Some((Outcome::Cleared, vec![ANN])));
    assert_eq!(table.field()[4], "FFF303FF");
    assert_eq!(table.details(None).mines_left, 0);
}

#[test]
fn a_safe_first_click_holds_on_a_board_with_one_safe_cell() {
    let mut table = Table::new(json!({"width": 2, "height": 2, "mines": 3, "first_click": "safe"}));
    assert_eq!(table.play(ANN, [open(1, 0)]).field(), ["F3", "FF"]);
}

#[test]
fn a_loss_shows_the_fatal_mine_the_others_and_wrong_flags() {
    let mut table = Table::new(json!({"layout": ["*.*.", "*..*"]}));
    let question = Action::Mark { x: 3, y: 1, mark: Mark::Question };
    table.play(ANN, [flag(0, 0), flag(1, 0), question]);
    assert_eq!((table.details(None).mines_left, table.board(Some(ANN), LAYOUT)), (2, None));
    table.play(ANN, [open(2, 0)]);
    assert_eq!(table.field(), ["F!X#", "*##*"]);
    assert_eq!(table.board(None, LAYOUT).unwrap(), ["*3*2", "*32*"]);
    assert_eq!(table.result(), Some((Outcome::Exploded, vec![])));
}

#[test]
fn the_clock_runs_from_the_first_open_to_the_result() {
    let mut table = Table::new(json!({"layout": [".*."]}));
    table.now = 500;
    table.play(ANN, [open(0, 0)]).now = 1700;
    table.play(ANN, [open(2, 0)]);
    assert_eq!(table.state(None).clock, Some(Clock { started_ms: 500, stopped_ms: Some(1700) }));
}

#[test]
fn the_time_limit_ends_the_round_at_the_limit() {
    let mut table = Table::new(json!({"layout": [".*."], "time_limit_ms": 1000}));
    assert_eq!(table.game.rules().deadline(), None);
    table.now = 50;
    assert_eq!(table.play(ANN, [open(0, 0)]).game.rules().deadline(), Some(1050));
    table.game.rules_mut().reach_deadline(table.now);
    assert_eq!(table.result(), Some((Outcome::Timeout, vec![])));
    assert_eq!(
        (table.state(None).clock.unwrap().elapsed_ms(9999), table.game.rules().deadline()),
        (1000, None)
    );
}

#[test]
fn flags_win_only_where_the_setting_says_so() {
    let mut table = Table::new(json!({"layout": [".*."]}));
    assert_eq!(table.play(ANN, [flag(1, 0)]).result(), None);
    assert!(!table.details(None).check_again);

    let mut table = Table::new(json!({"layout": [".*."], "win_by_flags": true}));
    assert!(table.play(ANN, [flag(0, 0)]).details(None).check_again);
    assert!(!table.play(ANN, [flag(1, 0)]).details(None).check_again);
    assert_eq!(table.result(), None);
    table.play(ANN, [Action::Mark { x: 0, y: 0, mark: Mark::None }]);
    assert_eq!(table.result(), Some((Outcome::Cleared, vec![ANN])));
}

#[test]
fn a_given_board_opens_its_start_in_every_round() {
    let mut table = Table::new(json!({"layout": ["..*."], "start": [0, 0]}));
    assert_eq!(table.field(), ["01##"]);
    table.play(ANN, [Action::Resign, Action::Again]);
    assert_eq!((table.field(), table.state(None).round), (vec!["01##".to_owned()], 2));
}

#[test]
fn moves_out_of_place_are_refused() {
    let mut table = Table::new(json!({}));
    assert_eq!(table.refusal(ANN, open(9, 0)), ErrorCode::OffBoard);
    assert_eq!(table.refusal(ANN, flag(0, -1)), ErrorCode::OffBoard);
    assert_eq!(table.refusal(ANN, lay(0, 0)), ErrorCode::NotAllowed);
    assert_eq!(table.refusal(ANN, Action::Again), ErrorCode::NotAllowed);
    assert_eq!(table.play(ANN, [Action::Resign]).refusal(ANN, open(0, 0)), ErrorCode::NotAllowed);
}

#[test]
fn a_win_stays_with_the_player_who_earned_it() {
    let mut table = Table::new(json!({"layout": [".*"]}));
    table.play(ANN, [open(0, 0)]);
    table.game.rules_mut().leave(ANN, 0);
    table.game.rules_mut().sit(BOB);
    assert_eq!(table.result(), Some((Outcome::Cleared, vec![ANN])));
    assert_eq!(table.play(BOB, [Action::Again]).state(None).phase, Phase::Playing);
}

#[test]
fn flags_are_not_called_wrong_before_there_are_mines() {
    let mut table = Table::new(json!({"mines": 1, "win_by_flags": true}));
    assert!(!table.play(ANN, [flag(0, 0)]).details(None).check_again);
}

#[test]
fn a_pause_stops_the_clock_and_hides_the_board() {
    let pause = |paused| Action::Pause { paused };
    let mut table = Table::new(json!({"layout": [".*."], "time_limit_ms": 5000}));
    assert_eq!(table.refusal(ANN, pause(true)), ErrorCode::NotAllowed);
    table.play(ANN, [open(0, 0)]).now = 2000;
    table.play(ANN, [pause(true)]).now = 60_000;
    assert_eq!((table.field(), table.game.rules().deadline()), (vec!["###".into()], None));
    assert_eq!(table.play(ANN, [pause(true)]).refusal(ANN, open(2, 0)), ErrorCode::NotAllowed);
    table.play(ANN, [pause(false), pause(false)]);
    assert_eq!((table.field(), table.game.rules().deadline()), (vec!["1##".into()], Some(63_000)));

    let mut together = Table::new(json!({"mode": "coop"}));
    assert_eq!(together.play(ANN, [open(0, 0)]).refusal(ANN, pause(true)), ErrorCode::NotAllowed);
}
