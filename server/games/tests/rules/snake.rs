//! Steering, eating and crashing.

use sapper_protocol::snake::Direction::{self, Down, Left, Right, Up};
use sapper_protocol::snake::State;
use sapper_protocol::{Action, Details, Outcome, Phase, PlayerId, Strength};
use serde_json::json;

use crate::test_game::{ANN, BOB, TestGame};

fn begun(width: usize, height: usize, players: &[PlayerId]) -> TestGame {
    let mut game = TestGame::new(json!({"kind": "snake", "width": width, "height": height}));
    if !players.contains(&BOB) {
        game.game.rules_mut().leave(BOB, 0);
    }
    game.begin(players);
    game
}

fn steer(game: &mut TestGame, player: PlayerId, turns: &[Direction], ticks: usize) {
    game.play(player, turns.iter().map(|&to| Action::Steer { to }));
    (0..ticks).for_each(|_| _ = game.reach_deadline());
}

fn find(game: &TestGame, shown: char) -> (usize, usize) {
    game.field().iter().enumerate().find_map(|(y, row)| Some((row.find(shown)?, y))).unwrap()
}

fn details(game: &TestGame) -> State {
    let Details::Snake(details) = game.state(Some(ANN)).details else { panic!() };
    details
}

#[test]
fn two_quick_keys_make_a_u_turn_and_none_reverses() {
    let mut game = begun(20, 11, &[ANN]);
    steer(&mut game, ANN, &[Left], 1);
    assert_eq!(find(&game, 'A'), (3, 5));
    steer(&mut game, ANN, &[Up, Down, Left, Right], 1);
    assert_eq!(find(&game, 'A'), (3, 4));
    steer(&mut game, ANN, &[], 3);
    assert_eq!((find(&game, 'A'), game.result()), ((0, 4), None));
    steer(&mut game, ANN, &[], 1);
    assert_eq!((find(&game, 'X'), game.result()), ((0, 4), Some((Outcome::Crashed, vec![]))));
}

#[test]
fn heads_that_meet_in_a_cell_or_pass_each_other_both_crash() {
    for (width, ticks) in [(51, 23), (50, 22)] {
        let mut game = begun(width, 50, &[ANN, BOB]);
        // They begin on rows 16 and 33, and turn towards each other on row 24.
        steer(&mut game, ANN, &[Down], 0);
        steer(&mut game, BOB, &[Up], 8);
        steer(&mut game, ANN, &[Right], 1);
        steer(&mut game, BOB, &[Left], ticks);
        assert_eq!(
            (details(&game).crashed, game.result()),
            (vec![ANN, BOB], Some((Outcome::Crashed, vec![])))
        );
    }
}

#[test]
fn the_snake_that_is_run_into_wins() {
    let mut game = begun(5, 5, &[ANN, BOB]);
    steer(&mut game, ANN, &[Down], 2);
    assert_eq!(game.result(), Some((Outcome::Crashed, vec![BOB])));
}

#[test]
fn a_winner_who_leaves_has_not_crashed() {
    let mut game = begun(5, 5, &[ANN, BOB]);
    steer(&mut game, ANN, &[Down], 2);
    game.game.rules_mut().leave(BOB, game.now);
    assert_eq!(details(&game).crashed, [ANN]);
}

#[test]
fn eating_grows_and_quickens_until_the_full_board_wins() {
    let mut game = begun(6, 6, &[ANN]);
    let slowest = details(&game).tick_ms;
    // Up the first column, and to and fro down the others: a round trip through every cell.
    let way = |(x, y)| match (x, y) {
        (0, 0) => Right,
        (0, _) => Up,
        (1, 5) => Left,
        (5, _) if y % 2 == 0 => Down,
        (1, _) if y % 2 == 1 => Down,
        _ if y % 2 == 0 => Right,
        _ => Left,
    };
    steer(&mut game, ANN, &[Down], 1);
    while game.result().is_none() {
        let cells = game.field().concat();
        let eaten = game.state(None).scores.unwrap()[&ANN];
        assert_eq!((cells.matches(['a', 'A']).count(), cells.matches('*').count()), (3 + eaten as usize, 1));
        let to = way(find(&game, 'A'));
        steer(&mut game, ANN, &[to], 1);
    }
    assert_eq!(game.result(), Some((Outcome::Cleared, vec![ANN])));
    assert!(details(&game).tick_ms < slowest);
}

#[test]
fn a_long_snake_bites_itself_but_may_follow_its_tail() {
    for (meals, result) in [(1, None), (2, Some((Outcome::Crashed, vec![])))] {
        let mut game = begun(30, 30, &[ANN]);
        while game.state(None).scores.unwrap()[&ANN] < meals {
            let action = game.bot_move(ANN, Strength::Hard);
            game.play(ANN, action).reach_deadline();
        }
        let circle = [Right, Down, Left, Up].into_iter().cycle();
        let heading = details(&game).heading.unwrap();
        steer(
            &mut game,
            ANN,
            &circle.skip_while(|&way| way != heading).skip(1).take(3).collect::<Vec<_>>(),
            3,
        );
        assert_eq!(game.result(), result);
    }
}

#[test]
fn a_round_that_is_cut_off_waits_and_goes_on_where_it_was() {
    let mut game = begun(20, 11, &[ANN, BOB]);
    steer(&mut game, ANN, &[], 2);
    let field = game.field();
    let elapsed = game.state(None).clock.unwrap().elapsed_ms(game.now);
    assert!(game.game.rules_mut().interrupt(game.now));
    game.now += 60_000;
    assert_eq!(game.play(ANN, [Action::Ready]).game.rules().deadline(), None);
    game.begin(&[BOB]);
    assert_eq!((game.state(None).phase, game.field()), (Phase::Playing, field));
    assert_eq!(game.state(None).clock.unwrap().elapsed_ms(game.now), elapsed);
}

#[test]
fn the_tail_of_a_snake_that_crashes_makes_no_room() {
    let mut game = begun(6, 5, &[ANN, BOB]);
    steer(&mut game, BOB, &[], 1);
    steer(&mut game, BOB, &[Up, Right, Up], 3);
    assert_eq!(details(&game).crashed, [ANN, BOB]);
}

#[test]
fn during_the_countdown_the_last_key_counts() {
    let mut game = TestGame::new(json!({"kind": "snake"}));
    game.settle().play(ANN, [Action::Ready]).play(BOB, [Action::Ready]);
    steer(&mut game, ANN, &[Up, Left, Up, Down], 0);
    assert_eq!(details(&game).turns, [Down]);
}
