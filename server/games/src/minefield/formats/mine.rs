//! `.mine`: a line `WxHxM`, then rows of numbers, `H` for hidden and `F` for flagged cells.

use sapper_protocol::minesweeper::cell::{HIDDEN, MINE};
use sapper_protocol::{Board, Size};

use super::FormatError;
use super::prose::rows_among;
use super::text::{Line, dimensions, is_separator, marks};
use crate::minefield::{Layout, VisibleBoard};

fn is_cell(c: char) -> bool {
    matches!(c.to_ascii_uppercase(), '0'..='8' | 'H' | '#' | 'F' | 'M' | '?')
}

/// Returns the header line, its width, height and mine count, and the lines after it.
fn split<'a>(lines: &'a [Line]) -> Option<(&'a Line<'a>, [usize; 3], &'a [Line<'a>])> {
    let (at, numbers) = lines.iter().enumerate().find_map(|(at, line)| Some((at, dimensions(line.text)?)))?;
    Some((&lines[at], numbers, without_number(&lines[at + 1..], numbers)))
}

/// Drops a number that follows the last row, as some solvers write one. A number that could be a row stays.
fn without_number<'a>(lines: &'a [Line<'a>], [width, height, _]: [usize; 3]) -> &'a [Line<'a>] {
    let is_number = |text: &str| text.trim_end_matches('%').replace(',', ".").parse::<f64>().is_ok();
    let is_row = |text: &str| marks(text) == width && text.chars().all(|c| is_cell(c) || is_separator(c));
    match rows_among(lines, is_cell) {
        [rows @ .., last] if rows.len() == height && is_number(last.text) && !is_row(last.text) => rows,
        _ => lines,
    }
}

/// Whether the text is a `.mine` file. The header alone does not tell, since a grid with `x` for mines may
/// have a row such as `1x2x1`. But such a grid has none of this format's letters.
pub(super) fn is_present(lines: &[Line]) -> bool {
    split(lines).is_some_and(|(_, [.., mines], rows)| {
        let has_letters = rows.iter().any(|row| row.text.contains(['H', 'h', 'F', 'f', '?']));
        let is_grid = rows.iter().any(|row| row.text.contains(['x', 'X', '*', '.']));
        has_letters || (!is_grid && (mines == 0 || rows.iter().any(|row| row.text.contains(['M', 'm']))))
    })
}

pub(super) fn read_position(lines: &[Line]) -> Result<VisibleBoard, FormatError> {
    read(lines).map(|(_, board, mines)| VisibleBoard::new(&board, mines))
}

pub(super) fn read_layout(lines: &[Line]) -> Result<Layout, FormatError> {
    let (header, board, mines) = read(lines)?;
    let mut layout = Layout::empty(board.size());
    board.cells().iter().enumerate().for_each(|(cell, &shown)| layout.set(cell, shown == MINE));
    if layout.mines() != mines {
        let cause = format!(
            "{} of these {mines} mines are marked, so this is a position and no whole board",
            layout.mines()
        );
        return Err(FormatError::new(cause).at(header));
    }
    let is_wrong = |&cell: &usize| board[cell] != HIDDEN && board[cell] != layout.board()[cell];
    match (0..board.size().area()).find(is_wrong) {
        Some(cell) => {
            Err(FormatError::new(format!("the number at {} does not fit the mines", board.size().pos(cell))))
        }
        None => Ok(layout),
    }
}

/// Returns the header line, the board (numbers, hidden cells and marked mines) and the mine count.
fn read<'a>(lines: &'a [Line]) -> Result<(&'a Line<'a>, Board, usize), FormatError> {
    let missing =
        || FormatError::new("found no line such as 9x9x10, with the width, the height and the mines");
    let (header, [width, height, mines], rows) = split(lines).ok_or_else(missing)?;
    let size = Size::new(width, height);
    Layout::check_size(size).map_err(|error| FormatError::from(error).at(header))?;
    let rows: Vec<&Line> =
        rows_among(rows, is_cell).iter().filter(|row| !row.text.chars().all(is_separator)).collect();
    let is_clean = |row: &Line| row.text.chars().all(|c| is_cell(c) || is_separator(c));
    if let Some(extra) = rows.get(height).filter(|_| rows.iter().take(height).all(|row| is_clean(row))) {
        return Err(FormatError::new(format!("this is a row too many, as the board is {size}")).at(extra));
    } else if rows.len() < height {
        return Err(
            FormatError::new(format!("{height} rows should follow, but {} do", rows.len())).at(header)
        );
    } else if mines > size.area() {
        return Err(FormatError::new(format!("{size} cannot hold {mines} mines")).at(header));
    }
    let mut board = Board::filled(size, HIDDEN);
    for (y, row) in rows.into_iter().enumerate() {
        let cells: Vec<char> = row.text.chars().filter(|&c| !is_separator(c)).collect();
        if let Some(x) = cells.iter().position(|&c| !is_cell(c)) {
            return Err(
                FormatError::new(format!("cell {} is {:?}; write 0 to 8, H or F", x + 1, cells[x])).at(row)
            );
        } else if cells.len() != width {
            return Err(FormatError::new(format!("this row has {} cells, not {width}", cells.len())).at(row));
        }
        for (x, c) in cells.into_iter().enumerate() {
            board[y * width + x] = match c.to_ascii_uppercase() {
                'H' | '#' => HIDDEN,
                'F' | 'M' | '?' => MINE,
                number => number as u8,
            };
        }
    }
    Ok((header, board, mines))
}

pub(super) fn write(layout: &Layout) -> String {
    format!(
        "{}x{}\n{}",
        layout.size(),
        layout.mines(),
        layout.rows().join("\n").replace('*', "F").replace('.', "H")
    )
}
