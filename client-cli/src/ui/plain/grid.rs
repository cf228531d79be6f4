//! Boards as lines of text.

use sapper_guide::analysis;
use sapper_protocol::{Board, Pos, Size};

/// Each cell takes `width` characters and a space. Longer column names are written vertically.
pub(crate) fn grid(size: Size, width: usize, cell: impl Fn(Pos) -> String) -> Vec<String> {
    let line = |label: String, cell: &dyn Fn(usize) -> String| {
        (0..size.width).fold(format!("{label:>3} "), |line, x| format!("{line} {:>width$}", cell(x)))
    };
    let letter = |from_end| {
        move |x| Pos::column_name(x).chars().nth_back(from_end).map(String::from).unwrap_or_default()
    };
    let mut lines: Vec<String> = match Pos::column_name(size.width - 1).len() {
        letters if letters > width => {
            (0..letters).rev().map(|from_end| line(String::new(), &letter(from_end))).collect()
        }
        _ => vec![line(String::new(), &Pos::column_name)],
    };
    lines
        .extend((0..size.height).map(|y| line((y + 1).to_string(), &|x| cell(Pos::new(x as i64, y as i64)))));
    lines
}

pub(crate) fn odds_grid(field: &Board, probabilities: &[Option<f64>]) -> Vec<String> {
    let cell = |pos| match field.size().cell(pos).and_then(|cell| *probabilities.get(cell)?) {
        Some(1.0) => "*".into(),
        Some(probability) => format!("{}%", analysis::risk(probability)),
        None => field.get(pos).map(|shown| char::from(shown).into()).unwrap_or_default(),
    };
    grid(field.size(), 3, cell)
}
