//! Markdown tables, whose rule line must not become a row of safe cells.

use super::FormatError;
use super::grid::MINES;
use super::text::{Line, marks};

/// The table's rows as comma-separated lines, without its rules. `None` if the text has no rule.
pub(super) fn flatten<'a>(lines: &[Line<'a>]) -> Result<Option<Vec<(Line<'a>, String)>>, FormatError> {
    let table: Vec<&Line> = lines.iter().filter(|line| line.text.contains('|')).collect();
    let rows = || table.iter().filter(|line| !is_dashes(line.text));
    let cells = || rows().flat_map(|row| fields(row.text));
    let Some(last_row) = rows().next_back() else { return Ok(None) };
    let width = marks(&last_row.text.replace('\\', ""));
    let is_only_mines = |field: &str| !field.is_empty() && field.chars().all(|c| MINES.contains(c));
    let dashes_are_cells = cells().any(|field| field.contains('-')) || cells().all(is_only_mines);
    let is_rule = |line: &Line| {
        is_dashes(line.text) && (!dashes_are_cells || line.text.contains(':') || marks(line.text) != width)
    };
    if !table.iter().any(|line| is_rule(line)) {
        return match table[..] {
            [_, second, _, ..]
                if is_dashes(second.text) && width > 1 && fields(second.text).count() == width =>
            {
                let cause = "this could be a table's rule or a row of safe cells; write . for safe cells";
                Err(FormatError::new(cause).at(second))
            }
            _ => Ok(None),
        };
    }
    let is_blank = |line: &Line| marks(line.text) == 0;
    if is_blank(table[0]) && rows().any(|row| !is_blank(row) && fields(row.text).any(str::is_empty)) {
        let cause = "this could be an empty heading or a row of safe cells; write . for safe cells";
        return Err(FormatError::new(cause).at(table[0]));
    }
    let flat = |line: &Line| match line.text.contains('|') {
        true => fields(line.text).collect::<Vec<_>>().join(",").replace("\\*", "*"),
        false => line.whole.to_owned(),
    };
    let kept = lines.iter().filter(|line| !(line.text.contains('|') && is_rule(line)));
    Ok(Some(kept.map(|line| (*line, flat(line))).collect()))
}

fn fields(text: &str) -> impl Iterator<Item = &str> {
    let text = text.strip_prefix('|').unwrap_or(text);
    text.strip_suffix('|').unwrap_or(text).split('|').map(str::trim)
}

/// Whether every field is dashes, with or without the colons that align a column.
fn is_dashes(text: &str) -> bool {
    fields(text)
        .map(|field| field.trim_matches(':'))
        .all(|run| !run.is_empty() && run.chars().all(|c| c == '-'))
}
