use sapper_protocol::Action::{Again, Clear, Fill, Ready, Resign, Seal, Undo};
use sapper_protocol::minesweeper::{LAYOUT, commitment};
use sapper_protocol::{Action, Board, ErrorCode, Millis, Outcome, Phase, PlayerId, Pos, Role};
use serde_json::json;

use crate::test_game::{ANN, BOB, EVE, TestGame, lay, load, open};

/// Its safe cells are a1, c1 and e1, and none opens another.
const ROW: [&str; 1] = [".*.*."];

fn duel() -> TestGame {
    TestGame::new(json!({"mode": "duel", "width": 5, "height": 1, "mines": 2, "fair": false}))
}

fn draft(game: &TestGame) -> (String, Option<Pos>) {
    (game.board(Some(ANN), LAYOUT).unwrap().concat(), game.details(Some(ANN)).start)
}

/// Plays a round in which `sweeper` takes `time_ms` to open these columns.
fn round(game: &mut TestGame, sweeper: PlayerId, time_ms: Millis, columns: &[i64]) {
    let layer = if sweeper == ANN { BOB } else { ANN };
    if game.result().is_some() {
        game.play(layer, [Again]).play(sweeper, [Again]);
    }
    game.play(layer, [load(&ROW, None), Seal]).now += 60_000;
    game.play(sweeper, [Ready]).now += time_ms;
    game.play(sweeper, columns.iter().map(|&x| open(x, 0)));
}

fn scores(game: &TestGame) -> Vec<(PlayerId, u32)> {
    game.state(None).scores.unwrap().into_iter().collect()
}

#[test]
fn undo_takes_back_every_kind_of_edit() {
    let mut game = duel();
    let lift = Action::Lay { x: 4, y: 0, mine: false };
    let mut drafts = Vec::new();
    for edit in [lay(4, 0), Action::Start { x: 0, y: 0 }, Fill, lift, load(&ROW, Some([2, 0])), Clear] {
        drafts.push(draft(&game));
        assert_ne!(Some(&draft(game.play(ANN, [edit.clone(), edit]))), drafts.last());
    }
    while let Some(earlier) = drafts.pop() {
        assert_eq!(draft(game.play(ANN, [Undo])), earlier);
    }
    assert_eq!(game.refusal(ANN, Undo), ErrorCode::NotAllowed);
}

#[test]
fn a_draft_refuses_what_cannot_be_played() {
    let mut game = duel();
    game.play(ANN, [lay(1, 0), Action::Start { x: 0, y: 0 }]);
    for action in [
        Seal,
        lay(0, 0),
        Action::Start { x: 1, y: 0 },
        load(&["*"], None),
        load(&["***.."], None),
        load(&["*x..."], None),
        load(&ROW, Some([1, 0])),
    ] {
        assert_eq!(game.refusal(ANN, action), ErrorCode::BadLayout);
    }
    assert_eq!(game.play(ANN, [lay(2, 0)]).refusal(ANN, lay(3, 0)), ErrorCode::BadLayout);
    assert_eq!(game.refusal(ANN, lay(5, 0)), ErrorCode::OffBoard);
    assert_eq!(game.refusal(BOB, Ready), ErrorCode::NotAllowed);
    assert_eq!(game.play(ANN, [Seal]).refusal(ANN, Undo), ErrorCode::NotAllowed);
}

#[test]
fn the_clock_starts_and_the_start_opens_at_ready() {
    let mut game = duel();
    game.play(ANN, [load(&ROW, Some([2, 0])), Seal]).now = 90_000;
    assert_eq!((game.state(None).clock, game.details(Some(BOB)).start), (None, None));
    assert_eq!(game.refusal(BOB, open(0, 0)), ErrorCode::NotAllowed);
    assert_eq!(game.play(BOB, [Ready]).field(), ["##2##"]);
    assert_eq!(game.state(None).clock.unwrap().started_ms, 90_000);
}

#[test]
fn the_salt_comes_with_the_result_and_fits_the_commitment() {
    let mut game = duel();
    game.play(ANN, [load(&ROW, Some([2, 0])), Seal]);
    let promised = game.details(Some(BOB)).commitment.unwrap();
    game.play(BOB, [Ready, open(1, 0)]);
    let salt = game.state(Some(BOB)).result.unwrap().salt.unwrap();
    let layout = Board::from_rows(&game.board(Some(BOB), LAYOUT).unwrap()).unwrap();
    assert_eq!((commitment(&salt, &layout, Some(Pos::new(2, 0))), salt.len()), (promised, 32));
    assert_eq!(game.result(), Some((Outcome::Exploded, vec![ANN])));
}

