//! The marks that Markdown and chats add to a pasted grid: quotes, bullets and checkboxes.

use super::grid::{is_cell, is_cell_or_start};
use super::prose::rows_among;
use super::text::{Line, is_separator, marks};

/// The lines without those marks, and with an empty checkbox as a safe cell.
pub(super) fn strip<'a>(lines: &[Line<'a>]) -> Vec<(Line<'a>, String)> {
    let lines: Vec<Line> = lines.iter().filter_map(unquote).collect();
    let rows = rows_among(&lines, is_cell);
    let is_list = rows.len() > 1 && rows.iter().all(|row| after_bullet(row.text).is_some());
    let bare = |line: &Line| {
        let text = after_bullet(line.text).filter(|_| is_list).unwrap_or(line.whole);
        text.strip_suffix(" (edited)").unwrap_or(text).replace("[ ]", "[.]")
    };
    lines.iter().map(|line| (*line, bare(line))).collect()
}

/// `None` for a blank line inside a quote.
fn unquote<'a>(line: &Line<'a>) -> Option<Line<'a>> {
    if !line.text.starts_with('>') {
        return Some(*line);
    }
    Some(line.with(line.text.trim_start_matches(['>', ' ']))).filter(|line| !line.text.is_empty())
}

/// `-` and `*` are cells too. They count as bullets only if the cells after them are set apart in another way.
fn after_bullet(text: &str) -> Option<&str> {
    let item = text.strip_prefix(['-', '*', '+', '•'])?.strip_prefix(' ')?.trim_start();
    let is_lone_cell = |word: &str| word.parse().is_ok_and(is_cell_or_start);
    let continues_row = item.starts_with(['|', ',', ';'])
        || item.trim_end_matches(is_separator).split_whitespace().all(is_lone_cell);
    (text.starts_with(['+', '•']) || (marks(item) > 0 && !continues_row)).then_some(item)
}
