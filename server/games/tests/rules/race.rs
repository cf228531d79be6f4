//! Races, and crossfire, which is a race over two laid boards.

use sapper_games::Budget;
use sapper_games::minefield::{Layout, judge};
use sapper_protocol::minesweeper::{FIELD, LAYOUT, RIVAL, RIVAL_LAYOUT, commitment, mine_rows};
use sapper_protocol::{Action, Board, ErrorCode, Outcome, Phase, Role};
use serde_json::{Value, json};

use crate::test_game::{ANN, BOB, EVE, TestGame, load, open};

/// Three racers on a row whose first cell is open.
fn race(mut settings: Value) -> TestGame {
    settings.as_object_mut().unwrap().extend(
        [("mode", json!("race")), ("layout", json!([".*.*.*."])), ("start", json!([0, 0]))]
            .map(|(key, value)| (key.into(), value)),
    );
    let mut game = TestGame::new(settings);
    game.game.rules_mut().sit(EVE);
    game.begin(&[ANN, BOB, EVE]);
    game
}

#[test]
fn it_begins_after_a_countdown_on_one_fair_board_with_one_start() {
    let mut game = TestGame::new(json!({"mode": "race"}));
    game.settle().play(ANN, [Action::Ready]);
    assert_eq!((game.state(None).starts_ms, game.refusal(ANN, open(0, 0))), (None, ErrorCode::NotAllowed));
    game.play(BOB, [Action::Ready]);
    assert_eq!((game.state(None).phase, game.state(None).starts_ms), (Phase::Waiting, Some(3000)));
    assert!(!game.game.rules().has_free_seat());
    game.reach_deadline();
    assert_eq!(game.board(Some(ANN), FIELD), game.board(Some(BOB), FIELD));

    game.play(BOB, [Action::Resign]);
    let layout = Board::from_rows(&game.board(None, LAYOUT).unwrap()).unwrap();
    let start = layout.size().cell(game.details(None).start.unwrap()).unwrap();
    assert!(
        judge(&Layout::from_rows(&mine_rows(&layout)).unwrap(), start, &mut Budget::new(Budget::FULL)).fair
    );
}

#[test]
fn a_racer_who_leaves_the_countdown_calls_it_off() {
    let mut game = TestGame::new(json!({"mode": "race"}));
    game.settle().play(ANN, [Action::Ready]).play(BOB, [Action::Ready]);
    game.game.rules_mut().leave(BOB, 0);
    assert_eq!((game.game.rules().deadline(), game.game.rules().has_free_seat()), (None, true));
}

#[test]
fn a_mine_puts_a_racer_out_and_the_first_to_clear_wins() {
    let mut game = race(json!({}));
    game.play(BOB, [open(2, 0), open(3, 0)]);
    assert_eq!(
        (game.board(Some(BOB), FIELD).unwrap(), game.board(Some(BOB), LAYOUT)),
        (vec!["1#2X###".into()], None)
    );
    assert_eq!((game.details(Some(BOB)).out, game.refusal(BOB, open(4, 0))), (true, ErrorCode::NotAllowed));

    game.play(ANN, [open(2, 0), open(4, 0), open(6, 0)]);
    assert_eq!(game.result(), Some((Outcome::Cleared, vec![ANN])));
    let standings = game.details(None).standings.into_iter().map(|it| (it.player, it.outcome, it.cells));
    assert!(standings.eq([
        (ANN, Outcome::Cleared, 4),
        (BOB, Outcome::Exploded, 2),
        (EVE, Outcome::Unfinished, 1)
    ]));
    assert_eq!(game.state(None).scores, Some([(ANN, 1), (BOB, 0), (EVE, 0)].into()));
    assert_eq!(game.board(Some(BOB), FIELD).unwrap(), ["1*2X#*#"]);
    assert!(game.settle().details(Some(BOB)).review.unwrap().best.is_some());
}

#[test]
fn a_frozen_racer_goes_on_after_the_wait() {
    let mut game = race(json!({"freeze_ms": 5000}));
    game.play(BOB, [open(1, 0)]).now += 4999;
    assert_eq!(
        (game.details(Some(BOB)).frozen_until_ms, game.refusal(BOB, open(2, 0))),
        (Some(8000), ErrorCode::NotAllowed)
    );
    game.now += 1;
    game.play(BOB, [open(2, 0), open(4, 0), open(6, 0)]);
    assert_eq!(game.result(), Some((Outcome::Cleared, vec![BOB])));
}

