//! One board for many, and lives.

use sapper_protocol::{Action, ErrorCode, Outcome, Phase, Strength};
use serde_json::json;

use crate::table::{ANN, BOB, EVE, Table, flag, open};

#[test]
fn everyone_sweeps_one_board_and_a_latecomer_shares_the_win() {
    let mut table = Table::new(json!({"mode": "coop", "layout": ["..*.*."]}));
    table.play(ANN, [open(0, 0), flag(2, 0)]).play(BOB, [flag(2, 0), open(0, 0), open(3, 0)]);
    assert_eq!(table.field(), ["01F2##"]);
    table.game.rules_mut().sit(EVE);
    assert_eq!(table.details(None).progress, Some([(ANN, 2), (BOB, 1), (EVE, 0)].into()));
    table.game.rules_mut().leave(BOB, 0);
    assert_eq!((table.state(None).phase, table.details(None).progress.unwrap()[&BOB]), (Phase::Playing, 1));
    table.play(EVE, [open(5, 0)]);
    assert_eq!(table.result(), Some((Outcome::Cleared, vec![ANN, EVE])));

    assert_eq!(table.play(ANN, [Action::Again]).state(None).round, 1);
    assert_eq!(table.play(EVE, [Action::Again]).state(None).round, 2);
}

#[test]
fn sixteen_can_sit() {
    let mut table = Table::new(json!({"mode": "coop"}));
    let newcomers = (3..).map(sapper_protocol::PlayerId::from_number);
    let rules = table.game.rules_mut();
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
    let mut table =
        Table::new(json!({"mode": "coop", "layout": ["*..", "...", "..*"], "lives": 2, "hints": true}));
    table.play(ANN, [open(0, 0), open(1, 0), open(0, 0)]);
    let details = table.details(None);
    assert_eq!((details.lives_left, details.mines_left, table.result()), (Some(1), 1, None));
    assert_eq!(table.play(BOB, [Action::Hint]).details(None).hint.unwrap().risk_permille, 0);
    assert_eq!(table.play(BOB, [Action::Chord { x: 1, y: 0 }]).field(), ["X10", "121", "###"]);

    table.play(BOB, [open(2, 2)]);
    assert_eq!(table.result(), Some((Outcome::Exploded, vec![])));
    assert_eq!((table.details(None).lives_left, table.details(None).swept_by), (Some(0), Some(BOB)));
    assert_eq!(table.refusal(ANN, open(0, 2)), ErrorCode::NotAllowed);
}

#[test]
fn a_bot_does_not_keep_opening_a_cell_that_someone_has_flagged() {
    let mut table = Table::new(json!({"mode": "coop", "layout": ["*...", "....", "...*"], "cascade": false}));
    table.play(ANN, [open(3, 0), flag(2, 0), flag(2, 1), flag(3, 1)]);
    assert!(!matches!(table.bot_move(BOB, Strength::Hard), Some(Action::Open { .. })));
}
