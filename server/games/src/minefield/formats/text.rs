//! Text as editors and spreadsheets save it.

use sapper_protocol::text_file;

use super::{FormatError, MAX_BYTES};

/// A line that is not blank.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    /// The line number, from 1.
    pub(super) number: usize,
    /// The line, trimmed.
    pub(super) text: &'a str,
    /// The untrimmed line, since a tab at either end may stand for an empty cell.
    pub(super) whole: &'a str,
}

/// `None` for bytes that are not text.
pub(super) fn decode(bytes: &[u8]) -> Result<Option<String>, FormatError> {
    if bytes.len() > MAX_BYTES {
        return Err(FormatError::new(format!(
            "it is longer than {} MiB, which no board is",
            MAX_BYTES >> 20
        )));
    }
    // Word processors turn three dots into an ellipsis.
    let text = text_file::decode(bytes).replace(['\u{feff}', '\u{200b}'], "").replace('…', "...");
    if text.trim().is_empty() {
        return Err(FormatError::new("it is empty"));
    }
    Ok((!text.contains(|c: char| c.is_control() && !c.is_whitespace())).then_some(text))
}

pub(super) fn lines(text: &str) -> Vec<Line<'_>> {
    let all = text.lines().zip(1..).map(|(whole, number)| Line { number, text: whole.trim(), whole });
    all.filter(|line| !line.text.is_empty() || line.whole.contains('\t')).collect()
}

/// Whether `c` only separates cells.
pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '|' | '"' | '\'' | '[' | ']')
}

/// The rows among `lines`, without a title before them or a note after.
pub(super) fn rows_among<'a, 'b>(
    mut lines: &'b [Line<'a>],
    is_cell: impl Fn(char) -> bool,
) -> &'b [Line<'a>] {
    while let [first, rest @ ..] = lines
        && is_prose(first, rest.first(), &is_cell)
    {
        lines = rest;
    }
    while let [rest @ .., last] = lines
        && is_prose(last, rest.last(), &is_cell)
    {
        lines = rest;
    }
    lines
}

/// Whether `line` is a title or a note. A row with a typo must not count, or it would be dropped silently.
fn is_prose(line: &Line, neighbour: Option<&Line>, is_cell: &impl Fn(char) -> bool) -> bool {
    let count = |line: &Line, wanted: &dyn Fn(char) -> bool| {
        line.text.chars().filter(|&c| !is_separator(c) && wanted(c)).count()
    };
    let marks = count(line, &|_| true);
    let cells = count(line, is_cell);
    let letters = count(line, &char::is_alphabetic);
    let is_fence = marks > 2 && count(line, &|c| matches!(c, '`' | '=' | '~')) == marks;
    let has_words = match count(line, &|c| c.is_alphabetic() && !is_cell(c)) {
        0 => false,
        1 => 2 * letters > marks && line.text.starts_with(char::is_uppercase),
        2 => 2 * letters > marks,
        _ => true,
    };
    let words = line.text.split(is_separator).filter(|word| !word.is_empty());
    let lone_cells = words.clone().filter(|word| word.len() == 1 && word.chars().all(is_cell)).count();
    let is_spaced_row = lone_cells >= 2 && 2 * lone_cells > words.count();
    let is_as_wide = neighbour.is_some_and(|next| count(next, is_cell) == marks);
    let is_tight_row = 2 * cells >= marks && !line.text.contains(' ') && is_as_wide;
    is_fence || (has_words && !is_spaced_row && !is_tight_row)
}

/// Reads numbers joined by `x`, such as `9x9x10`.
pub(super) fn dimensions<const N: usize>(text: &str) -> Option<[usize; N]> {
    let numbers = text.trim_matches(is_separator).split(['x', 'X', '×']).map(|part| {
        let part = part.trim();
        // A number that overflows becomes `usize::MAX`, so that it is refused as too large a size.
        (!part.is_empty() && part.bytes().all(|digit| digit.is_ascii_digit()))
            .then(|| part.parse().unwrap_or(usize::MAX))
    });
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}
