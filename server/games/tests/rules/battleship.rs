//! Fleets, shots, and the bot's aim.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use sapper_games::battleship::self_play;
use sapper_protocol::battleship::{ENEMY, OWN};
use sapper_protocol::{Action, ErrorCode, Outcome, Phase};
use serde_json::json;

use crate::test_game::{ANN, BOB, EVE, TestGame};

/// Each ship's column, row and length. All are horizontal.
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

fn laying() -> TestGame {
    TestGame::new(json!({"kind": "battleship"}))
}

fn playing() -> TestGame {
    let mut game = laying();
    for player in [ANN, BOB] {
        game.play(player, FLEET.map(ship)).play(player, [Action::Seal]);
    }
    game
}

#[test]
fn a_ship_lies_on_the_board_and_touches_no_other() {
    let mut game = laying();
    game.play(ANN, [ship((1, 1, 4))]);
    for illegal in [(5, 2, 1), (0, 0, 1), (2, 1, 2), (8, 5, 3), (0, 5, 4), (0, 5, 0), (0, 5, usize::MAX)] {
        assert_eq!(game.refusal(ANN, ship(illegal)), ErrorCode::BadLayout, "{illegal:?}");
    }
    assert_eq!(game.refusal(ANN, ship((-1, 0, 3))), ErrorCode::OffBoard);
    assert_eq!(game.refusal(ANN, Action::Seal), ErrorCode::BadLayout);
    game.play(ANN, [Action::Lift { x: 3, y: 1 }, Action::Ship { x: 9, y: 0, length: 4, vertical: true }]);
    assert_eq!(
        game.board(Some(ANN), OWN).unwrap()[1..5],
        [".........S", ".........S", ".........S", ".........."]
    );
}

#[test]
fn fill_keeps_what_is_placed_and_a_second_fill_lays_anew() {
    let mut game = laying();
    let first = game.play(ANN, [ship(FLEET[0]), Action::Fill]).board(Some(ANN), OWN).unwrap();
    assert_eq!((&first[0][..5], first.concat().matches('S').count()), ("SSSS.", 20));
    assert_ne!(game.play(ANN, [Action::Fill, Action::Seal]).board(Some(ANN), OWN).unwrap(), first);
    assert_eq!(game.refusal(ANN, Action::Fill), ErrorCode::NotAllowed);
}

#[test]
fn a_hit_keeps_the_turn_and_several_ships_can_be_wounded() {
    let mut game = playing();
    assert_eq!(game.refusal(BOB, fire(0, 0)), ErrorCode::NotAllowed);
    game.play(ANN, [fire(0, 0), fire(4, 2), fire(7, 2), fire(8, 2)]);
    assert_eq!(
        game.board(Some(ANN), ENEMY).unwrap()[..4],
        ["x.........", "......oooo", "....x.oXXo", "......oooo"]
    );
    for known in [fire(0, 0), fire(6, 1), fire(7, 2)] {
        assert_eq!(game.refusal(ANN, known), ErrorCode::NotAllowed);
    }
    assert_eq!(game.play(ANN, [fire(9, 9)]).state(None).turn, Some(BOB));
    assert_eq!(game.board(Some(BOB), OWN).unwrap()[0], "xSSS.SSS..");
}

#[test]
fn sinking_all_wins_shows_the_fleets_and_the_other_opens_the_next_round() {
    let mut game = playing();
    game.play(ANN, FLEET.iter().flat_map(|&(x, y, length)| (x..x + length as i64).map(move |x| fire(x, y))));
    assert_eq!(game.result(), Some((Outcome::Sunk, vec![ANN])));
    assert_eq!(game.board(Some(BOB), ENEMY).unwrap()[0], "SSSS.SSS..");
    for action in [Action::Again, Action::Fill, Action::Seal] {
        game.play(ANN, [action.clone()]).play(BOB, [action]);
    }
    assert_eq!(
        (game.state(None).turn, game.state(None).scores),
        (Some(BOB), Some([(ANN, 1), (BOB, 0)].into()))
    );
}

#[test]
fn a_fleet_leaves_with_its_owner() {
    let mut game = laying();
    game.play(BOB, [Action::Fill, Action::Seal]).game.rules_mut().leave(BOB, 0);
    game.game.rules_mut().sit(EVE);
    assert_eq!(game.play(ANN, [Action::Fill, Action::Seal]).state(None).phase, Phase::Laying);
    assert!(!game.board(Some(EVE), OWN).unwrap().concat().contains('S'));
}

#[test]
fn the_hard_bot_needs_under_sixty_shots() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let shots: Vec<_> = (0..300).map(|_| self_play(rng)).collect();
    assert!(shots.iter().all(|&shots| shots >= 20) && shots.iter().sum::<usize>() < 60 * shots.len());
}
