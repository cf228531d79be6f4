use sapper_protocol::Action::{Again, Clear, Fill, Ready, Resign, Seal, Undo};
use sapper_protocol::minesweeper::{LAYOUT, commitment};
use sapper_protocol::{Action, Board, ErrorCode, Millis, Outcome, Phase, PlayerId, Pos, Role};
use serde_json::json;

use crate::table::{ANN, BOB, EVE, Table, lay, load, open};

/// Its safe cells are a1, c1 and e1, and none opens another.
const ROW: [&str; 1] = [".*.*."];

fn duel() -> Table {
    Table::new(json!({"mode": "duel", "width": 5, "height": 1, "mines": 2, "fair": false}))
}

fn draft(table: &Table) -> (String, Option<Pos>) {
    (table.board(Some(ANN), LAYOUT).unwrap().concat(), table.details(Some(ANN)).start)
}

/// Plays a round in which `sweeper` takes `time_ms` to open these columns.
fn round(table: &mut Table, sweeper: PlayerId, time_ms: Millis, columns: &[i64]) {
    let layer = if sweeper == ANN { BOB } else { ANN };
    if table.result().is_some() {
        table.play(layer, [Again]).play(sweeper, [Again]);
    }
    table.play(layer, [load(&ROW, None), Seal]).now += 60_000;
    table.play(sweeper, [Ready]).now += time_ms;
    table.play(sweeper, columns.iter().map(|&x| open(x, 0)));
}

fn scores(table: &Table) -> Vec<(PlayerId, u32)> {
    table.state(None).scores.unwrap().into_iter().collect()
}

#[test]
fn undo_takes_back_every_kind_of_edit() {
    let mut table = duel();
    let lift = Action::Lay { x: 4, y: 0, mine: false };
    let mut drafts = Vec::new();
    for edit in [lay(4, 0), Action::Start { x: 0, y: 0 }, Fill, lift, load(&ROW, Some([2, 0])), Clear] {
        drafts.push(draft(&table));
        assert_ne!(Some(&draft(table.play(ANN, [edit.clone(), edit]))), drafts.last());
    }
    while let Some(earlier) = drafts.pop() {
        assert_eq!(draft(table.play(ANN, [Undo])), earlier);
    }
    assert_eq!(table.refusal(ANN, Undo), ErrorCode::NotAllowed);
}

#[test]
fn a_draft_refuses_what_cannot_be_played() {
    let mut table = duel();
    table.play(ANN, [lay(1, 0), Action::Start { x: 0, y: 0 }]);
    for action in [
        Seal,
        lay(0, 0),
        Action::Start { x: 1, y: 0 },
        load(&["*"], None),
        load(&["***.."], None),
        load(&["*x..."], None),
        load(&ROW, Some([1, 0])),
    ] {
        assert_eq!(table.refusal(ANN, action), ErrorCode::BadLayout);
    }
    assert_eq!(table.play(ANN, [lay(2, 0)]).refusal(ANN, lay(3, 0)), ErrorCode::BadLayout);
    assert_eq!(table.refusal(ANN, lay(5, 0)), ErrorCode::OffBoard);
    assert_eq!(table.refusal(BOB, Ready), ErrorCode::NotAllowed);
    assert_eq!(table.play(ANN, [Seal]).refusal(ANN, Undo), ErrorCode::NotAllowed);
}

#[test]
fn the_clock_starts_and_the_start_opens_at_ready() {
    let mut table = duel();
    table.play(ANN, [load(&ROW, Some([2, 0])), Seal]).now = 90_000;
    assert_eq!((table.state(None).clock, table.details(Some(BOB)).start), (None, None));
    assert_eq!(table.refusal(BOB, open(0, 0)), ErrorCode::NotAllowed);
    assert_eq!(table.play(BOB, [Ready]).field(), ["##2##"]);
    assert_eq!(table.state(None).clock.unwrap().started_ms, 90_000);
}

#[test]
fn the_salt_comes_with_the_result_and_fits_the_commitment() {
    let mut table = duel();
    table.play(ANN, [load(&ROW, Some([2, 0])), Seal]);
    let promised = table.details(Some(BOB)).commitment.unwrap();
    table.play(BOB, [Ready, open(1, 0)]);
    let salt = table.state(Some(BOB)).result.unwrap().salt.unwrap();
    let layout = Board::from_rows(&table.board(Some(BOB), LAYOUT).unwrap()).unwrap();
    assert_eq!((commitment(&salt, &layout, Some(Pos::new(2, 0))), salt.len()), (promised, 32));
    assert_eq!(table.result(), Some((Outcome::Exploded, vec![ANN])));
}

