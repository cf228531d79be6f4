//! Steering, eating and crashing.

use sapper_protocol::snake::Direction::{self, Down, Left, Right, Up};
use sapper_protocol::snake::State;
use sapper_protocol::{Action, Details, Outcome, Phase, PlayerId, Strength};
use serde_json::json;

use crate::table::{ANN, BOB, Table};

fn begun(width: usize, height: usize, players: &[PlayerId]) -> Table {
    let mut table = Table::new(json!({"kind": "snake", "width": width, "height": height}));
    if !players.contains(&BOB) {
        table.game.rules_mut().leave(BOB, 0);
    }
    table.begin(players);
    table
}

fn steer(table: &mut Table, player: PlayerId, turns: &[Direction], ticks: usize) {
    table.play(player, turns.iter().map(|&to| Action::Steer { to }));
    (0..ticks).for_each(|_| _ = table.reach_deadline());
}

fn find(table: &Table, shown: char) -> (usize, usize) {
    table.field().iter().enumerate().find_map(|(y, row)| Some((row.find(shown)?, y))).unwrap()
}

fn details(table: &Table) -> State {
    let Details::Snake(details) = table.state(Some(ANN)).details else { panic!() };
    details
}

#[test]
fn two_quick_keys_make_a_u_turn_and_none_reverses() {
    let mut table = begun(20, 11, &[ANN]);
    steer(&mut table, ANN, &[Left], 1);
    assert_eq!(find(&table, 'A'), (3, 5));
    steer(&mut table, ANN, &[Up, Down, Left, Right], 1);
    assert_eq!(find(&table, 'A'), (3, 4));
    steer(&mut table, ANN, &[], 3);
    assert_eq!((find(&table, 'A'), table.result()), ((0, 4), None));
    steer(&mut table, ANN, &[], 1);
    assert_eq!((find(&table, 'X'), table.result()), ((0, 4), Some((Outcome::Crashed, vec![]))));
}

#[test]
fn heads_that_meet_in_a_cell_or_pass_each_other_both_crash() {
    for (width, ticks) in [(51, 23), (50, 22)] {
        let mut table = begun(width, 50, &[ANN, BOB]);
        // They begin on rows 16 and 33, and turn towards each other on row 24.
        steer(&mut table, ANN, &[Down], 0);
        steer(&mut table, BOB, &[Up], 8);
        steer(&mut table, ANN, &[Right], 1);
        steer(&mut table, BOB, &[Left], ticks);
        assert_eq!(
            (details(&table).crashed, table.result()),
            (vec![ANN, BOB], Some((Outcome::Crashed, vec![])))
        );
    }
}

#[test]
fn the_snake_that_is_run_into_wins() {
    let mut table = begun(5, 5, &[ANN, BOB]);
    steer(&mut table, ANN, &[Down], 2);
    assert_eq!(table.result(), Some((Outcome::Crashed, vec![BOB])));
}

#[test]
fn a_winner_who_leaves_has_not_crashed() {
    let mut table = begun(5, 5, &[ANN, BOB]);
    steer(&mut table, ANN, &[Down], 2);
    table.game.rules_mut().leave(BOB, table.now);
    assert_eq!(details(&table).crashed, [ANN]);
}

#[test]
fn eating_grows_and_quickens_until_the_full_board_wins() {
    let mut table = begun(6, 6, &[ANN]);
    let slowest = details(&table).tick_ms;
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
    steer(&mut table, ANN, &[Down], 1);
    while table.result().is_none() {
        let (cells, eaten) = (table.field().concat(), table.state(None).scores.unwrap()[&ANN]);
        assert_eq!((cells.matches(['a', 'A']).count(), cells.matches('*').count()), (3 + eaten as usize, 1));
        let to = way(find(&table, 'A'));
        steer(&mut table, ANN, &[to], 1);
    }
    assert_eq!(table.result(), Some((Outcome::Cleared, vec![ANN])));
    assert!(details(&table).tick_ms < slowest);
}

#[test]
fn a_long_snake_bites_itself_but_may_follow_its_tail() {
    for (meals, result) in [(1, None), (2, Some((Outcome::Crashed, vec![])))] {
        let mut table = begun(30, 30, &[ANN]);
        while table.state(None).scores.unwrap()[&ANN] < meals {
            let action = table.bot_move(ANN, Strength::Hard);
            table.play(ANN, action).reach_deadline();
        }
        let circle = [Right, Down, Left, Up].into_iter().cycle();
        let heading = details(&table).heading.unwrap();
        steer(
            &mut table,
            ANN,
            &circle.skip_while(|&way| way != heading).skip(1).take(3).collect::<Vec<_>>(),
            3,
        );
        assert_eq!(table.result(), result);
    }
}

#[test]
fn a_round_that_is_cut_off_waits_and_goes_on_where_it_was() {
    let mut table = begun(20, 11, &[ANN, BOB]);
    steer(&mut table, ANN, &[], 2);
    let (field, elapsed) = (table.field(), table.state(None).clock.unwrap().elapsed_ms(table.now));
    assert!(table.game.rules_mut().interrupt(table.now));
    table.now += 60_000;
    assert_eq!(table.play(ANN, [Action::Ready]).game.rules().deadline(), None);
    table.begin(&[BOB]);
    assert_eq!((table.state(None).phase, table.field()), (Phase::Playing, field));
    assert_eq!(table.state(None).clock.unwrap().elapsed_ms(table.now), elapsed);
}

#[test]
fn the_tail_of_a_snake_that_crashes_makes_no_room() {
    let mut table = begun(6, 5, &[ANN, BOB]);
    steer(&mut table, BOB, &[], 1);
    steer(&mut table, BOB, &[Up, Right, Up], 3);
    assert_eq!(details(&table).crashed, [ANN, BOB]);
}

#[test]
fn during_the_countdown_the_last_key_counts() {
    let mut table = Table::new(json!({"kind": "snake"}));
    table.settle().play(ANN, [Action::Ready]).play(BOB, [Action::Ready]);
    steer(&mut table, ANN, &[Up, Left, Up, Down], 0);
    assert_eq!(details(&table).turns, [Down]);
}
