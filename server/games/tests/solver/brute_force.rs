//! Compares the solver with brute force, on boards small enough to try every layout.

use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;
use sapper_games::minefield::{Layout, Unsolved, VisibleBoard, hint, judge, probabilities};
use sapper_protocol::minesweeper::{Reasoning, cell};
use sapper_protocol::{Board, Size};

use crate::full;

/// Every layout with `mines` mines that keeps off the open cells and fits those in `clues`.
fn fitting(field: &Board, mines: usize, clues: &[usize]) -> Vec<u32> {
    let size = field.size();
    let mask = |cells: &mut dyn Iterator<Item = usize>| cells.fold(0u32, |mask, cell| mask | 1 << cell);
    let hidden = mask(&mut (0..size.area()).filter(|&at| field[at] == cell::HIDDEN));
    let clues: Vec<_> =
        clues.iter().map(|&at| (mask(&mut size.neighbours(at)), u32::from(field[at] - b'0'))).collect();
    let subsets = std::iter::successors(Some(hidden), |&subset| (subset > 0).then(|| (subset - 1) & hidden));
    let fits = |subset: &u32| clues.iter().all(|(around, number)| (subset & around).count_ones() == *number);
    subsets.filter(|subset| subset.count_ones() as usize == mines).filter(fits).collect()
}

fn open_cells(field: &Board) -> Vec<usize> {
    (0..field.size().area()).filter(|&at| field[at] != cell::HIDDEN).collect()
}

fn risks(field: &Board, mines: usize) -> Option<Vec<Option<f64>>> {
    let layouts = fitting(field, mines, &open_cells(field));
    let risk = |at: usize| {
        layouts.iter().filter(|&&mines| mines >> at & 1 == 1).count() as f64 / layouts.len() as f64
    };
    (!layouts.is_empty())
        .then(|| (0..field.size().area()).map(|at| (field[at] == cell::HIDDEN).then(|| risk(at))).collect())
}

/// A layout of at most 16 cells, and some of its safe cells.
fn boards() -> impl Strategy<Value = (Layout, Vec<usize>)> {
    prop::sample::select(vec![(4, 4), (5, 3), (3, 5), (8, 2), (1, 12), (3, 3)]).prop_flat_map(
        |(width, height)| {
            let size = Size::new(width, height);
            let shuffled = Just((0..size.area()).collect::<Vec<_>>()).prop_shuffle();
            (shuffled, 1..=size.area() * 2 / 5).prop_flat_map(move |(cells, mines)| {
                let mut layout = Layout::empty(size);
                cells[..mines].iter().for_each(|&at| layout.set(at, true));
                (Just(layout), subsequence(cells[mines..].to_vec(), 1..=(size.area() - mines) * 2 / 3))
            })
        },
    )
}

fn showing(layout: &Layout, open: &[usize]) -> Board {
    let mut field = Board::filled(layout.size(), cell::HIDDEN);
    open.iter().for_each(|&at| field[at] = layout.board()[at]);
    field
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn odds_are_exact_and_contradictions_are_noticed(
        (layout, open) in boards(),
        wrong_number in prop::option::weighted(0.2, b'0'..=b'4'),
        wrong_count in prop::option::weighted(0.2, 0..10usize),
    ) {
let mut field = showing(&layout, &open);
let mines = wrong_count.unwrap_or(layout.mines());
        field[open[0]] = wrong_number.unwrap_or(field[open[0]]);
        let found = probabilities(&VisibleBoard::new(&field, mines), &mut full());
        let Some(expected) = risks(&field, mines) else {
            prop_assert_eq!(found, Err(Unsolved::Impossible));
            return Ok(());
        };
        for (found, expected) in found.unwrap().into_iter().zip(expected) {
            prop_assert_eq!([None, Some(0.0), Some(1.0)].map(|it| it == found), [None, Some(0.0), Some(1.0)].map(|it| it == expected));
            prop_assert!((found.unwrap_or_default() - expected.unwrap_or_default()).abs() < 1e-12);
        }
    }

    #[test]
    fn a_verdict_is_what_opening_every_sure_cell_comes_to((layout, _) in boards()) {
        let size = layout.size();
        let start = (0..size.area()).filter(|&at| !layout.is_mine(at)).min_by_key(|&at| layout.board()[at]).unwrap();
        let mut open = vec![start];
        let last_risks = loop {
            let risks = risks(&showing(&layout, &open), layout.mines()).unwrap();
            let before = open.len();
            open.extend((0..size.area()).filter(|&at| risks[at] == Some(0.0)));
            if open.len() == before {
                break risks;
            }
        };
        let undecided = (0..size.area()).filter(|&at| last_risks[at].is_some_and(|risk| risk < 1.0)).map(|at| size.pos(at));
        let verdict = judge(&layout, start, &mut full());
        prop_assert_eq!((verdict.fair, verdict.too_hard), (open.len() == layout.safe_cells(), false));
        prop_assert_eq!(verdict.undecided.unwrap_or_default(), undecided.collect::<Vec<_>>());
    }

    #[test]
    fn a_hint_is_the_safest_cell_and_its_clues_alone_prove_it((layout, open) in boards()) {
        let (field, size) = (showing(&layout, &open), layout.size());
        let hint = hint(&VisibleBoard::new(&field, layout.mines()), &mut full()).unwrap();
let risks = risks(&field, layout.mines()).unwrap();
let at = size.cell(hint.cell).unwrap();
        prop_assert_eq!(risks[at], risks.iter().flatten().copied().min_by(f64::total_cmp));
        prop_assert_eq!((hint.risk_permille == 0, hint.reasoning.is_some()), (risks[at] == Some(0.0), risks[at] == Some(0.0)));

        let clues: Vec<usize> = hint.clues.iter().map(|&clue| size.cell(clue).unwrap()).collect();
        let counts = match hint.reasoning {
            None => 1..1,
            Some(Reasoning::Count) => layout.mines()..layout.mines() + 1,
            Some(_) => 0..size.area(),
        };
        for mines in counts {
            prop_assert!(fitting(&field, mines, &clues).iter().all(|mines| mines >> at & 1 == 0), "{:?}", hint);
        }
    }
}

#[test]
fn each_kind_of_reasoning_is_named_with_only_the_numbers_that_it_needs() {
    let cases: [(&[&str], usize, Reasoning, usize); 4] = [
        (&["1#1#", "11##"], 1, Reasoning::Single, 2),
        (&["####", "111#"], 2, Reasoning::Pair, 2),
        (&["#####", "#121#", "#####"], 2, Reasoning::Chain, 3),
        (&["1###", "####"], 1, Reasoning::Count, 1),
    ];
    for (rows, mines, reasoning, clues) in cases {
        let found = hint(&VisibleBoard::new(&Board::from_rows(rows).unwrap(), mines), &mut full());
        assert_eq!(
            found.map(|hint| (hint.reasoning, hint.clues.len())),
            Ok((Some(reasoning), clues)),
            "{rows:?}"
        );
    }
}
