//! Turns, scores and bombs.

use sapper_protocol::{Action, ErrorCode, Outcome};
use serde_json::json;

use crate::test_game::{ANN, BOB, TestGame, flag, open};

fn flags(rows: &[&str]) -> TestGame {
    let mut game = TestGame::new(json!({"mode": "flags", "layout": rows}));
    game.begin(&[ANN, BOB]);
    game
}

#[test]
fn a_mine_keeps_the_turn_and_a_majority_wins() {
    let mut game = flags(&["*.*.*.*.*"]);
    assert_eq!([game.refusal(BOB, open(0, 0)), game.refusal(ANN, flag(0, 0))], [ErrorCode::NotAllowed; 2]);
    assert_eq!(game.refusal(ANN, open(9, 0)), ErrorCode::OffBoard);
    game.play(ANN, [open(0, 0), open(0, 0), open(1, 0)]).play(BOB, [open(1, 0), open(2, 0), open(4, 0)]);
    assert_eq!((game.state(None).turn, game.details(None).mines_left), (Some(BOB), 2));
    game.play(BOB, [open(6, 0)]);
    assert_eq!(
        (game.field(), game.result()),
        (vec!["A2B#B#B#*".into()], Some((Outcome::Majority, vec![BOB])))
    );
    assert_eq!((game.state(None).turn, game.state(None).scores), (None, Some([(ANN, 1), (BOB, 3)].into())));

    game.play(ANN, [Action::Again]).play(BOB, [Action::Again]).begin(&[ANN, BOB]);
    assert_eq!((game.state(None).turn, game.details(None).given), (Some(BOB), false));
}

#[test]
fn it_goes_on_when_only_mines_are_left_and_can_be_drawn() {
    let mut game = flags(&["*.*"]);
    assert_eq!(game.play(ANN, [open(0, 0), open(1, 0)]).result(), None);
    assert_eq!(game.play(BOB, [open(2, 0)]).result(), Some((Outcome::Draw, vec![])));
}

#[test]
fn the_one_bomb_is_for_whoever_is_behind() {
    let mut game = flags(&["****.*..****"; 4]);
    let bomb = |x, y| Action::Bomb { x, y };
    assert_eq!(game.refusal(ANN, bomb(5, 0)), ErrorCode::NotAllowed);
    game.play(ANN, (0..4).flat_map(|x| [open(x, 0), open(x, 1), open(x, 3)])).play(ANN, [open(4, 3)]);
    assert_eq!(game.refusal(BOB, bomb(i64::MAX, 0)), ErrorCode::OffBoard);
    game.play(BOB, [bomb(5, 0)]);
    assert_eq!(game.field(), ["AAAA4B22####", "AAAA6B33####", "###B6B33####", "AAAA4#######"]);
    assert_eq!((game.details(None).bombs, game.state(None).turn), (vec![ANN], Some(BOB)));
    assert_eq!(game.refusal(BOB, bomb(9, 0)), ErrorCode::NotAllowed);
}
