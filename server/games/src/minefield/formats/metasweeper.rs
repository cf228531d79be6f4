//! A board of Metasweeper: `key: value` lines, the mines under `[real]`, and the player's view under `[view]`.

use super::text::{Line, check_stated};
use super::{BoardFile, FormatError, grid};

pub(super) fn is_present(lines: &[Line]) -> bool {
    lines.iter().any(|line| line.text.to_ascii_uppercase().starts_with("# MINESWEEPER-BOARD V"))
}

pub(super) fn read(lines: &[Line], skipped: &mut Vec<usize>) -> Result<BoardFile, FormatError> {
    let real = lines.iter().position(|line| line.text.eq_ignore_ascii_case("[real]")).ok_or_else(|| {
        FormatError::new(
            "this Metasweeper board has no [real] part, so its mines are unknown; copy it again after the game",
        )
    })?;
    let section = lines[real + 1..].iter().take_while(|line| !line.text.starts_with('['));
    let board = grid::read(
        &section.filter(|line| !line.text.starts_with("# ")).copied().collect::<Vec<_>>(),
        skipped,
    )?;
    let size = board.layout.size();
    check_stated(
        &lines[..real],
        [("rows", size.height), ("columns", size.width), ("mines", board.layout.mines())],
    )?;
    Ok(board)
}