#[test]
fn without_a_clear_the_furthest_wins_unless_they_have_given_up() {
    let mut game = race(json!({}));
    game.play(ANN, [open(2, 0), open(4, 0), open(1, 0), Action::Resign]);
    game.play(BOB, [open(2, 0), open(1, 0)]).play(EVE, [open(1, 0)]);
    assert_eq!(game.result(), Some((Outcome::Exploded, vec![BOB])));
    assert_eq!(game.game.rules().report().unwrap().performances[2].text, "opened 75% and gave up");

    let mut game = race(json!({"time_limit_ms": 1000}));
    assert_eq!(game.reach_deadline().result(), Some((Outcome::Timeout, vec![])));

    let mut game = race(json!({}));
    assert_eq!(game.play(ANN, [Action::Resign]).result(), None);
    game.game.rules_mut().leave(EVE, 0);
    assert_eq!(game.result(), Some((Outcome::Resigned, vec![BOB])));
}

#[test]
fn a_board_that_its_start_clears_is_scored_like_any_other() {
    let mut game = TestGame::new(json!({"mode": "race", "layout": ["...*"], "start": [0, 0]}));
    assert_eq!(game.begin(&[ANN, BOB]).result(), Some((Outcome::Cleared, vec![ANN, BOB])));
    assert_eq!(game.state(None).scores, Some([(ANN, 1), (BOB, 1)].into()));

    let mut game =
        TestGame::new(json!({"mode": "crossfire", "width": 4, "height": 1, "mines": 1, "fair": false}));
    game.play(ANN, [load(&["...*"], Some([0, 0])), Action::Seal]);
    game.play(BOB, [load(&[".*.."], Some([0, 0])), Action::Seal]).begin(&[ANN, BOB]);
    assert_eq!(game.state(None).scores, Some([(ANN, 0), (BOB, 1)].into()));
}

#[test]
fn a_given_board_is_raced_only_once() {
    let mut game = race(json!({}));
    assert!(game.details(None).given);
    game.play(ANN, [Action::Resign]).play(BOB, [Action::Resign]);
    game.play(ANN, [Action::Again]).play(BOB, [Action::Again]).play(EVE, [Action::Again]);
    assert_eq!((game.state(None).round, game.details(None).given), (2, false));
    assert_eq!(game.begin(&[ANN, BOB, EVE]).state(None).clock.map(|clock| clock.started_ms), Some(6000));
}

#[test]
fn in_crossfire_each_sweeps_the_others_board_and_watches_their_own() {
    let mut game =
        TestGame::new(json!({"mode": "crossfire", "width": 4, "height": 1, "mines": 1, "fair": false}));
    game.play(ANN, [load(&[".*.."], Some([0, 0])), Action::Seal]);
    assert_eq!((game.state(Some(ANN)).role, game.state(Some(BOB)).role), (Role::Sweeper, Role::Layer));
    game.play(BOB, [load(&["..*."], None), Action::Seal]).begin(&[ANN, BOB]).play(ANN, [open(1, 0)]);

    let row = |viewer, name| game.board(viewer, name).map(|rows| rows.concat());
    let view =
        |viewer| [FIELD, LAYOUT, RIVAL, RIVAL_LAYOUT].map(|name| row(viewer, name).unwrap_or_default());
    assert_eq!(view(Some(ANN)), ["#1##", "", "1###", "1*10"]);
    assert_eq!(view(Some(BOB)), ["1###", "", "#1##", "01*1"]);
    assert_eq!(view(None), ["#1##", "", "1###", ""]);

    game.play(BOB, [open(3, 0)]);
    assert_eq!(game.result(), Some((Outcome::Cleared, vec![BOB])));
    for viewer in [Some(ANN), Some(BOB), None] {
        let details = game.details(viewer);
        let layout = Board::from_rows(&game.board(viewer, LAYOUT).unwrap()).unwrap();
        let salt = game.state(viewer).result.unwrap().salt.unwrap();
        assert_eq!(details.commitment, Some(commitment(&salt, &layout, details.start)));
    }
}

#[test]
fn a_crossfire_player_who_leaves_takes_only_their_own_board_along() {
    let mut game = TestGame::new(json!({"mode": "crossfire"}));
    game.play(ANN, [Action::Fill, Action::Seal]).play(BOB, [Action::Fill, Action::Seal, Action::Ready]);
    let kept = game.board(Some(BOB), RIVAL_LAYOUT);
    game.game.rules_mut().leave(ANN, 0);
    game.game.rules_mut().sit(ANN);
    assert_eq!((game.state(Some(ANN)).phase, game.details(Some(ANN)).mines_left), (Phase::Laying, 10));
    assert_eq!((game.board(Some(BOB), RIVAL_LAYOUT), game.details(Some(BOB)).commitment), (kept, None));
}