#[test]
fn a_pair_goes_to_a_clear_then_to_less_time_then_to_more_cells() {
    let clear = &[0, 2, 4][..];
    let one_cell = &[0, 1][..];
    let two_cells = &[0, 2, 1][..];
    let mut game = duel();
    for (bob, ann, winner, totals) in [
        ((9000, clear), (10, two_cells), Some(BOB), [0, 1]),
        ((9000, clear), (8999, clear), Some(ANN), [1, 1]),
        ((10, one_cell), (9000, two_cells), Some(ANN), [2, 1]),
        ((10, one_cell), (9000, one_cell), None, [2, 1]),
    ] {
        round(&mut game, BOB, bob.0, bob.1);
        assert_eq!((game.details(None).sweeps.len(), game.details(None).pair_winner), (1, None));
        round(&mut game, ANN, ann.0, ann.1);
        assert_eq!(game.details(None).pair_winner, winner);
        assert_eq!(scores(&game), [(ANN, totals[0]), (BOB, totals[1])]);
    }
    assert_eq!(game.state(None).round, 8);
}

#[test]
fn a_layer_who_resigns_gives_up_the_round_and_the_pair() {
    let mut game = duel();
    round(&mut game, BOB, 10, &[0, 2, 4]);
    round(&mut game, ANN, 5000, &[0]);
    assert_eq!(game.play(BOB, [Resign]).result(), Some((Outcome::Resigned, vec![ANN])));
    assert_eq!(scores(&game), [(ANN, 1), (BOB, 0)]);
}

#[test]
fn leaving_during_play_resigns_and_a_new_opponent_starts_the_score_over() {
    let mut game = duel();
    round(&mut game, BOB, 10, &[0, 2, 4]);
    round(&mut game, ANN, 10, &[0]);
    game.game.rules_mut().leave(ANN, game.now);
    assert_eq!((game.result(), scores(&game)[1]), (Some((Outcome::Resigned, vec![BOB])), (BOB, 1)));
    assert_eq!(game.play(BOB, [Again, Again]).state(None).phase, Phase::Over);
    game.game.rules_mut().sit(EVE);
    assert_eq!(scores(&game), [(BOB, 0), (EVE, 0)]);
    assert_eq!(game.play(EVE, [Again]).state(Some(EVE)).role, Role::Layer);
}

#[test]
fn a_layer_who_leaves_before_play_takes_the_layout_along() {
    let mut game = TestGame::new(json!({"mode": "duel", "layout": ROW, "start": [0, 0], "fair": false}));
    game.play(ANN, [Seal]).game.rules_mut().leave(ANN, 0);
    game.game.rules_mut().sit(EVE);
    assert_eq!(game.board(Some(EVE), LAYOUT).unwrap(), ["00000"]);
    assert_eq!((game.state(None).phase, game.details(None).commitment), (Phase::Laying, None));
    assert_eq!(game.refusal(EVE, Undo), ErrorCode::NotAllowed);
}

#[test]
fn a_layout_setting_is_the_draft_of_the_first_round_only() {
    let mut game = TestGame::new(json!({"mode": "duel", "layout": ROW, "fair": false}));
    game.play(ANN, [Seal]).play(BOB, [Ready, Resign, Again]).play(ANN, [Again]);
    assert_eq!(game.board(Some(BOB), LAYOUT).unwrap(), ["00000"]);
}

#[test]
fn only_a_sweeping_players_cursor_is_shared() {
    let mut game = duel();
    let shared =
        |game: &TestGame| [ANN, BOB].map(|player| game.game.rules().shares_cursor(player, Pos::new(1, 0)));
    assert_eq!(shared(&game), [false, false]);
    round(&mut game, BOB, 0, &[]);
    assert_eq!(shared(&game), [false, true]);
    assert!(!game.game.rules().shares_cursor(BOB, Pos::new(5, 0)));
}

#[test]
fn players_who_both_left_start_the_score_over_but_a_result_keeps_its_sweeper() {
    let mut game = duel();
    round(&mut game, BOB, 10, &[1]);
    [ANN, BOB].into_iter().for_each(|player| game.game.rules_mut().leave(player, 0));
    [BOB, ANN].into_iter().for_each(|player| game.game.rules_mut().sit(player));
    assert_eq!(game.details(None).swept_by, Some(BOB));
    game.play(ANN, [Action::Again]).play(BOB, [Action::Again]);
    assert_eq!(game.details(None).sweeps, []);
}

#[test]
fn the_roles_swap_and_the_seats_stay() {
    let mut game = duel();
    for (sweeper, roles) in
        [(BOB, [Role::Layer, Role::Sweeper]), (ANN, [Role::Sweeper, Role::Layer])].repeat(2)
    {
        round(&mut game, sweeper, 0, &[1]);
        let seats = [ANN, BOB].map(|player| game.game.rules().seat(player));
        assert_eq!((seats.map(|seat| seat.number), seats.map(|seat| seat.role)), ([0, 1], roles));
    }
    game.game.rules_mut().leave(BOB, 0);
    game.game.rules_mut().sit(EVE);
    assert_eq!([ANN, EVE].map(|player| game.game.rules().seat(player).number), [0, 1]);
}
