//! The tutorial: a small real board, with advice computed from its current state.

use sapper_protocol::minesweeper::{Settings, cell};
use sapper_protocol::{Board, GameSettings, Outcome, Pos};

use crate::game::input::CellInput;
use crate::game::view::RoomView;

/// Each step follows from a single number: a flag beside a 1, a lone safe cell, a chord,
/// and a flag beside a 2.
const LAYOUT: [&str; 5] = ["......", "....*.", "....**", "......", "..*..."];

/// What to do next, and why.
pub(crate) struct Advice {
    pub(crate) text: String,
    pub(crate) step: Option<(CellInput, Pos)>,
    /// The number cell that justifies the step.
    pub(crate) clue: Option<Pos>,
}

pub(crate) fn settings() -> GameSettings {
    let layout = Some(LAYOUT.map(String::from).into());
    GameSettings::Minesweeper(Settings { layout, hints: Some(false), ..Settings::default() })
}

/// `None` outside the lesson.
pub(crate) fn advice(view: &RoomView) -> Option<Advice> {
    let say = |text: &str| Advice { text: text.into(), step: None, clue: None };
    Some(match view.game().result.as_ref().map(|result| result.outcome) {
        _ if !view.is_lesson => return None,
        Some(Outcome::Cleared) => say("Every safe cell is open: you have won. That is all there is to know."),
        Some(_) => say("Opening a mine loses the round. No harm done: begin again."),
        None => next_step(view.field()),
    })
}

fn next_step(field: &Board) -> Advice {
    let size = field.size();
    let advise = |text, input, at, clue: Option<usize>| Advice {
        text,
        step: Some((input, size.pos(at))),
        clue: clue.map(|clue| size.pos(clue)),
    };
    let is_mine = |at: usize| {
        LAYOUT.get(at / size.width).and_then(|row| row.as_bytes().get(at % size.width)) == Some(&cell::MINE)
    };
    if let Some(at) = (0..size.area()).find(|&at| field[at] == cell::FLAG && !is_mine(at)) {
        return advise(
            format!("No number proves a mine at {}. Take that flag off.", size.pos(at)),
            CellInput::Flag,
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
                CellInput::Press,
                first,
                Some(at),
            ),
            _ => advise(
                format!("{known}. A chord on it opens all the rest around it at once."),
                CellInput::Chord,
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
        return advise(text, CellInput::Flag, first, Some(at));
    }
    let safe = (0..size.area()).find(|&at| cell::number(field[at]).is_none() && !is_mine(at)).unwrap_or(0);
    let text = format!(
        "Four cells hide mines, and you win by opening all the others. Open {}, which is safe.",
        size.pos(safe)
    );
    advise(text, CellInput::Press, safe, None)
}
