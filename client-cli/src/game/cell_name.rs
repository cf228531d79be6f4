//! Parses typed cell names.

use sapper_protocol::Pos;

/// Reads `c4`, `C 4`, `3 4` or `3,4`.
pub(crate) fn read_cell(text: &str) -> Result<Pos, &'static str> {
    let (column, row) = text.split_at(text.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let column = column.trim_end_matches([' ', ',']).to_ascii_lowercase();
    let is_lettered =
        (1..=2).contains(&column.len()) && column.bytes().all(|letter| letter.is_ascii_lowercase());
    let lettered = || column.bytes().fold(0, |x, letter| x * 26 + u32::from(letter - b'a') + 1);
    match (is_lettered.then(lettered).or_else(|| column.parse().ok()), row.parse::<u32>()) {
        (Some(x @ 1..), Ok(y @ 1..)) => Ok(Pos::new(i64::from(x) - 1, i64::from(y) - 1)),
        (Some(_), Ok(_)) => Err("that is off the board; columns and rows count from 1"),
        _ => Err("that is not a cell such as c4"),
    }
}
