//! Lines, draws, and the bot that cannot be beaten.

use sapper_games::Game;
use sapper_protocol::tictactoe::GRID;
use sapper_protocol::{Action, Details, ErrorCode, Outcome, PlayerId, Pos, Strength};
use serde_json::{Value, json};

use crate::table::{ANN, BOB, Table};

fn begun(settings: Value) -> Table {
    let mut table = Table::new(settings);
    table.begin(&[ANN, BOB]);
    table
}

fn take_in_turn(table: &mut Table, cells: &[(i64, i64)]) {
    for &(x, y) in cells {
        table.play(table.state(None).turn.unwrap(), [Action::Place { x, y }]);
    }
}

#[test]
fn a_line_wins_and_the_first_move_alternates() {
    let mut table = begun(json!({"kind": "tictactoe"}));
    take_in_turn(&mut table, &[(2, 0), (0, 0)]);
    let refused =
        [(ANN, 0), (BOB, 1), (ANN, 3)].map(|(player, x)| table.refusal(player, Action::Place { x, y: 0 }));
    assert_eq!(refused, [ErrorCode::NotAllowed, ErrorCode::NotAllowed, ErrorCode::OffBoard]);
    take_in_turn(&mut table, &[(0, 2), (1, 0), (1, 1)]);
    let Details::Tictactoe(details) = table.state(None).details else { panic!() };
    assert_eq!((table.result(), details.line.len()), (Some((Outcome::Line, vec![ANN])), 3));
    assert!(details.line.contains(&Pos::new(2, 0)));

    table.play(ANN, [Action::Again]).play(BOB, [Action::Again]).begin(&[ANN, BOB]);
    take_in_turn(&mut table, &[(0, 0), (1, 0), (2, 0), (1, 1), (0, 1), (2, 1), (1, 2), (0, 2), (2, 2)]);
    assert_eq!(table.board(None, GRID).unwrap(), ["OXO", "OXX", "XOO"]);
    assert_eq!(table.result(), Some((Outcome::Draw, vec![])));
}

#[test]
fn a_larger_grid_takes_four_and_no_line_wraps_round_its_edge() {
    let mut table = begun(json!({"kind": "tictactoe", "size": 5}));
    take_in_turn(&mut table, &[(2, 0), (0, 4), (3, 0), (1, 4), (4, 0), (2, 4), (0, 1)]);
    assert_eq!(table.result(), None);
    take_in_turn(&mut table, &[(3, 4)]);
    assert_eq!(table.result(), Some((Outcome::Line, vec![BOB])));
    for (size, run) in [(2, 2), (16, 5), (4, 5), (5, 2)] {
        let settings =
            serde_json::from_value(json!({"kind": "tictactoe", "size": size, "run": run})).unwrap();
        assert_eq!(Game::new(&settings, 1, 0).unwrap_err().code, ErrorCode::BadSettings);
    }
}

/// How many games there are from here, with every move of the bot's opponent.
fn games_without_a_loss(table: &mut Table, bot: PlayerId) -> usize {
    let Some(turn) = table.state(None).turn else {
        assert!(
            table.result().unwrap().1.iter().all(|&winner| winner == bot),
            "{:?}",
            table.board(None, GRID)
        );
        return 1;
    };
    if turn == bot {
        let action = table.bot_move(bot, Strength::Hard).unwrap();
        return games_without_a_loss(table.play(bot, [action]), bot);
    }
    let before = table.game.clone();
    let after = |cell: i64| {
        table.game = before.clone();
        let is_free = table.try_act(turn, &Action::Place { x: cell % 3, y: cell / 3 }).is_ok();
        is_free.then(|| games_without_a_loss(table, bot))
    };
    (0..9).filter_map(after).sum()
}

#[test]
fn the_hard_bot_loses_no_game_on_three_by_three() {
    for bot in [ANN, BOB] {
        // It breaks ties by chance, so each pass meets other games.
        let mut table = begun(json!({"kind": "tictactoe"}));
        let start = table.game.clone();
        for _ in 0..20 {
            table.game = start.clone();
            assert!(games_without_a_loss(&mut table, bot) > 50);
        }
    }
}

#[test]
fn the_hard_bot_beats_the_easy_one_on_the_largest_grid() {
    let mut table = begun(json!({"kind": "tictactoe", "size": 15, "run": 5}));
    while let Some(turn) = table.state(None).turn {
        let action = table.bot_move(turn, if turn == BOB { Strength::Hard } else { Strength::Easy }).unwrap();
        table.play(turn, [action]);
    }
    assert_eq!(table.result(), Some((Outcome::Line, vec![BOB])));
}
