//! A RAWVF replay: `Key: value` lines, then `Board:` and the rows, then events, which are ignored.

use super::text::{Line, check_stated, value_of};
use super::{FormatError, grid};
use crate::minefield::Layout;

/// The index of the line `Board:`, if the text is a RAWVF replay.
pub(super) fn find_board(lines: &[Line]) -> Option<usize> {
    let board = lines.iter().position(|line| line.text.eq_ignore_ascii_case("board:"))?;
    value_of(&lines[..board], "height").map(|_| board)
}

pub(super) fn read(lines: &[Line], board: usize, skipped: &mut Vec<usize>) -> Result<Layout, FormatError> {
    let rows = lines[board + 1..].iter().take_while(|line| !line.text.contains(':'));
    let height = value_of(&lines[..board], "height").and_then(|(_, value)| value.parse().ok());
    let layout =
        grid::read(&rows.take(height.unwrap_or(usize::MAX)).copied().collect::<Vec<_>>(), skipped)?.layout;
    let size = layout.size();
    check_stated(
        &lines[..board],
        [("width", size.width), ("height", size.height), ("mines", layout.mines())],
    )?;
    Ok(layout)
}
