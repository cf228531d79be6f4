//! A RAWVF replay: `Key: value` lines, then `Board:` and the rows, then events, which are ignored.

use super::text::Line;
use super::{FormatError, grid};
use crate::minefield::Layout;

/// The index of the line `Board:`, if the text is a RAWVF replay.
pub(super) fn find_board(lines: &[Line]) -> Option<usize> {
    let board = lines.iter().position(|line| line.text.eq_ignore_ascii_case("board:"))?;
    value_of(&lines[..board], "height").map(|_| board)
}

fn value_of<'a>(header: &'a [Line], key: &str) -> Option<(&'a Line<'a>, &'a str)> {
    header.iter().find_map(|line| {
        let (name, value) = line.text.split_once(':')?;
        name.trim().eq_ignore_ascii_case(key).then(|| (line, value.trim()))
    })
}

pub(super) fn read(lines: &[Line], board: usize) -> Result<Layout, FormatError> {
    let rows = lines[board + 1..].iter().take_while(|line| !line.text.contains(':'));
    let height = value_of(&lines[..board], "height").and_then(|(_, value)| value.parse().ok());
    let layout = grid::read(&rows.take(height.unwrap_or(usize::MAX)).copied().collect::<Vec<_>>())?;
    for (key, found) in
        [("width", layout.size().width), ("height", layout.size().height), ("mines", layout.mines())]
    {
        if let Some((line, _)) =
            value_of(&lines[..board], key).filter(|(_, stated)| stated.parse() != Ok(found))
        {
            return Err(FormatError::new(format!(
                "the board below does not match this; its {key} is {found}"
            ))
            .at(line));
        }
    }
    Ok(layout)
}
