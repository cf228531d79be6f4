//! Lines, draws, and the bot that cannot be beaten.

use sapper_games::Game;
use sapper_protocol::tictactoe::GRID;
use sapper_protocol::{Action, Details, ErrorCode, Outcome, PlayerId, Pos, Strength};
use serde_json::{Value, json};

use crate::test_game::{ANN, BOB, TestGame};

fn begun(settings: Value) -> TestGame {
    let mut game = TestGame::new(settings);
    game.begin(&[ANN, BOB]);
    game
}

fn take_in_turn(game: &mut TestGame, cells: &[(i64, i64)]) {
    for &(x, y) in cells {
        game.play(game.state(None).turn.unwrap(), [Action::Place { x, y }]);
    }
}

#[test]
fn a_line_wins_and_the_first_move_alternates() {
    let mut game = begun(json!({"kind": "tictactoe"}));
    take_in_turn(&mut game, &[(2, 0), (0, 0)]);
    let refused =
        [(ANN, 0), (BOB, 1), (ANN, 3)].map(|(player, x)| game.refusal(player, Action::Place { x, y: 0 }));
    assert_eq!(refused, [ErrorCode::NotAllowed, ErrorCode::NotAllowed, ErrorCode::OffBoard]);
    take_in_turn(&mut game, &[(0, 2), (1, 0), (1, 1)]);
    let Details::Tictactoe(details) = game.state(None).details else { panic!() };
    assert_eq!((game.result(), details.line.len()), (Some((Outcome::Line, vec![ANN])), 3));
    assert!(details.line.contains(&Pos::new(2, 0)));

    game.play(ANN, [Action::Again]).play(BOB, [Action::Again]).begin(&[ANN, BOB]);
    take_in_turn(&mut game, &[(0, 0), (1, 0), (2, 0), (1, 1), (0, 1), (2, 1), (1, 2), (0, 2), (2, 2)]);
    assert_eq!(game.board(None, GRID).unwrap(), ["OXO", "OXX", "XOO"]);
    assert_eq!(game.result(), Some((Outcome::Draw, vec![])));
}

#[test]
fn a_larger_grid_takes_four_and_no_line_wraps_round_its_edge() {
    let mut game = begun(json!({"kind": "tictactoe", "size": 5}));
    take_in_turn(&mut game, &[(2, 0), (0, 4), (3, 0), (1, 4), (4, 0), (2, 4), (0, 1)]);
    assert_eq!(game.result(), None);
    take_in_turn(&mut game, &[(3, 4)]);
    assert_eq!(game.result(), Some((Outcome::Line, vec![BOB])));
    for (size, run) in [(2, 2), (16, 5), (4, 5), (5, 2)] {
        let settings =
            serde_json::from_value(json!({"kind": "tictactoe", "size": size, "run": run})).unwrap();
        assert_eq!(Game::new(&settings, 1, 0).unwrap_err().code, ErrorCode::BadSettings);
    }
}

/// Tries every move of the bot's opponent from here, asserts that the bot never loses, and counts the games.
fn games_without_a_loss(game: &mut TestGame, bot: PlayerId) -> usize {
    let Some(turn) = game.state(None).turn else {
        assert!(game.result().unwrap().1.iter().all(|&winner| winner == bot), "{:?}", game.board(None, GRID));
        return 1;
    };
    if turn == bot {
        let action = game.bot_move(bot, Strength::Hard).unwrap();
        return games_without_a_loss(game.play(bot, [action]), bot);
    }
    let before = game.game.clone();
    let after = |cell: i64| {
        game.game = before.clone();
        let is_free = game.try_act(turn, &Action::Place { x: cell % 3, y: cell / 3 }).is_ok();
        is_free.then(|| games_without_a_loss(game, bot))
    };
    (0..9).filter_map(after).sum()
}

#[test]
fn the_hard_bot_loses_no_game_on_three_by_three() {
    for bot in [ANN, BOB] {
        // The bot breaks ties at random, so each pass covers different games.
        let mut game = begun(json!({"kind": "tictactoe"}));
        let start = game.game.clone();
        for _ in 0..20 {
            game.game = start.clone();
            assert!(games_without_a_loss(&mut game, bot) > 50);
        }
    }
}

#[test]
fn the_hard_bot_beats_the_easy_one_on_the_largest_grid() {
    let mut game = begun(json!({"kind": "tictactoe", "size": 15, "run": 5}));
    while let Some(turn) = game.state(None).turn {
        let action = game.bot_move(turn, if turn == BOB { Strength::Hard } else { Strength::Easy }).unwrap();
        game.play(turn, [action]);
    }
    assert_eq!(game.result(), Some((Outcome::Line, vec![BOB])));
}
