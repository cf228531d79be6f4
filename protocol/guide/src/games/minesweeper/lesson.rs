//! The lesson: a small real board, with advice computed from its current state.

use sapper_protocol::minesweeper::{Settings, cell};
use sapper_protocol::{Board, GameSettings, Outcome};

use crate::model::{LessonMove, LessonStep};

/// Each step follows from a single number: a flag beside a 1, a lone safe cell, a chord,
/// and a flag beside a 2.
const LAYOUT: [&str; 5] = ["......", "....*.", "....**", "......", "..*..."];

/// What to do next, and why.
pub(super) type Advice = (String, Option<LessonStep>);

/// The game to create for the lesson.
pub fn lesson() -> GameSettings {
    let layout = Some(LAYOUT.map(String::from).into());
    GameSettings::Minesweeper(Settings {
        layout,
        hints: Some(false),
        lesson: Some(true),
        ..Settings::default()
    })
}

pub(super) fn advice(field: &Board, outcome: Option<Outcome>) -> Advice {
    match outcome {
        Some(Outcome::Cleared) => {
            ("Every safe cell is open: you have won. That is all there is to know.".into(), None)
        }
        Some(_) => ("Opening a mine loses the round. No harm done: begin again.".into(), None),
        None => next_step(field),
    }
}

fn next_step(field: &Board) -> Advice {
    let size = field.size();
    let advise = |text, action, at, clue: Option<usize>| {
        (text, Some(LessonStep { action, cell: size.pos(at), clue: clue.map(|clue| size.pos(clue)) }))
    };
    let is_mine = |at: usize| {
        LAYOUT.get(at / size.width).and_then(|row| row.as_bytes().get(at % size.width)) == Some(&cell::MINE)
    };
    if let Some(at) = (0..size.area()).find(|&at| field[at] == cell::FLAG && !is_mine(at)) {
        return advise(
            format!("No number proves a mine at {}. Take that flag off.", size.pos(at)),
            LessonMove::Flag,
            at,
            None,
        );
    }
    let clues = (0..size.area()).filter_map(|at| {
        let hidden = |&other: &usize| cell::can_open(field[other]);
        let flags = size.neighbours(at).filter(|&other| field[other] == cell::FLAG).count();
        let number = usize::from(cell::number(field[at])?);
        let hidden = size.neighbours(at).filter(hidden);
        Some((at, number, number.checked_sub(flags)?, hidden.clone().next()?, hidden.count()))
    });
    if let Some((at, number, _, first, hidden)) = clues.clone().find(|clue| clue.2 == 0) {
        let known = format!("The {number} at {} has its mines flagged", size.pos(at));
        return match hidden {
            1 => advise(
                format!("{known}, so {} is safe. Open it.", size.pos(first)),
                LessonMove::Open,
                first,
                Some(at),
            ),
            _ => advise(
                format!("{known}. A chord on it opens all the rest around it at once."),
                LessonMove::Chord,
                at,
                Some(at),
            ),
        };
    }
    if let Some((at, number, _, first, _)) = clues.clone().find(|clue| clue.2 == clue.4) {
        let clue = size.pos(at);
        let mine = size.pos(first);
        let text = format!(
            "A number counts the mines that touch it. The {number} at {clue} needs every hidden cell beside it, so {mine} is a mine. Flag it."
        );
        return advise(text, LessonMove::Flag, first, Some(at));
    }
    let safe = (0..size.area()).find(|&at| cell::number(field[at]).is_none() && !is_mine(at)).unwrap_or(0);
    let text = format!(
        "Four cells hide mines, and you win by opening all the others. Open {}, which is safe.",
        size.pos(safe)
    );
    advise(text, LessonMove::Open, safe, None)
}
