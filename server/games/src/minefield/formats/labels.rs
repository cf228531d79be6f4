//! The column letters and row numbers around a grid, as `sapper analyze` prints them.

use sapper_protocol::Pos;

use super::prose::reads_as_words;
use super::text::{Line, dimensions, is_delimiter, is_separator, marks, words};

const ALPHABET: usize = 26;

/// How many columns the text names, if it is `a b c` and so on. Past `z`, a name may lack its first letter.
pub(super) fn lettered_columns(text: &str) -> Option<usize> {
    let names = |(x, word): (usize, &str)| {
        let name = Pos::column_name(x);
        word.eq_ignore_ascii_case(&name) || word.eq_ignore_ascii_case(&name[name.len() - 1..])
    };
    words(text).enumerate().all(names).then(|| words(text).count()).filter(|&columns| columns > 0)
}

/// The lines without their labels. Row numbers count as labels only under column letters, since a row of
/// cells may begin with a number too.
pub(super) fn strip<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let header = lines.windows(2).enumerate().find_map(|(at, pair)| {
        let columns = lettered_columns(pair[0].text)?;
        let row = after_number(&pair[1], 1)?;
        (marks(row) == columns || row.split(is_delimiter).count() == columns).then_some((at, columns))
    });
    let Some((at, columns)) = header else { return lines.to_vec() };
    let mut stripped = lines[..at].to_vec();
    // On a wide board, the first letters of `aa`, `ab` and so on have a line of their own.
    stripped.pop_if(|line| {
        let is_first_letter = |(lap, word): (usize, &str)| word == Pos::column_name(lap / ALPHABET);
        words(line.text).count() + ALPHABET == columns && words(line.text).enumerate().all(is_first_letter)
    });
    // `sapper analyze` ends with sentences, of which the first begins with the size.
    let states_size = |line: &Line| {
        let size: Option<[usize; 2]> = words(line.text).next().and_then(dimensions);
        size.is_some_and(|[width, _]| width == columns)
    };
    let below = &lines[at + 1..];
    let (rows, summary) = below.split_at(below.iter().position(states_size).unwrap_or(below.len()));
    let rows = rows.iter().zip(1..);
    stripped
        .extend(rows.map(|(line, number)| after_number(line, number).map_or(*line, |row| line.with(row))));
    stripped.extend(summary.iter().filter(|line| !reads_as_words(line.text)));
    stripped
}

fn after_number<'a>(line: &Line<'a>, number: usize) -> Option<&'a str> {
    let rest = line.whole.trim_start_matches(is_separator).strip_prefix(&number.to_string())?;
    let row = rest.trim_start_matches([' ', '"']);
    rest.starts_with(is_separator).then(|| row.strip_prefix(is_delimiter).unwrap_or(row))
}
