//! Until a round is over, two layouts that agree on the opened cells are told apart by no message
//! that a sweeper or a watcher gets.

use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;
use sapper_games::minesweeper::Layout;
use sapper_protocol::minesweeper::{FIELD, cell};
use sapper_protocol::{Action, Details, Mark, Phase, PlayerId, Pos, Size};
use serde_json::json;

use super::stage;
use crate::room::stage::{ANN, BOB, EVE, Stage};
use crate::room::{Intent, Request};

const SIZE: Size = Size::new(7, 6);
const MINES: usize = 9;

fn layout(mines: impl IntoIterator<Item = usize>) -> Layout {
    let mut layout = Layout::empty(SIZE);
    mines.into_iter().for_each(|cell| layout.set(cell, true));
    layout
}

fn act(stage: &mut Stage, player: PlayerId, action: Action) {
    stage.request(player, Request::Act(action)).unwrap();
}

/// A round in play over `layout`, and its sweeper. A layer who `dithers` takes another way there.
fn begin(is_duel: bool, cascade: bool, layout: &Layout, dithers: bool) -> (Stage, PlayerId) {
    if !is_duel {
        let mut stage = stage(json!({"layout": layout.rows(), "cascade": cascade}));
        stage.enter(EVE, Intent::Watch);
        return (stage, ANN);
    }
    let (width, height) = (SIZE.width, SIZE.height);
    let settings = json!({"mode": "duel", "width": width, "height": height, "mines": MINES, "cascade": cascade, "fair": false, "hints": true});
    let mut stage = stage(settings);
    stage.enter(BOB, Intent::Play);
    stage.enter(EVE, Intent::Watch);
    if dithers {
        for edit in [Action::Start { x: 1, y: 1 }, Action::Fill, Action::Undo, Action::Clear] {
            act(&mut stage, ANN, edit);
        }
    }
    for Pos { x, y } in layout.mine_cells().map(|cell| SIZE.pos(cell)) {
        stage.request(ANN, Request::Cursor(Pos { x, y })).unwrap();
        act(&mut stage, ANN, Action::Lay { x, y, mine: true });
    }
    act(&mut stage, ANN, Action::Seal);
    act(&mut stage, BOB, Action::Ready);
    stage.request(ANN, Request::Cursor(SIZE.pos(layout.mine_cells().next().unwrap()))).unwrap();
    (stage, BOB)
}

fn transcript(stage: &Stage, player: PlayerId) -> String {
    let client = &stage.clients[&player];
    let Details::Minesweeper(details) = &client.view().state.game.details else { unreachable!() };
    client.heard.join("\n").replace(details.commitment.as_deref().unwrap_or("no commitment"), "")
}

fn moves() -> impl Strategy<Value = Vec<Action>> {
    let step = (0..SIZE.area(), 0..6).prop_map(|(cell, kind)| {
        let Pos { x, y } = SIZE.pos(cell);
        match kind {
            0 => Action::Open { x, y },
            1 => Action::Chord { x, y },
            2 => Action::Lay { x, y, mine: false },
            3 => Action::Hint,
            4 => Action::Odds,
            _ => Action::Mark { x, y, mark: Mark::Flag },
        }
    });
    prop::collection::vec(step, 1..12)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn hidden_mines_change_no_message(
        mines in subsequence((0..SIZE.area()).collect::<Vec<_>>(), MINES),
        mut moves in moves(),
        is_duel: bool,
        cascade: bool,
    ) {
        let first = layout(mines);
        let play = |layout: &Layout, moves: &[Action], dithers| {
            let (mut stage, sweeper) = begin(is_duel, cascade, layout, dithers);
            for action in moves {
                // Refusals are part of the transcript.
                let _ = stage.request(sweeper, Request::Act(action.clone()));
            }
            (stage, sweeper)
        };
        while play(&first, &moves, false).0.room.table().rules().phase() == Phase::Over {
            moves.pop();
        }
        let (one, sweeper) = play(&first, &moves, false);

        // The mines that touch no open cell move round by one place.
        let field = &one.clients[&EVE].view().boards[FIELD];
        let is_open = |cell| cell::number(field[cell]).is_some();
        let unseen: Vec<_> = (0..SIZE.area()).filter(|&cell| !is_open(cell) && !SIZE.neighbours(cell).any(is_open)).collect();
        let moved = |mine| unseen.iter().position(|&cell| cell == mine).map_or(mine, |at| unseen[(at + 1) % unseen.len()]);
        let second = layout(first.mine_cells().map(moved));
        prop_assume!(first != second);

        let (other, _) = play(&second, &moves, true);
        for viewer in [sweeper, EVE] {
            prop_assert_eq!(transcript(&one, viewer), transcript(&other, viewer));
        }
    }
}
