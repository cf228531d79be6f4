//! The marks that Markdown and chats add to a pasted grid: quotes, bullets and checkboxes.

use super::grid::is_cell;
use super::prose::rows_among;
use super::text::{Line, marks, words};

/// The lines without those marks, and with an empty checkbox as a safe cell.
pub(super) fn strip<'a>(lines: &[Line<'a>]) -> Vec<(Line<'a>, String)> {
    let rows = rows_among(lines, is_cell);
    let is_list = rows.len() > 1 && rows.iter().all(|row| after_bullet(row.text).is_some());
    let bare = |line: &Line| {
        let item = after_bullet(line.text).filter(|_| is_list);
        let text = item.or_else(|| line.text.strip_prefix("> ")).unwrap_or(line.whole);
        text.strip_suffix(" (edited)").unwrap_or(text).replace("[ ]", "[.]")
    };
    lines.iter().map(|line| (*line, bare(line))).collect()
}

/// Both bullets are cells too, so one counts as a bullet only before cells that have no spaces between them.
fn after_bullet(text: &str) -> Option<&str> {
    let item = text.strip_prefix("- ").or_else(|| text.strip_prefix("* "))?;
    (words(item).count() == 1 && marks(item) > 1).then_some(item)
}
