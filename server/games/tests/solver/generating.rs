//! Dealt, filled and devious layouts, and the bot that plays them.

use std::collections::HashMap;

use rand::RngExt;
use sapper_games::Budget;
use sapper_games::minefield::{Clicks, Deal, Fill, Layout, devious, judge};
use sapper_games::minesweeper::self_play;
use sapper_protocol::Size;
use sapper_protocol::minesweeper::FirstClick;

use crate::{full, rng};

fn deal(width: usize, height: usize, mines: usize, first: usize) -> Deal {
    Deal { size: Size::new(width, height), mines, first, first_click: FirstClick::Opening }
}

/// Deals 200 times per `expected` layout, and checks that the layouts are uniformly distributed.
fn assert_even(expected: usize, mut deal: impl FnMut() -> Layout) {
    let mut counts = HashMap::new();
    (0..200 * expected).for_each(|_| *counts.entry(deal()).or_insert(0.0) += 1.0);
    assert_eq!(counts.len(), expected);
    let chi_square: f64 = counts.values().map(|count: &f64| (count - 200.0).powi(2) / 200.0).sum();
    let degrees = (expected - 1) as f64;
    assert!(
        chi_square < degrees + 5.0 * (2.0 * degrees).sqrt(),
        "{chi_square} for {degrees} degrees of freedom"
    );
}

#[test]
fn every_layout_that_keeps_the_promise_is_equally_likely() {
    // Five cells lie outside the corner's opening, so two mines have ten layouts.
    let rng = &mut rng(1);
    assert_even(10, || deal(3, 3, 2, 0).any(rng));
}

#[test]
fn every_fair_layout_is_equally_likely() {
    let (deal, rng) = (deal(5, 2, 2, 0), &mut rng(1));
    let all: std::collections::HashSet<Layout> = (0..2000).map(|_| deal.any(rng)).collect();
    let fair = all.iter().filter(|layout| judge(layout, 0, &mut full()).fair).count();
    assert!((2..all.len()).contains(&fair));
    assert_even(fair, || deal.no_guess(rng, &mut full()).unwrap());
}

#[test]
fn no_guess_boards_are_fair_from_any_first_cell_at_any_density() {
    let rng = &mut rng(1);
    for (width, height, mines) in [
        (9, 9, 10),
        (30, 16, 99),
        (30, 16, 170),
        (9, 9, 40),
        (9, 9, 72),
        (100, 100, 2000),
        (100, 100, 4000),
        (50, 50, 1500),
        (1, 30, 6),
        (3, 3, 0),
    ] {
        for _ in 0..8 {
            let first = rng.random_range(..width * height);
            let layout = deal(width, height, mines, first).no_guess(rng, &mut full()).unwrap();
            assert_eq!((layout.mines(), layout.board()[first]), (mines, b'0'));
            assert!(judge(&layout, first, &mut full()).fair, "{:?}", layout.rows());
        }
    }
}

#[test]
fn where_no_fair_board_is_found_none_is_dealt() {
    // In two rows, one mine beyond the opening is always a coin flip.
    let error = deal(4, 2, 1, 0).no_guess(&mut rng(1), &mut Budget::new(Budget::QUICK)).unwrap_err();
    assert!(error.to_string().contains("no 4x2 board with 1 mine that"), "{error}");
}

#[test]
fn a_seed_gives_the_same_board_until_the_generator_is_changed_on_purpose() {
    assert_eq!(
        deal(8, 3, 5, 0).no_guess(&mut rng(1), &mut full()).unwrap().rows().join("/"),
        "......../......*./*.*..*.*"
    );
}

#[test]
fn a_fill_crowds_the_start_only_when_it_must() {
    let draft = Layout::from_rows(&["....", "...*"]).unwrap();
    let fill = |mines| Fill { draft: draft.clone(), mines, start: Some(0) }.any(&mut rng(1)).rows();
    assert_eq!([fill(4), fill(7)], [["..**", "..**"], [".***", "****"]]);
}

#[test]
fn a_fair_fill_keeps_the_laid_mines_and_the_start() {
    let rng = &mut rng(1);
    for (width, height, mines, start) in [(8, 8, 10, None), (8, 8, 24, Some(27)), (30, 16, 150, None)] {
        let draft = deal(width, height, 4, 27).any(rng);
        let filled = Fill { draft: draft.clone(), mines, start }.fair(rng, &mut full());
        assert!(
            draft.mine_cells().all(|at| filled.layout.is_mine(at))
                && start.is_none_or(|it| it == filled.start)
        );
        assert!(filled.layout.mines() == mines && judge(&filled.layout, filled.start, &mut full()).fair);
    }
}

#[test]
fn a_devious_layout_is_fair_and_takes_a_dozen_real_deductions() {
    for seed in 0..20 {
        let laid = devious(Size::new(8, 8), 10, 15, &mut rng(seed), &mut full());
        let steps = judge(&laid.layout, laid.start, &mut full()).steps.unwrap();
        assert!(steps.non_trivial() >= 12 && laid.layout.mines() == 10, "{steps:?}");
    }
}

#[test]
fn clicks_are_openings_and_the_numbers_that_none_reaches() {
    let clicks = Clicks::of(&Layout::from_rows(&["..*...*.", "..*....."]).unwrap());
    assert_eq!((clicks.openings, clicks.lone_numbers), (vec![8, 12], vec![7, 14, 15]));
}

#[test]
fn the_bot_wins_about_as_often_as_is_possible_and_no_more() {
    let wins = |width, height, mines, games| {
        (0..games)
            .filter(|&game| self_play(Size::new(width, height), mines, FirstClick::Safe, &mut rng(game)))
            .count()
    };
    // The first cell leaves one mine among three cells that no number tells apart, so a third of games are
    // won.
    assert!((270..400).contains(&wins(2, 2, 1, 1000)));
    assert!((890..945).contains(&wins(9, 9, 10, 1000)));
}
