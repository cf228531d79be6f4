//! Hidden ships do not leak. In battleship, two fleets that agree on the cells shot at produce the
//! same messages for everyone but their owner until the round is over.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sapper_protocol::Action;
use serde_json::json;

use super::new_room;
use crate::room::harness::test_room::{ANN, BOB, EVE, TestRoom};
use crate::room::{JoinMode, Request};

/// Shots fall on the rows above this one, where the two fleets are alike.
const UNSHOT_ROW: i64 = 5;

/// Starts a round. Ann's six longer ships are at the top, and her four `singles` below the rows
/// that are shot at.
fn begin(singles: &[(i64, i64); 4], takes_detour: bool) -> TestRoom {
    let mut test = new_room(json!({"kind": "battleship"}));
    test.enter(BOB, JoinMode::Play);
    test.enter(EVE, JoinMode::Watch);
    let longer = [(0, 0, 4), (5, 0, 3), (0, 2, 3), (4, 2, 2), (7, 2, 2), (0, 4, 2)];
    let singles = singles.iter().zip([0, 5, 0, 5]).zip([1, 1, 3, 3]);
    let singles = singles.map(|((&(x, y), left), top)| (left + x, UNSHOT_ROW + top + y * (top / 3), 1));
    let ships = longer.into_iter().chain(singles).map(|(x, y, length)| Action::Ship {
        x,
        y,
        length,
        vertical: false,
    });
    let detour =
        [Action::Fill, Action::Lift { x: 0, y: 0 }, Action::Clear].into_iter().filter(|_| takes_detour);
    // Bob lays first, so that his fleet does not depend on how many random numbers Ann's edits draw.
    let moves = [(BOB, Action::Fill), (BOB, Action::Seal)];
    for (player, action) in
        moves.into_iter().chain(detour.chain(ships).chain([Action::Seal]).map(|it| (ANN, it)))
    {
        if let Some(pos) = action.cell() {
            test.request(player, Request::Cursor(pos)).unwrap();
        }
        test.request(player, Request::Act(action)).unwrap();
    }
    test
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn hidden_ships_change_no_message(
        fleets in prop::array::uniform2(prop::array::uniform4((0..4i64, 0..2i64))),
        shots in prop::collection::vec((0..10i64, 0..UNSHOT_ROW), 1..60),
    ) {
        prop_assume!(fleets[0].map(|(x, _)| x) != fleets[1].map(|(x, _)| x));
        let [one, other] = [0, 1].map(|which| {
            let mut test = begin(&fleets[which], which == 1);
            for (player, &(x, y)) in shots.iter().flat_map(|shot| [(ANN, shot), (BOB, shot)]) {
                // Refusals are part of the transcript.
                let _ = test.request(player, Request::Act(Action::Fire { x, y }));
            }
            test
        });
        prop_assert_ne!(&one.clients[&ANN].heard, &other.clients[&ANN].heard);
        for viewer in [BOB, EVE] {
            prop_assert_eq!(&one.clients[&viewer].heard, &other.clients[&viewer].heard);
        }
        prop_assert!(one.clients[&EVE].view().boards.values().all(|board| !board.cells().contains(&b'S')));
    }
}
