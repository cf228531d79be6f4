//! Tables with bars, as in Markdown. A rule line is no row of safe cells, and an empty box is a cell.

use super::FormatError;
use super::chat::SPOILER;
use super::grid::{MINES, is_cell_or_start};
use super::text::{Line, marks};

/// The lines of a text that have bars.
struct Table<'a> {
    lines: Vec<&'a Line<'a>>,
    /// The lines of cells. A heading or a title may have bars and dashes too, but says nothing about the cells.
    rows: Vec<&'a Line<'a>>,
    width: Option<usize>,
    dashes_are_cells: bool,
}

/// The table's rows as comma-separated lines, without its rules. `None` if the text has neither a rule nor an
/// empty box, so that its bars only separate cells.
pub(super) fn flatten<'a>(lines: &[Line<'a>]) -> Result<Option<Vec<(Line<'a>, String)>>, FormatError> {
    let table = Table::among(lines);
    if table.lines.iter().all(|line| is_dashes(line.text)) {
        return Ok(None);
    }
    if let Some((line, doubt)) = table.doubt() {
        return Err(FormatError::new(format!("{doubt}; write . for safe cells")).at(line));
    }
    if !table.has_rule() && !table.rows.iter().any(|row| has_empty_box(row)) {
        return Ok(None);
    }
    let flat = |line: &Line| match line.text.contains('|') {
        true => fields(line.text).collect::<Vec<_>>().join(",").replace("\\*", "*"),
        false => line.whole.to_owned(),
    };
    let kept = lines.iter().filter(|line| !(line.text.contains('|') && table.is_rule(line)));
    Ok(Some(kept.map(|line| (*line, flat(line))).collect()))
}

impl<'a> Table<'a> {
    fn among(lines: &'a [Line<'a>]) -> Self {
        let lines: Vec<&Line> = lines.iter().filter(|line| line.text.contains('|')).collect();
        let is_row = |line: &&Line| !is_dashes(line.text) && !has_other_letters(line.text);
        let rows: Vec<&Line> = lines.iter().copied().filter(is_row).collect();
        let cells = || rows.iter().flat_map(|row| fields(row.text));
        Self {
            width: rows.last().map(|row| marks(&row.text.replace('\\', ""))),
            dashes_are_cells: cells().any(|field| field.contains('-'))
                || cells().all(|field| !field.is_empty() && has_only_mines(field)),
            lines,
            rows,
        }
    }

    fn is_rule(&self, line: &Line) -> bool {
        is_dashes(line.text)
            && (!self.dashes_are_cells || line.text.contains(':') || Some(marks(line.text)) != self.width)
    }

    fn has_rule(&self) -> bool {
        self.lines.iter().any(|line| self.is_rule(line))
    }

    /// A line that can be read in two ways, and what the two are.
    fn doubt(&self) -> Option<(&Line<'a>, &'static str)> {
        let first = *self.lines.first()?;
        if self.has_rule() {
            let has_blank_cell = |row: &&Line| marks(row.text) > 0 && fields(row.text).any(str::is_empty);
            let is_doubtful = marks(first.text) == 0 && self.rows.iter().any(has_blank_cell);
            return is_doubtful.then_some((first, "this could be an empty heading or a row of safe cells"));
        }
        if let Some(line) = self.dashes_under_heading() {
            return Some((line, "this could be a table's rule or a row of safe cells"));
        }
        let is_framed_mines =
            |row: &&Line| fields(row.text).count() == 1 && fields(row.text).all(has_only_mines);
        let is_doubtful =
            self.rows.iter().all(is_framed_mines) && self.rows.iter().any(|row| has_empty_box(row));
        is_doubtful.then_some((first, "these spaces could be safe cells"))
    }

    /// A row of dashes that stands where a table has its rule: under one row at most, and above another.
    fn dashes_under_heading(&self) -> Option<&Line<'a>> {
        let at = self.lines.iter().skip(1).position(|line| is_dashes(line.text))? + 1;
        let rows_above = self.lines[..at].iter().filter(|line| !has_other_letters(line.text)).count();
        let columns = fields(self.lines[at].text).count();
        (rows_above <= 1 && at + 1 < self.lines.len() && columns > 1 && Some(columns) == self.width)
            .then_some(self.lines[at])
    }
}

fn has_empty_box(row: &Line) -> bool {
    !row.text.contains(SPOILER) && fields(row.text).any(str::is_empty)
}

fn has_only_mines(field: &str) -> bool {
    field.chars().all(|c| MINES.contains(c) || c == ' ')
}

fn has_other_letters(text: &str) -> bool {
    text.chars().any(|c| c.is_alphabetic() && !is_cell_or_start(c))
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
