use sapper_protocol::minesweeper::LAYOUT;
use sapper_protocol::{Action, Clock, ErrorCode, Mark, Outcome, Phase};
use serde_json::json;

use crate::test_game::{ANN, BOB, TestGame, flag, lay, open};

#[test]
fn mines_are_dealt_at_the_first_open_and_marks_survive_it() {
    let mut game = TestGame::new(json!({"width": 8, "height": 8, "mines": 55}));
    game.play(ANN, [flag(0, 0), open(0, 0), Action::Chord { x: 1, y: 1 }]);
    assert_eq!(game.state(None).clock, None);
    game.play(ANN, [open(4, 4)]);
    assert_eq!(game.result(), Some((Outcome::Cleared, vec![ANN])));
    assert_eq!(game.field()[4], "FFF303FF");
    assert_eq!(game.details(None).mines_left, 0);
}

#[test]
fn a_safe_first_click_holds_on_a_board_with_one_safe_cell() {
    let mut game = TestGame::new(json!({"width": 2, "height": 2, "mines": 3, "first_click": "safe"}));
    assert_eq!(game.play(ANN, [open(1, 0)]).field(), ["F3", "FF"]);
}

#[test]
fn a_loss_shows_the_fatal_mine_the_others_and_wrong_flags() {
    let mut game = TestGame::new(json!({"layout": ["*.*.", "*..*"]}));
    let question = Action::Mark { x: 3, y: 1, mark: Mark::Question };
    game.play(ANN, [flag(0, 0), flag(1, 0), question]);
    assert_eq!((game.details(None).mines_left, game.board(Some(ANN), LAYOUT)), (2, None));
    game.play(ANN, [open(2, 0)]);
    assert_eq!(game.field(), ["F!X#", "*##*"]);
    assert_eq!(game.board(None, LAYOUT).unwrap(), ["*3*2", "*32*"]);
    assert_eq!(game.result(), Some((Outcome::Exploded, vec![])));
}

#[test]
fn the_clock_runs_from_the_first_open_to_the_result() {
    let mut game = TestGame::new(json!({"layout": [".*."]}));
    game.now = 500;
    game.play(ANN, [open(0, 0)]).now = 1700;
    game.play(ANN, [open(2, 0)]);
    assert_eq!(game.state(None).clock, Some(Clock { started_ms: 500, stopped_ms: Some(1700) }));
}

#[test]
fn the_time_limit_ends_the_round_at_the_limit() {
    let mut game = TestGame::new(json!({"layout": [".*."], "time_limit_ms": 1000}));
    assert_eq!(game.game.rules().deadline(), None);
    game.now = 50;
    assert_eq!(game.play(ANN, [open(0, 0)]).game.rules().deadline(), Some(1050));
    game.game.rules_mut().reach_deadline(game.now);
    assert_eq!(game.result(), Some((Outcome::Timeout, vec![])));
    assert_eq!(
        (game.state(None).clock.unwrap().elapsed_ms(9999), game.game.rules().deadline()),
        (1000, None)
    );
}

#[test]
fn flags_win_only_where_the_setting_says_so() {
    let mut game = TestGame::new(json!({"layout": [".*."]}));
    assert_eq!(game.play(ANN, [flag(1, 0)]).result(), None);
    assert!(!game.details(None).check_again);

    let mut game = TestGame::new(json!({"layout": [".*."], "win_by_flags": true}));
    assert!(game.play(ANN, [flag(0, 0)]).details(None).check_again);
    assert!(!game.play(ANN, [flag(1, 0)]).details(None).check_again);
    assert_eq!(game.result(), None);
    game.play(ANN, [Action::Mark { x: 0, y: 0, mark: Mark::None }]);
    assert_eq!(game.result(), Some((Outcome::Cleared, vec![ANN])));
}

#[test]
fn a_given_board_opens_its_start_in_every_round() {
    let mut game = TestGame::new(json!({"layout": ["..*."], "start": [0, 0]}));
    assert_eq!(game.field(), ["01##"]);
    game.play(ANN, [Action::Resign, Action::Again]);
    assert_eq!((game.field(), game.state(None).round), (vec!["01##".to_owned()], 2));
}

#[test]
fn moves_out_of_place_are_refused() {
    let mut game = TestGame::new(json!({}));
    assert_eq!(game.refusal(ANN, open(9, 0)), ErrorCode::OffBoard);
    assert_eq!(game.refusal(ANN, flag(0, -1)), ErrorCode::OffBoard);
    assert_eq!(game.refusal(ANN, lay(0, 0)), ErrorCode::NotAllowed);
    assert_eq!(game.refusal(ANN, Action::Again), ErrorCode::NotAllowed);
    assert_eq!(game.play(ANN, [Action::Resign]).refusal(ANN, open(0, 0)), ErrorCode::NotAllowed);
}

#[test]
fn a_win_stays_with_the_player_who_earned_it() {
    let mut game = TestGame::new(json!({"layout": [".*"]}));
    game.play(ANN, [open(0, 0)]);
    game.game.rules_mut().leave(ANN, 0);
    game.game.rules_mut().sit(BOB);
    assert_eq!(game.result(), Some((Outcome::Cleared, vec![ANN])));
    assert_eq!(game.play(BOB, [Action::Again]).state(None).phase, Phase::Playing);
}

#[test]
fn flags_are_not_called_wrong_before_there_are_mines() {
    let mut game = TestGame::new(json!({"mines": 1, "win_by_flags": true}));
    assert!(!game.play(ANN, [flag(0, 0)]).details(None).check_again);
}

#[test]
fn a_pause_stops_the_clock_and_hides_the_board() {
    let pause = |paused| Action::Pause { paused };
    let mut game = TestGame::new(json!({"layout": [".*."], "time_limit_ms": 5000}));
    assert_eq!(game.refusal(ANN, pause(true)), ErrorCode::NotAllowed);
    game.play(ANN, [open(0, 0)]).now = 2000;
    game.play(ANN, [pause(true)]).now = 60_000;
    assert_eq!((game.field(), game.game.rules().deadline()), (vec!["###".into()], None));
    assert_eq!(game.play(ANN, [pause(true)]).refusal(ANN, open(2, 0)), ErrorCode::NotAllowed);
    game.play(ANN, [pause(false), pause(false)]);
    assert_eq!((game.field(), game.game.rules().deadline()), (vec!["1##".into()], Some(63_000)));

    let mut together = TestGame::new(json!({"mode": "coop"}));
    assert_eq!(together.play(ANN, [open(0, 0)]).refusal(ANN, pause(true)), ErrorCode::NotAllowed);
}
