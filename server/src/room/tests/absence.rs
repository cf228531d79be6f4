//! In every game and phase, a player who leaves or drops leaves the other able to play on.

use sapper_protocol::{Action, ClientMessage, GameSettings, Phase, PlayerId, Pos};
use serde_json::json;

use super::{configure, stage};
use crate::room::harness::test_room::{ANN, BOB, EVE, Stage};
use crate::room::{Intent, Request};

const PHASES: [Phase; 4] = [Phase::Laying, Phase::Waiting, Phase::Playing, Phase::Over];

fn stand(stage: &Stage) -> (u32, Phase) {
    (stage.room.table().rules().round(), stage.room.table().rules().phase())
}

/// Does one thing that the phase calls for. Whatever is not this player's to do is refused.
fn push_on(stage: &mut Stage, player: PlayerId) {
    let board = stage.clients[&player].view().boards.values().next().unwrap();
    let untried = board.cells().iter().position(|shown| b"#.".contains(shown)).map(|at| board.size().pos(at));
    let moves = |Pos { x, y }| vec![Action::Open { x, y }, Action::Place { x, y }, Action::Fire { x, y }];
    let actions = match stand(stage).1 {
        Phase::Laying => vec![Action::Fill, Action::Seal],
        Phase::Waiting => vec![Action::Ready],
        Phase::Playing => untried.map(moves).unwrap_or_default(),
        _ => vec![Action::Again],
    };
    for action in actions {
        let _ = stage.request(player, Request::Act(action));
    }
}

/// `None` where the game has no such phase.
fn reach(name: &str, phase: Phase) -> Option<Stage> {
    let mut stage = stage(match name {
        "battleship" | "tictactoe" | "snake" => json!({"kind": name}),
        mode => json!({"mode": mode, "width": 6, "height": 6, "mines": 9}),
    });
    stage.enter(BOB, Intent::Play);
    for player in [ANN, BOB].into_iter().cycle() {
        match stand(&stage) {
            (1, now) if now == phase => break,
            (1, _) => push_on(&mut stage, player),
            _ => return None,
        }
        stage.wait(3000);
    }
    Some(stage)
}

#[test]
fn whoever_stays_gets_to_finish_another_round() {
    let mut cases = 0;
    for mode in GameSettings::all().filter(|game| game.seats() > 1).map(|game| game.name()) {
        for (phase, is_leaving) in PHASES.into_iter().flat_map(|phase| [(phase, true), (phase, false)]) {
            for (goer, stayer) in [(ANN, BOB), (BOB, ANN)] {
                let Some(mut stage) = reach(mode, phase) else { continue };
                cases += 1;
                if is_leaving {
                    stage.request(goer, Request::Leave).unwrap()
                } else {
                    stage.disconnect(goer)
                }
                let is_done = |_| {
                    stage.wait(61_000);
                    let _ = stage.request(stayer, Request::Claim);
                    let is_alone = stage.room.table().seat_of(goer).is_none();
                    if is_alone && stage.room.table().rules().has_free_seat() {
                        stage.enter(EVE, Intent::Play);
                    }
                    for player in stage.clients.keys().copied().collect::<Vec<_>>() {
                        push_on(&mut stage, player);
                    }
                    stand(&stage).0 > 2
                };
                assert!((0..400).any(is_done), "{mode:?} is stuck after {phase:?}, leaving: {is_leaving}");
                stage.check_record();
            }
        }
    }
    assert_eq!(cases, 4 * (4 + 2 + 3 + 3 + 4 + 3 + 3 + 3));
}

#[test]
fn nobody_is_claimed_against_early_or_while_nobody_waits() {
    let mut stage = reach("race", Phase::Waiting).unwrap();
    stage.disconnect(BOB);
    stage.wait(59_000);
    assert_eq!(stage.clients[&ANN].view().state.room.claim, None);
    stage.request(ANN, Request::Act(Action::Ready)).unwrap();
    assert!(stage.request(ANN, Request::Claim).unwrap_err().message.contains("1 s left"));
    stage.wait(1000);
    stage.request(ANN, Request::Claim).unwrap();
    assert_eq!(stage.room.table().seat_of(BOB), None);
}

#[test]
fn a_claim_against_one_racer_of_three_is_made_once_and_the_race_goes_on() {
    let mut stage = stage(json!({"mode": "race", "layout": [".*.*."]}));
    [BOB, EVE].into_iter().for_each(|player| stage.enter(player, Intent::Play));
    [ANN, BOB, EVE].into_iter().for_each(|player| push_on(&mut stage, player));
    stage.wait(3000);
    stage.request(EVE, Request::Act(Action::Open { x: 1, y: 0 })).unwrap();
    stage.disconnect(EVE);
    stage.wait(60_000);
    stage.request(ANN, Request::Claim).unwrap();
    assert_eq!((stand(&stage).1, stage.clients[&BOB].view().state.room.claim), (Phase::Playing, None));
}

#[test]
fn a_host_who_stays_away_has_a_stand_in_until_they_are_back() {
    let mut stage = reach("race", Phase::Waiting).unwrap();
    let list = || Request::try_from(ClientMessage::SetPublic { public: true }).unwrap();
    stage.disconnect(ANN);
    stage.wait(59_000);
    stage.request(BOB, list()).unwrap_err();
    stage.wait(1000);
    stage.request(BOB, list()).unwrap();
    stage.enter(ANN, Intent::Play);
    assert_eq!(stage.clients[&BOB].view().state.room.host, Some(ANN));
}

#[test]
fn a_stand_in_who_picks_a_smaller_game_keeps_a_seat() {
    for (mode, seated) in [("solo", vec![BOB]), ("duel", vec![BOB, EVE]), ("coop", vec![ANN, BOB, EVE])] {
        let mut stage = reach("race", Phase::Waiting).unwrap();
        stage.enter(EVE, Intent::Play);
        stage.disconnect(ANN);
        stage.wait(60_000);
        let game = serde_json::from_value(json!({"kind": "minesweeper", "mode": mode})).unwrap();
        stage.request(BOB, Request::try_from(ClientMessage::Configure { game }).unwrap()).unwrap();
        assert_eq!(stage.room.table().people().collect::<Vec<_>>(), seated);
        stage.check_record();
    }
}

#[test]
fn a_stand_in_never_gets_to_sweep_a_board_that_they_brought() {
    for mode in ["duel", "crossfire"] {
        let mut stage = reach(mode, Phase::Laying).unwrap();
        let bring = || configure(json!({"mode": mode, "layout": [".*."]}));
        stage.disconnect(ANN);
        stage.wait(60_000);
        assert!(stage.request(BOB, bring()).unwrap_err().message.contains("stand-in"));
        stage.request(BOB, Request::try_from(ClientMessage::Remove { player: ANN }).unwrap()).unwrap();
        stage.request(BOB, bring()).unwrap();
        assert_eq!(stage.clients[&BOB].view().boards["layout"].rows(), ["1*1"]);
    }
}
