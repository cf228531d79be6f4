//! Hidden mines do not leak. In every mode, two layouts that agree on the opened cells produce the
//! same messages, guide included, for everyone but their layer until the round is over.

use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;
use sapper_games::minefield::Layout;
use sapper_protocol::minesweeper::{FIELD, Mode, cell};
use sapper_protocol::{Action, Details, Mark, Phase, PlayerId, Pos, Size};
use serde_json::{Value, json};

use super::{configure, new_room, puzzle_room};
use crate::room::harness::test_room::{ANN, BOB, EVE, TestRoom};
use crate::room::{JoinMode, Request};

/// The size of the daily board, which cannot be configured.
const SIZE: Size = Size::new(16, 16);
const MINES: usize = 40;

/// The game settings that a test varies.
#[derive(Clone, Copy, Debug)]
struct Variant {
    mode: Mode,
    cascade: bool,
    /// Hitting a mine costs a life or a freeze instead of the round, in the modes that allow it.
    is_lenient: bool,
}

fn layout(mines: impl IntoIterator<Item = usize>) -> Layout {
    let mut layout = Layout::empty(SIZE);
    mines.into_iter().for_each(|cell| layout.set(cell, true));
    layout
}

fn act(test: &mut TestRoom, player: PlayerId, action: Action) {
    test.request(player, Request::Act(action)).unwrap();
}

fn settings(Variant { mode, cascade, is_lenient }: Variant, layout: &Layout) -> Value {
    let is_shared = matches!(mode, Mode::Solo | Mode::Coop);
    let freezes = is_lenient && matches!(mode, Mode::Race | Mode::Crossfire);
    match mode {
        Mode::Daily => json!({"mode": mode}),
        _ => {
            json!({"mode": mode, "width": SIZE.width, "height": SIZE.height, "mines": MINES, "cascade": cascade,
                    "fair": false, "hints": true, "layout": is_shared.then(|| layout.rows()),
                    "lives": (is_shared && is_lenient).then_some(5), "freeze_ms": freezes.then_some(1)})
        }
    }
}

/// Starts a round on `layout`. In modes with a layer, Ann lays it. With `takes_detour` she first makes
/// edits that she discards.
fn begin(variant: Variant, layout: &Layout, takes_detour: bool) -> TestRoom {
    let mut test = if variant.mode == Mode::Puzzle { puzzle_room(SIZE, MINES) } else { new_room(json!({})) };
    let dealt = json!({"track": {"layout": layout.rows(), "no_guess": true, "is_given": false}});
    test.rigged = Some(serde_json::from_value(dealt).unwrap());
    if variant.mode != Mode::Puzzle {
        test.request(ANN, configure(settings(variant, layout))).unwrap();
    }
    test.enter(BOB, JoinMode::Play);
    test.enter(EVE, JoinMode::Watch);
    if variant.mode.is_laid() {
        let detour = [
            Action::Start { x: 1, y: 1 },
            Action::Fill,
            Action::Undo,
            Action::Redo,
            Action::TestPlay { on: true },
            Action::Explain { step: Some(1) },
            Action::Clear,
        ];
        detour.into_iter().filter(|_| takes_detour).for_each(|edit| act(&mut test, ANN, edit));
        for Pos { x, y } in layout.mine_cells().map(|cell| SIZE.pos(cell)) {
            test.request(ANN, Request::Cursor(Pos { x, y })).unwrap();
            act(&mut test, ANN, Action::Lay { x, y, mine: true });
        }
        if variant.mode == Mode::Editor {
            return test;
        }
        act(&mut test, ANN, Action::Seal);
    }
    if variant.mode == Mode::Crossfire {
        act(&mut test, BOB, Action::Load { rows: self::layout(0..MINES).rows(), start: None });
        act(&mut test, BOB, Action::Seal);
    }
    for player in [ANN, BOB] {
        // Not every mode waits for both.
        let _ = test.request(player, Request::Act(Action::Ready));
    }
    test.wait(3000);
    assert_eq!(test.room.data().rules().phase(), Phase::Playing);
    if variant.mode == Mode::Duel {
        test.request(ANN, Request::Cursor(SIZE.pos(layout.mine_cells().next().unwrap()))).unwrap();
    }
    test
}

/// Refusals are part of the transcript.
fn play(test: &mut TestRoom, moves: &[(PlayerId, Action)]) {
    for (player, action) in moves {
        let _ = test.request(*player, Request::Act(action.clone()));
        test.wait(1);
    }
}

fn transcript(test: &TestRoom, player: PlayerId) -> String {
    let Details::Minesweeper(details) = &test.clients[&player].view().state.game.details else {
        unreachable!()
    };
    test.clients[&player]
        .heard
        .join("\n")
        .replace(details.commitment.as_deref().unwrap_or("no commitment"), "")
}

fn layouts() -> impl Strategy<Value = Layout> {
    subsequence((0..SIZE.area()).collect::<Vec<_>>(), MINES).prop_map(layout)
}