#[test]
fn a_pair_goes_to_a_clear_then_to_less_time_then_to_more_cells() {
    let (clear, one_cell, two_cells) = (&[0, 2, 4][..], &[0, 1][..], &[0, 2, 1][..]);
    let mut table = duel();
    for (bob, ann, winner, totals) in [
        ((9000, clear), (10, two_cells), Some(BOB), [0, 1]),
        ((9000, clear), (8999, clear), Some(ANN), [1, 1]),
        ((10, one_cell), (9000, two_cells), Some(ANN), [2, 1]),
        ((10, one_cell), (9000, one_cell), None, [2, 1]),
    ] {
        round(&mut table, BOB, bob.0, bob.1);
        assert_eq!((table.details(None).sweeps.len(), table.details(None).pair_winner), (1, None));
        round(&mut table, ANN, ann.0, ann.1);
        assert_eq!(table.details(None).pair_winner, winner);
        assert_eq!(scores(&table), [(ANN, totals[0]), (BOB, totals[1])]);
    }
    assert_eq!(table.state(None).round, 8);
}

#[test]
fn a_layer_who_resigns_gives_up_the_round_and_the_pair() {
    let mut table = duel();
    round(&mut table, BOB, 10, &[0, 2, 4]);
    round(&mut table, ANN, 5000, &[0]);
    assert_eq!(table.play(BOB, [Resign]).result(), Some((Outcome::Resigned, vec![ANN])));
    assert_eq!(scores(&table), [(ANN, 1), (BOB, 0)]);
}

#[test]
fn leaving_during_play_resigns_and_a_new_opponent_starts_the_score_over() {
    let mut table = duel();
    round(&mut table, BOB, 10, &[0, 2, 4]);
    round(&mut table, ANN, 10, &[0]);
    table.game.rules_mut().leave(ANN, table.now);
    assert_eq!((table.result(), scores(&table)[1]), (Some((Outcome::Resigned, vec![BOB])), (BOB, 1)));
    assert_eq!(table.play(BOB, [Again, Again]).state(None).phase, Phase::Over);
    table.game.rules_mut().sit(EVE);
    assert_eq!(scores(&table), [(BOB, 0), (EVE, 0)]);
    assert_eq!(table.play(EVE, [Again]).state(Some(EVE)).role, Role::Layer);
}

#[test]
fn a_layer_who_leaves_before_play_takes_the_layout_along() {
    let mut table = Table::new(json!({"mode": "duel", "layout": ROW, "start": [0, 0], "fair": false}));
    table.play(ANN, [Seal]).game.rules_mut().leave(ANN, 0);
    table.game.rules_mut().sit(EVE);
    assert_eq!(table.board(Some(EVE), LAYOUT).unwrap(), ["00000"]);
    assert_eq!((table.state(None).phase, table.details(None).commitment), (Phase::Laying, None));
    assert_eq!(table.refusal(EVE, Undo), ErrorCode::NotAllowed);
}

#[test]
fn a_layout_setting_is_the_draft_of_the_first_round_only() {
    let mut table = Table::new(json!({"mode": "duel", "layout": ROW, "fair": false}));
    table.play(ANN, [Seal]).play(BOB, [Ready, Resign, Again]).play(ANN, [Again]);
    assert_eq!(table.board(Some(BOB), LAYOUT).unwrap(), ["00000"]);
}

#[test]
fn only_a_sweeping_players_cursor_is_shared() {
    let mut table = duel();
    let shared =
        |table: &Table| [ANN, BOB].map(|player| table.game.rules().shares_cursor(player, Pos::new(1, 0)));
    assert_eq!(shared(&table), [false, false]);
    round(&mut table, BOB, 0, &[]);
    assert_eq!(shared(&table), [false, true]);
    assert!(!table.game.rules().shares_cursor(BOB, Pos::new(5, 0)));
}

#[test]
fn players_who_both_left_start_the_score_over_but_a_result_keeps_its_sweeper() {
    let mut table = duel();
    round(&mut table, BOB, 10, &[1]);
    [ANN, BOB].into_iter().for_each(|player| table.game.rules_mut().leave(player, 0));
    [BOB, ANN].into_iter().for_each(|player| table.game.rules_mut().sit(player));
    assert_eq!((table.details(None).sweeps, table.details(None).swept_by), (vec![], Some(BOB)));
}

#[test]
fn the_roles_swap_and_the_seats_stay() {
    let mut table = duel();
    for (sweeper, roles) in
        [(BOB, [Role::Layer, Role::Sweeper]), (ANN, [Role::Sweeper, Role::Layer])].repeat(2)
    {
        round(&mut table, sweeper, 0, &[1]);
        let seats = [ANN, BOB].map(|player| table.game.rules().seat(player));
        assert_eq!((seats.map(|seat| seat.number), seats.map(|seat| seat.role)), ([0, 1], roles));
    }
    table.game.rules_mut().leave(BOB, 0);
    table.game.rules_mut().sit(EVE);
    assert_eq!([ANN, EVE].map(|player| table.game.rules().seat(player).number), [0, 1]);
}
