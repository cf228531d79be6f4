//! In every game and phase, the other player can play on after one leaves or disconnects.

use sapper_protocol::{Action, ClientMessage, GameSettings, Phase, PlayerId, Pos, Size};
use serde_json::json;

use super::{configure, new_room, puzzle_room};
use crate::room::harness::test_room::{ANN, BOB, EVE, TestRoom};
use crate::room::{JoinMode, Request};

pub(super) const PHASES: [Phase; 4] = [Phase::Laying, Phase::Waiting, Phase::Playing, Phase::Over];

fn stage(test: &TestRoom) -> (u32, Phase) {
    (test.room.data().rules().round(), test.room.data().rules().phase())
}

/// Tries the actions that advance the current phase, ignoring refusals of those that are not this player's.
fn play_on(test: &mut TestRoom, player: PlayerId) {
    let board = test.clients[&player].view().boards.values().next().unwrap();
    let untried = board.cells().iter().position(|shown| b"#.".contains(shown)).map(|at| board.size().pos(at));
    let moves = |Pos { x, y }| vec![Action::Open { x, y }, Action::Place { x, y }, Action::Fire { x, y }];
    let actions = match stage(test).1 {
        Phase::Laying => vec![Action::Fill, Action::Seal],
        Phase::Waiting => vec![Action::Ready],
        Phase::Playing => untried.map(moves).unwrap_or_default(),
        _ => vec![Action::Again],
    };
    for action in actions {
        let _ = test.request(player, Request::Act(action));
    }
}

/// Plays a new room of the game `name` up to `phase`. `None` if the game has no such phase.
pub(super) fn reach(name: &str, phase: Phase) -> Option<TestRoom> {
    if name == "editor" && phase != Phase::Laying {
        return None;
    }
    let mut test = match name {
        "puzzle" => puzzle_room(Size::new(6, 6), 9),
        _ => new_room(match name {
            "battleship" | "tictactoe" | "snake" => json!({"kind": name}),
            "daily" => json!({"mode": name}),
            mode => json!({"mode": mode, "width": 6, "height": 6, "mines": 9}),
        }),
    };
    test.enter(BOB, JoinMode::Play);
    for player in [ANN, BOB].into_iter().cycle() {
        match stage(&test) {
            (1, now) if now == phase => break,
            (1, _) => play_on(&mut test, player),
            _ => return None,
        }
        test.wait(3000);
    }
    Some(test)
}

#[test]
fn whoever_stays_gets_to_finish_another_round() {
    let mut cases = 0;
    for mode in GameSettings::all().filter(|game| game.seats() > 1).map(|game| game.name()) {
        for (phase, is_leaving) in PHASES.into_iter().flat_map(|phase| [(phase, true), (phase, false)]) {
            for (goer, stayer) in [(ANN, BOB), (BOB, ANN)] {
                let Some(mut test) = reach(mode, phase) else { continue };
                cases += 1;
                if is_leaving {
                    test.request(goer, Request::Leave).unwrap()
                } else {
                    test.disconnect(goer)
                }
                let is_done = |_| {
                    test.wait(61_000);
                    let _ = test.request(stayer, Request::Claim);
                    let is_alone = test.room.data().seat_of(goer).is_none();
                    if is_alone && test.room.data().rules().has_free_seat() {
                        test.enter(EVE, JoinMode::Play);
                    }
                    for player in test.clients.keys().copied().collect::<Vec<_>>() {
                        play_on(&mut test, player);
                    }
                    stage(&test).0 > 2
                };
                assert!((0..400).any(is_done), "{mode:?} is stuck after {phase:?}, leaving: {is_leaving}");
                test.check_journal();
            }
        }
    }
    assert_eq!(cases, 4 * (4 + 2 + 3 + 3 + 4 + 3 + 3 + 3));
}

#[test]
fn nobody_is_claimed_against_early_or_while_nobody_waits() {
    let mut test = reach("race", Phase::Waiting).unwrap();
    test.disconnect(BOB);
    test.wait(59_000);
    assert_eq!(test.clients[&ANN].view().state.room.claim, None);
    test.request(ANN, Request::Act(Action::Ready)).unwrap();
    assert!(test.request(ANN, Request::Claim).unwrap_err().message.contains("1 s left"));
    test.wait(1000);
    test.request(ANN, Request::Claim).unwrap();
    assert_eq!(test.room.data().seat_of(BOB), None);
}

#[test]
fn a_claim_against_one_racer_of_three_is_made_once_and_the_race_goes_on() {
    let mut test = new_room(json!({"mode": "race", "layout": [".*.*."]}));
    [BOB, EVE].into_iter().for_each(|player| test.enter(player, JoinMode::Play));
    [ANN, BOB, EVE].into_iter().for_each(|player| play_on(&mut test, player));
    test.wait(3000);
    test.request(EVE, Request::Act(Action::Open { x: 1, y: 0 })).unwrap();
    test.disconnect(EVE);
    test.wait(60_000);
    test.request(ANN, Request::Claim).unwrap();
    assert_eq!((stage(&test).1, test.clients[&BOB].view().state.room.claim), (Phase::Playing, None));
}

#[test]
fn a_host_who_stays_away_has_a_stand_in_until_they_are_back() {
    let mut test = reach("race", Phase::Waiting).unwrap();
    let list = || Request::try_from(ClientMessage::SetPublic { public: true }).unwrap();
    test.disconnect(ANN);
    test.wait(59_000);
    test.request(BOB, list()).unwrap_err();
    test.wait(1000);
    test.request(BOB, list()).unwrap();
    test.enter(ANN, JoinMode::Play);
    assert_eq!(test.clients[&BOB].view().state.room.host, Some(ANN));
}

#[test]
fn a_stand_in_who_picks_a_smaller_game_keeps_a_seat() {
    for (mode, seated) in [("solo", vec![BOB]), ("duel", vec![BOB, EVE]), ("coop", vec![ANN, BOB, EVE])] {
        let mut test = reach("race", Phase::Waiting).unwrap();
        test.enter(EVE, JoinMode::Play);
        test.disconnect(ANN);
        test.wait(60_000);
        let game = serde_json::from_value(json!({"kind": "minesweeper", "mode": mode})).unwrap();
        test.request(BOB, Request::try_from(ClientMessage::Configure { game }).unwrap()).unwrap();
        assert_eq!(test.room.data().people().collect::<Vec<_>>(), seated);
        test.check_journal();
    }
}

#[test]
fn a_stand_in_never_gets_to_sweep_a_board_that_they_brought() {
    for mode in ["duel", "crossfire"] {
        let mut test = reach(mode, Phase::Laying).unwrap();
        let bring = || configure(json!({"mode": mode, "layout": [".*."]}));
        test.disconnect(ANN);
        test.wait(60_000);
        assert!(test.request(BOB, bring()).unwrap_err().message.contains("stand-in"));
        test.request(BOB, Request::try_from(ClientMessage::Remove { player: ANN }).unwrap()).unwrap();
        test.request(BOB, bring()).unwrap();
        assert_eq!(test.clients[&BOB].view().boards["layout"].rows(), ["1*1"]);
    }
}
