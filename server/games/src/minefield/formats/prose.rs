//! Tells the rows of a board from the titles and notes around it.

use std::collections::BTreeSet;

use super::labels::lettered_columns;
use super::text::{Line, is_delimiter, is_separator, marks, words};

/// The rows among `lines`, without a title before them or a note after. A line that could be a row is kept,
/// so that the caller refuses it by its number.
pub(super) fn rows_among<'a, 'b>(lines: &'b [Line<'a>], is_cell: impl Fn(char) -> bool) -> &'b [Line<'a>] {
    let (mut first, mut end) = (0, lines.len());
    while first < end && is_prose(&lines[first], lines.get(first + 1), &is_cell) {
        first += 1;
    }
    while first < end && is_prose(&lines[end - 1], lines[first..end - 1].last(), &is_cell) {
        end -= 1;
    }
    let width = lines[first..end].iter().map(|row| marks(row.text)).max();
    let is_doubtful = |line: &Line| could_be_row(line, width);
    let first = lines[..first].iter().position(is_doubtful).unwrap_or(first);
    let end = lines[end..].iter().rposition(is_doubtful).map_or(end, |last| end + last + 1);
    &lines[first..end]
}

/// Whether a line that was left out of a board of this `width` could still be one of its rows. That is so
/// if it has a sign, a word or a field for each column, or if it holds most of a row among other text.
pub(super) fn resembles_row(line: &Line, width: usize, is_cell: impl Fn(char) -> bool) -> bool {
    let has_row = line.text.split(|c| !is_cell(c) && !is_separator(c)).any(|run| marks(run) >= width);
    let counts = [words(line.text).count(), line.whole.split(is_delimiter).count()];
    !is_decoration(line)
        && (has_row || has_most_of_a_row(line, width) || is_as_wide(line, width) || counts.contains(&width))
}

/// Whether several lines have no words, and are more than a frame that repeats one sign.
pub(super) fn has_rows(lines: &[Line], is_cell: impl Fn(char) -> bool) -> bool {
    let wordless = || lines.iter().filter(|line| line.text.chars().all(|c| is_cell(c) || !c.is_alphabetic()));
    let is_varied = |line: &Line| {
        let mut signs = line.text.chars().filter(|c| !c.is_whitespace());
        signs.next().is_some_and(|first| signs.any(|sign| sign != first))
    };
    wordless().count() > 1 && wordless().any(is_varied)
}

/// Whether three quarters of a row stand in the line: a few signs that repeat, spaced or in one word.
fn has_most_of_a_row(line: &Line, width: usize) -> bool {
    let words: Vec<&str> = words(line.text).collect();
    words.chunk_by(|left, right| marks(left) == 1 && marks(right) == 1).any(|run| {
        let signs = || run.iter().flat_map(|word| word.chars());
        let length = signs().count();
        let repeats = 2 * signs().collect::<BTreeSet<_>>().len() <= length;
        repeats && length > 2 && 4 * length >= 3 * width
    })
}

/// Whether a line has the shape of a row, whatever its letters. `width` is that of the undoubted rows.
fn could_be_row(line: &Line, width: Option<usize>) -> bool {
    let marks = marks(line.text);
    let count = words(line.text).count();
    if is_decoration(line) {
        false
    } else if count == marks && (count > 1 || line.whole.contains(is_delimiter)) {
        width == Some(marks) || !reads_as_words(line.text)
    } else {
        width.is_none_or(|width| is_as_wide(line, width)) && !reads_as_words(line.text)
    }
}

/// A row with wrong letters may also be a cell short or long.
fn is_as_wide(line: &Line, width: usize) -> bool {
    let marks = marks(line.text);
    width.abs_diff(marks) <= usize::from(words(line.text).count() == 1 && marks > 2)
}

fn is_decoration(line: &Line) -> bool {
    is_fence(line.text) || lettered_columns(line.text).is_some_and(|columns| columns > 1)
}

/// Words have vowels and varied letters, while a row repeats a few signs.
pub(super) fn reads_as_words(text: &str) -> bool {
    let letters = || text.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase);
    let kinds = letters().collect::<BTreeSet<_>>().len();
    let has_vowel = letters().any(|c| "aeiouy".contains(c) || !c.is_ascii());
    let has_both_cases = text.contains(char::is_uppercase) && text.contains(char::is_lowercase);
    let is_varied = kinds > 4 || (kinds > 2 && (has_both_cases || 3 * kinds > 2 * letters().count()));
    let is_name = text.starts_with(char::is_uppercase)
        && text.chars().skip(1).all(char::is_lowercase)
        && letters().count() > 2;
    let unbolded = text.strip_prefix("**").and_then(|text| text.strip_suffix("**")).unwrap_or(text);
    let has_cell_signs = unbolded.strip_suffix('.').unwrap_or(unbolded).contains(['*', '.']);
    has_vowel && (is_varied || is_name) && (kinds > 4 || !has_cell_signs)
}

/// Whether the text is an underline or a code fence, which may name a language.
fn is_fence(text: &str) -> bool {
    let is_language = |name: &str| {
        name.chars().all(|c| c.is_ascii_lowercase()) && name.contains(|c| !matches!(c, 'm' | 'o' | 'x'))
    };
    text.strip_prefix("```").is_some_and(is_language)
        || (marks(text) > 2 && text.chars().all(|c| is_separator(c) || matches!(c, '`' | '=' | '~')))
}

/// Whether `line` has the letters of a title or a note, and is not just a row with a typo.
fn is_prose(line: &Line, neighbour: Option<&Line>, is_cell: &impl Fn(char) -> bool) -> bool {
    let count = |line: &Line, wanted: &dyn Fn(char) -> bool| {
        line.text.chars().filter(|&c| !is_separator(c) && wanted(c)).count()
    };
    let marks = marks(line.text);
    let cells = count(line, is_cell);
    let letters = count(line, &char::is_alphabetic);
    let has_words = match count(line, &|c| c.is_alphabetic() && !is_cell(c)) {
        0 => false,
        1 => 2 * letters > marks && line.text.starts_with(char::is_uppercase),
        2 => 2 * letters > marks,
        _ => true,
    };
    let words = words(line.text);
    let lone_cells = words.clone().filter(|word| word.len() == 1 && word.chars().all(is_cell)).count();
    let is_spaced_row = lone_cells >= 2 && 2 * lone_cells > words.count();
    let fits_neighbour = neighbour.is_some_and(|next| count(next, is_cell) == marks);
    let is_tight_row = 2 * cells >= marks && !line.text.contains(' ') && fits_neighbour;
    is_fence(line.text) || (has_words && !is_spaced_row && !is_tight_row)
}
