//! Compares the rules with a second, naive implementation.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sapper_protocol::minesweeper::LAYOUT;
use sapper_protocol::{Action, Mark, Outcome};
use serde_json::json;

use crate::test_game::{ANN, TestGame, open};

type Cells = BTreeSet<(i64, i64)>;

const WIDTH: i64 = 6;
const HEIGHT: i64 = 5;

#[derive(Default)]
struct Model {
    cascade: bool,
    mines: Cells,
    open: Cells,
    flags: Cells,
    questions: Cells,
}

fn around((x, y): (i64, i64)) -> Cells {
    let all = (0..WIDTH).flat_map(|x| (0..HEIGHT).map(move |y| (x, y)));
    all.filter(|&(a, b)| (a - x).abs().max((b - y).abs()) == 1).collect()
}

fn rows(cell: impl Fn((i64, i64)) -> char) -> Vec<String> {
    (0..HEIGHT).map(|y| (0..WIDTH).map(|x| cell((x, y))).collect()).collect()
}

impl Model {
    fn number(&self, cell: (i64, i64)) -> usize {
        (&around(cell) & &self.mines).len()
    }

    fn open(&mut self, cell: (i64, i64)) {
        let opened = !self.flags.contains(&cell) && self.open.insert(cell);
        if opened && self.cascade && !self.mines.contains(&cell) && self.number(cell) == 0 {
            around(cell).into_iter().for_each(|other| self.open(other));
        }
    }

    fn act(&mut self, action: &Action) {
        match *action {
            Action::Open { x, y } => self.open((x, y)),
            Action::Chord { x, y }
                if self.open.contains(&(x, y))
                    && (&around((x, y)) & &self.flags).len() == self.number((x, y)) =>
            {
                around((x, y)).into_iter().for_each(|other| self.open(other));
            }
            Action::Mark { x, y, mark } if !self.open.contains(&(x, y)) => {
                for (set, kind) in [(&mut self.flags, Mark::Flag), (&mut self.questions, Mark::Question)] {
                    set.remove(&(x, y));
                    set.extend((mark == kind).then_some((x, y)));
                }
            }
            _ => {}
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        let all_open = (self.open.len() + self.mines.len()) as i64 == WIDTH * HEIGHT;
        if self.open.is_disjoint(&self.mines) {
            all_open.then_some(Outcome::Cleared)
        } else {
            Some(Outcome::Exploded)
        }
    }

    fn field(&self) -> Vec<String> {
        let outcome = self.outcome();
        rows(|cell| {
            match (self.mines.contains(&cell), self.open.contains(&cell), self.flags.contains(&cell)) {
                (true, true, _) => 'X',
                (false, true, _) => char::from(b'0' + self.number(cell) as u8),
                (false, _, true) if outcome.is_some() => '!',
                (_, _, true) => 'F',
                (true, ..) if outcome == Some(Outcome::Cleared) => 'F',
                (true, ..) if outcome.is_some() => '*',
                _ if self.questions.contains(&cell) => '?',
                _ => '#',
            }
        })
    }
}

fn moves() -> impl Strategy<Value = Action> {
    (0..WIDTH, 0..HEIGHT, 0..9).prop_map(|(x, y, kind)| match kind {
        0 | 1 => Action::Mark { x, y, mark: Mark::Flag },
        2 => Action::Mark { x, y, mark: Mark::Question },
        3 => Action::Mark { x, y, mark: Mark::None },
        4 | 5 => Action::Open { x, y },
        _ => Action::Chord { x, y },
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_move_does_what_the_model_says(
        mines in prop::collection::btree_set((0..WIDTH, 0..HEIGHT), 0..6),
        cascade: bool,
        actions in prop::collection::vec(moves(), 0..60),
    ) {
        let layout = rows(|cell| if mines.contains(&cell) { '*' } else { '.' });
        let mut game = TestGame::new(json!({"layout": layout, "cascade": cascade}));
        let mut model = Model { cascade, mines, ..Model::default() };
        for action in actions {
            model.act(&action);
            prop_assert_eq!(game.play(ANN, [action]).field(), model.field());
            prop_assert_eq!(game.result().map(|result| result.0), model.outcome());
            if model.outcome().is_some() {
                break;
            }
            prop_assert_eq!(game.details(None).mines_left, model.mines.len() as i64 - model.flags.len() as i64);
        }
    }

    #[test]
    fn a_dealt_board_has_all_its_mines_and_an_opening(
        (width, height, x, y) in (1..12i64, 1..12i64).prop_flat_map(|(w, h)| (Just(w), Just(h), 0..w, 0..h)),
        fullness in 0..=4i64,
    ) {
        let mines = (width * height - width.min(3) * height.min(3)) * fullness / 4;
        let mut game = TestGame::new(json!({"width": width, "height": height, "mines": mines}));
        prop_assert_eq!(game.play(ANN, [open(x, y)]).field()[y as usize].as_bytes()[x as usize], b'0');
        if game.result().is_none() {
            game.play(ANN, [Action::Resign]);
        }
        prop_assert_eq!(game.board(None, LAYOUT).unwrap().concat().matches('*').count() as i64, mines);
    }
}
