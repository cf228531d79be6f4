//! Minesweeper Board Format: width, height, a big-endian count, and each mine's column and row.

use sapper_protocol::{Pos, Size};

use super::FormatError;
use super::prose::rows_among;
use super::text::{Line, words};
use crate::minefield::Layout;

const HEADER: usize = 4;

/// Whether the length matches the header exactly, which is never true of a text grid.
pub(super) fn is_whole(bytes: &[u8]) -> bool {
    header(bytes).is_some_and(|(size, mines)| mines < size.area() && bytes.len() == HEADER + 2 * mines)
}

fn header(bytes: &[u8]) -> Option<(Size, usize)> {
    let &[width, height, high, low] = bytes.first_chunk()?;
    Some((Size::new(width.into(), height.into()), u16::from_be_bytes([high, low]).into()))
}

pub(super) fn read(bytes: &[u8]) -> Result<Layout, FormatError> {
    let broken = |cause: String| FormatError::new(format!("read as MBF, {cause}"));
    let (size, mines) = header(bytes).ok_or_else(|| broken("it ends inside its 4-byte header".into()))?;
    Layout::check_size(size).map_err(|error| broken(error.to_string()))?;
    if bytes.len() != HEADER + 2 * mines {
        return Err(broken(format!(
            "its {mines} mines take {} bytes, but it has {}",
            HEADER + 2 * mines,
            bytes.len()
        )));
    }
    let mut layout = Layout::empty(size);
    for (index, &[x, y]) in bytes[HEADER..].as_chunks().0.iter().enumerate() {
        let wrong = |fault| broken(format!("the mine at byte {} ({x}, {y}) is {fault}", HEADER + 2 * index));
        match size.cell(Pos::new(x.into(), y.into())) {
            None => return Err(wrong(format!("off the {size} board"))),
            Some(cell) if layout.is_mine(cell) => return Err(wrong("listed twice".into())),
            Some(cell) => layout.set(cell, true),
        }
    }
    Ok(layout)
}

/// `None` unless the lines look like bytes in hex rather than like rows of digits.
pub(super) fn read_hex(lines: &[Line]) -> Option<Result<Layout, FormatError>> {
    let lines = rows_among(lines, |c| c.is_ascii_hexdigit() || c == 'x');
    let words = lines.iter().flat_map(|line| words(line.text));
    let words: Vec<&str> =
        words.map(|word| word.strip_prefix("0x").filter(|byte| byte.len() == 2).unwrap_or(word)).collect();
    let bytes = hex::decode(words.concat()).ok().filter(|bytes| !bytes.is_empty())?;
    let is_meant = is_whole(&bytes) || words.len() == 1 || words.iter().all(|word| word.len() == 2);
    is_meant.then(|| read(&bytes))
}

pub(super) fn write(layout: &Layout) -> Vec<u8> {
    let size = layout.size();
    let mines = layout.mine_cells().flat_map(|cell| [(cell % size.width) as u8, (cell / size.width) as u8]);
    [size.width as u8, size.height as u8]
        .into_iter()
        .chain((layout.mines() as u16).to_be_bytes())
        .chain(mines)
        .collect()
}
