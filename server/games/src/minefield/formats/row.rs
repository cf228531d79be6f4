//! Splits a grid's lines into rows of cells.

use super::FormatError;
use super::grid::is_cell_or_start;
use super::text::{Line, is_delimiter, is_separator, marks, words};

/// Stands for an empty field between two delimiters.
pub(super) const BLANK: char = ' ';

/// The cells read from one line of text.
pub(super) struct Row<'a> {
    pub(super) line: Line<'a>,
    pub(super) cells: Vec<char>,
}

impl Row<'_> {
    /// The cells without the blanks at either end.
    pub(super) fn trimmed(&self) -> &[char] {
        let first = self.cells.iter().position(|&c| c != BLANK).unwrap_or(self.cells.len());
        &self.cells[first..self.cells.iter().rposition(|&c| c != BLANK).map_or(first, |last| last + 1)]
    }
}

/// One row for each line, except that rows may share a line, as they do in JSON.
pub(super) fn read<'a>(lines: &[Line<'a>]) -> Result<Vec<Row<'a>>, FormatError> {
    let arrays = divide_each(lines, |line| divide(line, ']'));
    let rows = divide_each(&arrays, |line| {
        let separators = match arrays.len() {
            1 => ";|,\t ",
            _ if line.text.contains('"') => ",",
            _ => "",
        };
        separators.chars().filter_map(|separator| divide(line, separator)).find(|parts| parts.len() > 1)
    });
    rows.into_iter().map(split).collect()
}

/// Replaces each line with its parts, if it has any.
fn divide_each<'a>(
    lines: &[Line<'a>],
    parts_of: impl Fn(&Line<'a>) -> Option<Vec<Line<'a>>>,
) -> Vec<Line<'a>> {
    let mut divided = Vec::with_capacity(lines.len());
    for line in lines {
        match parts_of(line) {
            Some(parts) => divided.extend(parts),
            None => divided.push(*line),
        }
    }
    divided
}

/// The parts of `line` between `separator`s, if each has several cells.
fn divide<'a>(line: &Line<'a>, separator: char) -> Option<Vec<Line<'a>>> {
    if !line.text.contains(separator) {
        return None;
    }
    let inside_array = |part: &'a str| match part.rsplit_once('[') {
        Some((before, inside)) if marks(before) == 0 => Some(inside),
        _ => (marks(part) > 0).then_some(part),
    };
    let as_row = |part: &'a str| {
        let is_number = number(part.trim_matches(is_separator)).is_some() && !part.contains(is_delimiter);
        Some(line.with(part)).filter(|&row| !is_number && split(row).is_ok_and(|row| row.cells.len() > 1))
    };
    let parts: Option<Vec<Line>> = line.text.split(separator).filter_map(inside_array).map(as_row).collect();
    parts.filter(|parts| !parts.is_empty())
}

fn split(line: Line) -> Result<Row, FormatError> {
    // Alone on its line, `-1` or `1.0` is a row of cells.
    let has_numbers = line.whole.contains(is_delimiter) || words(line.text).nth(1).is_some();
    let mut cells = Vec::new();
    for field in line.whole.split(is_delimiter) {
        let before = cells.len();
        let signs = words(field).map(|word| number(word).filter(|_| has_numbers).unwrap_or(word));
        for c in signs.flat_map(str::chars) {
            if !is_cell_or_start(c) {
                let cause = format!(
                    "cell {} is {c:?}, which is neither a mine (* x M) nor safe (. 0 o - _)",
                    cells.len() + 1
                );
                return Err(FormatError::new(cause).at(&line));
            }
            cells.push(c);
        }
        if cells.len() == before {
            cells.push(BLANK);
        }
    }
    Ok(Row { line, cells })
}

/// The cell that a number stands for. Programs write -1 for a mine, and may write 1 as `1.`, `1.0` or `1.00e+00`.
fn number(word: &str) -> Option<&str> {
    let digits = word.trim_end_matches("e+00").trim_end_matches("E+00");
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_whole = fraction.bytes().all(|digit| digit == b'0');
    match whole.as_bytes() {
        b"-1" if is_whole => Some("*"),
        [b'0'..=b'9'] if is_whole => Some(whole),
        _ => None,
    }
}
