//! Splits a grid's lines into rows of cells.

use super::FormatError;
use super::grid::{START, is_cell};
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

/// One row for each line. A single line may hold all the rows, as a JSON array does.
pub(super) fn read<'a>(lines: &[Line<'a>]) -> Result<Vec<Row<'a>>, FormatError> {
    let [line] = lines else { return lines.iter().copied().map(split).collect() };
    let arrays = line.text.split(']').map(|array| array.trim_matches(is_separator));
    let arrays: Vec<&str> = arrays.filter(|array| !array.is_empty()).collect();
    let parts = if arrays.len() > 1 { arrays } else { words(line.text).collect() };
    if parts.len() > 1 && parts.iter().all(|part| marks(part) > 1 && number(part).is_none()) {
        parts.into_iter().map(|part| split(line.with(part))).collect()
    } else {
        Ok(vec![split(*line)?])
    }
}

fn split(line: Line) -> Result<Row, FormatError> {
    let is_delimited = line.whole.contains(is_delimiter);
    let has_many_words = words(line.text).nth(1).is_some();
    let mut cells = Vec::new();
    for field in line.whole.split(is_delimiter) {
        let before = cells.len();
        // Without a delimiter, `-1` and `1.0` may just be cells in a row.
        let may_be_number = |word: &str| is_delimited || (has_many_words && word.starts_with("-1"));
        let signs = words(field).map(|word| number(word).filter(|_| may_be_number(word)).unwrap_or(word));
        for c in signs.flat_map(str::chars) {
            if !is_cell(c) && c != START {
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

/// The cell that a number of several characters stands for. Programs write -1 for a mine, and data frames
/// write 1 as 1.0.
fn number(word: &str) -> Option<&str> {
    match word {
        "-1" | "-1.0" => Some("*"),
        _ => word.strip_suffix(".0").filter(|digit| digit.len() == 1),
    }
}
