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
    /// Whether a blank line stands right above it.
    pub(super) follows_blank: bool,
}

impl Line<'_> {
    /// The line in the same place with other content, so that errors still name the right line.
    pub(super) fn with<'b>(&self, whole: &'b str) -> Line<'b> {
        Line { number: self.number, text: whole.trim(), whole, follows_blank: self.follows_blank }
    }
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
    Ok((!text.contains(is_control)).then_some(text))
}

/// Names the first control character, if the bytes are text apart from a few, such as a terminal's colours.
pub(super) fn refuse_controls(bytes: &[u8]) -> Option<FormatError> {
    let text = str::from_utf8(bytes).ok().filter(|text| 5 * text.matches(is_control).count() < text.len())?;
    let (control, number) = text
        .lines()
        .zip(1..)
        .find_map(|(line, number)| Some((line.chars().find(|&c| is_control(c))?, number)))?;
    let cause = format!("this has the control character {control:?}; save the board as plain text");
    Some(FormatError { line: Some(number), cause })
}

fn is_control(c: char) -> bool {
    c.is_control() && !c.is_whitespace()
}

pub(super) fn lines(text: &str) -> Vec<Line<'_>> {
    let mut lines: Vec<Line> = Vec::new();
    for (whole, number) in text.lines().zip(1..) {
        if !whole.trim().is_empty() || whole.contains('\t') {
            let follows_blank = lines.last().is_some_and(|above| above.number + 1 < number);
            lines.push(Line { number, text: whole.trim(), whole, follows_blank });
        }
    }
    lines
}

/// Whether `c` only separates cells.
pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '|' | '"' | '\'' | '[' | ']')
}

/// Whether `c` ends a field of a spreadsheet, which may be empty.
pub(super) fn is_delimiter(c: char) -> bool {
    matches!(c, ',' | ';' | '\t')
}

/// The runs of characters between separators.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// How many characters are not separators.
pub(super) fn marks(text: &str) -> usize {
    text.chars().filter(|&c| !is_separator(c)).count()
}

/// Finds the line `key: value`, and returns it with the value.
pub(super) fn value_of<'a>(lines: &'a [Line], key: &str) -> Option<(&'a Line<'a>, &'a str)> {
    lines.iter().find_map(|line| {
        let (name, value) = line.text.split_once(':')?;
        name.trim().eq_ignore_ascii_case(key).then(|| (line, value.trim()))
    })
}

/// Checks each `key: value` line of `header` against the number found in the board.
pub(super) fn check_stated(header: &[Line], numbers: [(&str, usize); 3]) -> Result<(), FormatError> {
    for (key, found) in numbers {
        if let Some((line, _)) = value_of(header, key).filter(|(_, stated)| stated.parse() != Ok(found)) {
            let cause = format!("the board below does not match this; it has {key}: {found}");
            return Err(FormatError::new(cause).at(line));
        }
    }
    Ok(())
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
