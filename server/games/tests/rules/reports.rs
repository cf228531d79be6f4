//! What a game reports about a round for records and replays.

use sapper_games::{Budget, annotate, timed_categories};
use sapper_protocol::Judgement::{Guess, Mistake, Safe};
use sapper_protocol::minesweeper::FIELD;
use sapper_protocol::{Action, Change, Judgement, PlayerId, Replay, Step};
use serde_json::{Value, json};

use crate::test_game::{ANN, BOB, TestGame, flag, open};

/// Clears a dealt board by reading its hidden layout.
fn category_and_time(settings: Value, before_the_end: &[Action]) -> (String, bool) {
    let mut game = TestGame::new(settings);
    game.play(ANN, [open(0, 0)]).play(ANN, before_the_end.to_vec());
    let layout = game.game.rules().replay_sources()[0].hidden.unwrap().clone();
    for at in (0..layout.size().area()).filter(|&at| layout[at] != b'*') {
        let _ = game.try_act(ANN, &open(layout.size().pos(at).x, layout.size().pos(at).y));
    }
    let report = game.game.rules().report().unwrap();
    (report.category.unwrap(), report.performances[0].time_ms.is_some())
}

#[test]
fn only_a_level_under_the_usual_rules_and_without_help_is_timed() {
    let given = [&[".*......."][..], &["........."; 7], &["*********"]].concat();
    for (settings, help, category, is_timed) in [
        (json!({"level": "expert"}), vec![], "solo expert", true),
        (json!({"no_guess": true}), vec![], "solo beginner no-guess", true),
        (json!({"level": "expert"}), vec![Action::Hint], "solo expert", false),
        (
            json!({"level": "expert"}),
            [true, false].map(|paused| Action::Pause { paused }).into(),
            "solo expert",
            false,
        ),
        (json!({"layout": given}), vec![], "solo custom", false),
        (json!({"lives": 3}), vec![], "solo custom", false),
        (json!({"win_by_flags": true}), vec![], "solo custom", false),
        (json!({"mines": 11}), vec![], "solo custom", false),
        (json!({"mode": "coop"}), vec![], "coop beginner", false),
    ] {
        assert_eq!(category_and_time(settings, &help), (category.into(), is_timed));
        assert!(!is_timed || timed_categories().contains(&category.into()));
    }
}

fn judged(settings: Value, moves: &[(PlayerId, Action)]) -> Vec<Option<Judgement>> {
    let mut game = TestGame::new(settings);
    if game.game.rules().info().is_contest {
        game.begin(&[ANN, BOB]);
    }
    let field = |game: &TestGame| {
        game.game.rules().view(None).boards.iter().find(|it| it.0 == FIELD).unwrap().1.clone()
    };
    let start = field(&game);
    let mut shown = field(&game);
    let mut steps = Vec::new();
    for (player, action) in moves {
        let changes = vec![Change(0, shown.catch_up(&field(game.play(*player, [action.clone()]))))];
        steps.push(Step { at_ms: 0, by: None, action: Some(action.clone()), changes, judged: None });
    }
    let replay_source = game.game.rules().replay_sources()[0];
    let game = game.game.rules().info().game;
    let round =
        json!({"key": "", "game": game, "title": "", "ended_ms": 0, "outcome": "cleared", "players": []});
    let board =
        json!({"start": start, "hidden": replay_source.hidden, "first_is_safe": replay_source.first_is_safe});
    let replay = json!({"sapper_replay": 1, "round": round, "boards": [board], "steps": steps});
    let mut replay: Replay = serde_json::from_value(replay).unwrap();
    annotate(&mut replay, &mut Budget::new(Budget::FULL));
    replay.steps.into_iter().map(|step| step.judged).collect()
}

#[test]
fn a_move_is_safe_a_forced_guess_or_a_mistake_whatever_came_of_it() {
    let moves = [open(0, 0), open(2, 0), flag(1, 0), flag(7, 0), open(5, 0), Action::Chord { x: 2, y: 0 }];
    let judgements = judged(json!({"layout": [".*..*..*.*"]}), &moves.map(|action| (ANN, action)));
    assert_eq!(judgements, [Guess, Guess, Safe, Safe, Mistake, Safe].map(Some));
    assert_eq!(judged(json!({"layout": [".*."]}), &[(ANN, flag(2, 0))]), [Some(Mistake)]);
    assert_eq!(judged(json!({}), &[(ANN, open(4, 4))]), [Some(Safe)]);
}

#[test]
fn in_flags_it_is_a_mistake_to_pass_over_a_sure_mine() {
    let moves = [(ANN, open(0, 0)), (BOB, open(5, 0)), (ANN, open(1, 0))];
    assert_eq!(
        judged(json!({"mode": "flags", "layout": [".*..*..*.*"]}), &moves),
        [Guess, Mistake, Safe].map(Some)
    );
}