fn moves() -> impl Strategy<Value = Vec<(PlayerId, Action)>> {
    let step = (any::<bool>(), 0..SIZE.area(), 0..9).prop_map(|(is_ann, cell, kind)| {
        let Pos { x, y } = SIZE.pos(cell);
        let action = match kind {
            0 => Action::Bomb { x, y },
            1 => Action::Chord { x, y },
            2 => Action::Lay { x, y, mine: false },
            3 => Action::Hint,
            4 => Action::Odds,
            5 => Action::Mark { x, y, mark: Mark::Flag },
            _ => Action::Open { x, y },
        };
        (if is_ann { ANN } else { BOB }, action)
    });
    prop::collection::vec(step, 1..24)
}

#[test]
fn a_claim_does_not_tell_that_an_absent_racer_is_out() {
    let heard = |moves: &[_]| {
        let variant = Variant { mode: Mode::Race, cascade: true, is_lenient: false };
        let mut test = begin(variant, &layout(0..MINES), false);
        play(&mut test, moves);
        test.disconnect(ANN);
        test.wait(60_000);
        let heard = [BOB, EVE].map(|viewer| transcript(&test, viewer));
        test.request(BOB, Request::Claim).unwrap();
        assert_eq!(test.clients[&BOB].view().state.game.result.as_ref().unwrap().winners, [BOB]);
        heard
    };
    let flag = Action::Mark { x: 0, y: 0, mark: Mark::Flag };
    let mine = Action::Open { x: 0, y: 0 };
    assert_eq!(heard(&[(ANN, flag)]), heard(&[(ANN, mine)]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn hidden_mines_change_no_message(first in layouts(), all_moves in moves(), cascade: bool, is_lenient: bool) {
        for &mode in Mode::ALL.iter().chain(&[Mode::Puzzle]) {
            let variant = Variant { mode, cascade, is_lenient };
            let played = |layout: &Layout, moves: &[_], takes_detour| {
                let mut test = begin(variant, layout, takes_detour);
                play(&mut test, moves);
                test
            };
            // Cut the moves off before the round ends. A shared board stays secret afterwards, so
            // it keeps all.
            let mut trial = begin(variant, &first, false);
            let length = all_moves.chunks(1).take_while(|step| {
                play(&mut trial, step);
                matches!(mode, Mode::Daily | Mode::Puzzle) || trial.room.data().rules().phase() != Phase::Over
            });
            let moves = &all_moves[..length.count()];
            let one = played(&first, moves, false);

            // Make a second layout: each mine that is neither revealed nor next to an open cell
            // moves to the next such cell.
            let fields = one.room.data().rules().replay_sources();
            let shows = |at: usize, kind: fn(u8) -> bool| fields.iter().any(|field| kind(field.shown[at]));
            let is_open = |at| shows(at, |shown| cell::number(shown).is_some());
            let is_unseen = |&at: &usize| !is_open(at) && !shows(at, cell::is_known_mine) && !SIZE.neighbours(at).any(is_open);
            let unseen: Vec<_> = (0..SIZE.area()).filter(is_unseen).collect();
            let moved = |mine| unseen.iter().position(|&at| at == mine).map_or(mine, |at| unseen[(at + 1) % unseen.len()]);
            let second = layout(first.mine_cells().map(moved));
            prop_assume!(first != second);

            let other = played(&second, moves, true);
            prop_assert!(transcript(&one, BOB).contains("\"headline\"") && transcript(&one, EVE).contains("\"headline\""));
            for viewer in [BOB, EVE].into_iter().chain((!mode.is_laid()).then_some(ANN)) {
                prop_assert_eq!(transcript(&one, viewer), transcript(&other, viewer), "in {:?}", mode);
            }
        }
    }

    #[test]
    fn of_a_racer_others_learn_only_the_progress(layout in layouts(), moves in moves(), is_lenient: bool) {
        let mut test = begin(Variant { mode: Mode::Race, cascade: true, is_lenient }, &layout, false);
        let heard_before = [BOB, EVE].map(|viewer| test.clients[&viewer].heard.len());
        for (_, action) in moves {
            if let Some(pos) = action.cell() { test.request(ANN, Request::Cursor(pos)).unwrap(); }
            play(&mut test, &[(ANN, action)]);
        }
        for (viewer, before) in [BOB, EVE].into_iter().zip(heard_before) {
            prop_assert!(test.clients[&viewer].view().boards[FIELD].cells().iter().all(|&shown| shown == cell::HIDDEN));
            for message in &test.clients[&viewer].heard[before..] {
                let message: Value = serde_json::from_str(message).unwrap();
                let opened = message["state"]["progress"][ANN.to_string()].as_u64();
                let progress = json!({"progress": {ANN.to_string(): opened}});
                prop_assert_eq!(&message, &json!({"type": "diff", "seq": message["seq"], "state": progress}));
            }
        }
    }
}
