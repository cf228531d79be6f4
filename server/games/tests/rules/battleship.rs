//! Fleets, shots, and the bot's aim.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use sapper_games::battleship::self_play;
use sapper_protocol::battleship::{ENEMY, OWN};
use sapper_protocol::{Action, ErrorCode, Outcome, Phase};
use serde_json::json;

use crate::table::{ANN, BOB, EVE, Table};

/// As column, row and length, all lying to the right.
const FLEET: [(i64, i64, usize); 10] = [
    (0, 0, 4),
    (5, 0, 3),
    (0, 2, 3),
    (4, 2, 2),
    (7, 2, 2),
    (0, 4, 2),
    (3, 4, 1),
    (5, 4, 1),
    (7, 4, 1),
    (9, 4, 1),
];

fn ship((x, y, length): (i64, i64, usize)) -> Action {
    Action::Ship { x, y, length, vertical: false }
}

fn fire(x: i64, y: i64) -> Action {
    Action::Fire { x, y }
}

fn laying() -> Table {
    Table::new(json!({"kind": "battleship"}))
}

fn playing() -> Table {
    let mut table = laying();
    for player in [ANN, BOB] {
        table.play(player, FLEET.map(ship)).play(player, [Action::Seal]);
    }
    table
}

#[test]
fn a_ship_lies_on_the_board_and_touches_no_other() {
    let mut table = laying();
    table.play(ANN, [ship((1, 1, 4))]);
    for illegal in [(5, 2, 1), (0, 0, 1), (2, 1, 2), (8, 5, 3), (0, 5, 4), (0, 5, 0), (0, 5, usize::MAX)] {
        assert_eq!(table.refusal(ANN, ship(illegal)), ErrorCode::BadLayout, "{illegal:?}");
    }
    assert_eq!(table.refusal(ANN, ship((-1, 0, 3))), ErrorCode::OffBoard);
    assert_eq!(table.refusal(ANN, Action::Seal), ErrorCode::BadLayout);
    table.play(ANN, [Action::Lift { x: 3, y: 1 }, Action::Ship { x: 9, y: 0, length: 4, vertical: true }]);
    assert_eq!(
        table.board(Some(ANN), OWN).unwrap()[1..5],
        [".........S", ".........S", ".........S", ".........."]
    );
}

#[test]
fn fill_keeps_what_is_placed_and_a_second_fill_lays_anew() {
    let mut table = laying();
    let first = table.play(ANN, [ship(FLEET[0]), Action::Fill]).board(Some(ANN), OWN).unwrap();
    assert_eq!((&first[0][..5], first.concat().matches('S').count()), ("SSSS.", 20));
    assert_ne!(table.play(ANN, [Action::Fill, Action::Seal]).board(Some(ANN), OWN).unwrap(), first);
    assert_eq!(table.refusal(ANN, Action::Fill), ErrorCode::NotAllowed);
}

#[test]
fn a_hit_keeps_the_turn_and_several_ships_can_be_wounded() {
    let mut table = playing();
    assert_eq!(table.refusal(BOB, fire(0, 0)), ErrorCode::NotAllowed);
    table.play(ANN, [fire(0, 0), fire(4, 2), fire(7, 2), fire(8, 2)]);
    assert_eq!(
        table.board(Some(ANN), ENEMY).unwrap()[..4],
        ["x.........", "......oooo", "....x.oXXo", "......oooo"]
    );
    for known in [fire(0, 0), fire(6, 1), fire(7, 2)] {
        assert_eq!(table.refusal(ANN, known), ErrorCode::NotAllowed);
    }
    assert_eq!(table.play(ANN, [fire(9, 9)]).state(None).turn, Some(BOB));
    assert_eq!(table.board(Some(BOB), OWN).unwrap()[0], "xSSS.SSS..");
}

#[test]
fn sinking_all_wins_shows_the_fleets_and_the_other_opens_the_next_round() {
    let mut table = playing();
    table.play(ANN, FLEET.iter().flat_map(|&(x, y, length)| (x..x + length as i64).map(move |x| fire(x, y))));
    assert_eq!(table.result(), Some((Outcome::Sunk, vec![ANN])));
    assert_eq!(table.board(Some(BOB), ENEMY).unwrap()[0], "SSSS.SSS..");
    for action in [Action::Again, Action::Fill, Action::Seal] {
        table.play(ANN, [action.clone()]).play(BOB, [action]);
    }
    assert_eq!(
        (table.state(None).turn, table.state(None).scores),
        (Some(BOB), Some([(ANN, 1), (BOB, 0)].into()))
    );
}

#[test]
fn a_fleet_leaves_with_its_owner() {
    let mut table = laying();
    table.play(BOB, [Action::Fill, Action::Seal]).game.rules_mut().leave(BOB, 0);
    table.game.rules_mut().sit(EVE);
    assert_eq!(table.play(ANN, [Action::Fill, Action::Seal]).state(None).phase, Phase::Laying);
    assert!(!table.board(Some(EVE), OWN).unwrap().concat().contains('S'));
}

#[test]
fn the_hard_bot_needs_under_sixty_shots() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let shots: Vec<_> = (0..300).map(|_| self_play(rng)).collect();
    assert!(shots.iter().all(|&shots| shots >= 20) && shots.iter().sum::<usize>() < 60 * shots.len());
}
