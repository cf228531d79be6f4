//! Co-op play on a shared board, and lives.

use sapper_protocol::{Action, ErrorCode, Outcome, Phase, Strength};
use serde_json::json;

use crate::test_game::{ANN, BOB, EVE, TestGame, flag, open};

#[test]
fn everyone_sweeps_one_board_and_a_latecomer_shares_the_win() {
    let mut game = TestGame::new(json!({"mode": "coop", "layout": ["..*.*."]}));
    game.play(ANN, [open(0, 0), flag(2, 0)]).play(BOB, [flag(2, 0), open(0, 0), open(3, 0)]);
    assert_eq!(game.field(), ["01F2##"]);
    game.game.rules_mut().sit(EVE);
    assert_eq!(game.details(None).progress, Some([(ANN, 2), (BOB, 1), (EVE, 0)].into()));
    game.game.rules_mut().leave(BOB, 0);
    assert_eq!((game.state(None).phase, game.details(None).progress.unwrap()[&BOB]), (Phase::Playing, 1));
    game.play(EVE, [open(5, 0)]);
    assert_eq!(game.result(), Some((Outcome::Cleared, vec![ANN, EVE])));

    assert_eq!(game.play(ANN, [Action::Again]).state(None).round, 1);
    assert_eq!(game.play(EVE, [Action::Again]).state(None).round, 2);
}

#[test]
fn sixteen_can_sit() {
    let mut game = TestGame::new(json!({"mode": "coop"}));
    let newcomers = (3..).map(sapper_protocol::PlayerId::from_number);
    let rules = game.game.rules_mut();
    assert_eq!(
        newcomers.take_while(|&player| rules.has_free_seat().then(|| rules.sit(player)).is_some()).count(),
        14
    );
    rules.leave(BOB, 0);
    rules.sit(BOB);
    assert_eq!(rules.seat(BOB).number, 1);
}

#[test]
fn a_mine_costs_a_shared_life_and_then_counts_as_a_flag() {
    let mut game =
        TestGame::new(json!({"mode": "coop", "layout": ["*..", "...", "..*"], "lives": 2, "hints": true}));
    game.play(ANN, [open(0, 0), open(1, 0), open(0, 0)]);
    let details = game.details(None);
    assert_eq!((details.lives_left, details.mines_left, game.result()), (Some(1), 1, None));
    assert_eq!(game.play(BOB, [Action::Hint]).details(None).hint.unwrap().risk_permille, 0);
    assert_eq!(game.play(BOB, [Action::Chord { x: 1, y: 0 }]).field(), ["X10", "121", "###"]);

    game.play(BOB, [open(2, 2)]);
    assert_eq!(game.result(), Some((Outcome::Exploded, vec![])));
    assert_eq!((game.details(None).lives_left, game.details(None).swept_by), (Some(0), Some(BOB)));
    assert_eq!(game.refusal(ANN, open(0, 2)), ErrorCode::NotAllowed);
}

#[test]
fn a_bot_does_not_keep_opening_a_cell_that_someone_has_flagged() {
    let mut game =
        TestGame::new(json!({"mode": "coop", "layout": ["*...", "....", "...*"], "cascade": false}));
    game.play(ANN, [open(3, 0), flag(2, 0), flag(2, 1), flag(3, 1)]);
    assert!(!matches!(game.bot_move(BOB, Strength::Hard), Some(Action::Open { .. })));
}
