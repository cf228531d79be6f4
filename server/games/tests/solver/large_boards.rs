//! Where counts overflow, and where counting must give up.

use std::sync::Arc;

use rand::RngExt;
use sapper_games::minefield::{Layout, Unsolved, VisibleBoard, judge, probabilities};
use sapper_games::{Budget, TooHard};
use sapper_protocol::{Board, Size};

use crate::{full, rng};

#[test]
fn odds_stay_exact_where_the_layouts_outnumber_any_float() {
    // Each 1 has its own eight neighbours, so there are 8 to the 1089th layouts for them alone.
    let mut field = Board::filled(Size::new(100, 100), b'#');
    (1..99)
        .step_by(3)
        .flat_map(|y| (1..99).step_by(3).map(move |x| y * 100 + x))
        .for_each(|at| field[at] = b'1');
    let odds = probabilities(&VisibleBoard::new(&field, 1089 + 50), &mut full()).unwrap();
    assert!((odds[0].unwrap() - 1.0 / 8.0).abs() < 1e-12);
    assert!((odds[99].unwrap() - 50.0 / 199.0).abs() < 1e-12);
}

#[test]
fn on_a_large_position_the_odds_add_up_to_the_mines_and_never_call_a_mine_safe() {
    let (size, rng) = (Size::new(100, 100), &mut rng(1));
    let mut layout = Layout::empty(size);
    let mut field = Board::filled(size, b'#');
    (0..size.area()).for_each(|at| layout.set(at, rng.random_ratio(1, 4)));
    (0..size.area())
        .filter(|&at| !layout.is_mine(at) && at / 100 % 4 == 1)
        .for_each(|at| field[at] = layout.board()[at]);
    let odds = probabilities(&VisibleBoard::new(&field, layout.mines()), &mut full()).unwrap();
    assert!((odds.iter().flatten().sum::<f64>() - layout.mines() as f64).abs() < 1e-6);
    assert!((0..size.area()).all(|at| odds[at] != Some(if layout.is_mine(at) { 0.0 } else { 1.0 })));
}

#[test]
fn a_lattice_of_numbers_is_too_hard_rather_than_a_hang() {
    for side in [21, 99] {
        let mut field = Board::filled(Size::new(side, side), b'#');
        (1..side)
            .step_by(2)
            .flat_map(|y| (1..side).step_by(2).map(move |x| y * side + x))
            .for_each(|at| field[at] = b'3');
        assert_eq!(
            probabilities(&VisibleBoard::new(&field, side * side / 4), &mut full()),
            Err(Unsolved::TooHard(TooHard))
        );
    }
}

#[test]
fn a_verdict_that_is_cut_short_says_so_and_claims_nothing() {
    let layout = Layout::from_rows(&["*...", "....", "...."]).unwrap();
    for mut budget in [Budget::new(1), full().cancelled_by(Arc::new(true.into()))] {
        let verdict = judge(&layout, 11, &mut budget);
        assert!(verdict.too_hard && !verdict.fair && budget.was_short());
    }
    assert!(judge(&layout, 11, &mut full()).fair);
}
