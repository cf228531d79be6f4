//! A grid of characters, as people type one or a spreadsheet saves it.

use std::ops::RangeInclusive;

use sapper_protocol::Size;

use super::prose::{resembles_row, rows_among};
use super::row::{self, BLANK, Row};
use super::text::{Line, dimensions};
use super::{BoardFile, FormatError, chat, labels, markup, table};
use crate::minefield::Layout;

pub(super) const MINES: &str = "*xXmM";
const SAFE: &str = ".0oO-_·";

/// Marks the safe cell that is opened first.
pub(super) const START: char = 'S';

/// A board, and the numbers of the lines from its first row to its last.
type Grid = (BoardFile, RangeInclusive<usize>);

pub(super) fn is_cell(c: char) -> bool {
    MINES.contains(c) || SAFE.contains(c) || matches!(c, '1'..='8')
}

pub(super) fn is_cell_or_start(c: char) -> bool {
    is_cell(c) || c == START
}

/// Reads a grid, which may be laid out as a table, written in emoji, or labelled. It sets `skipped` to the
/// numbers of the lines that it has left out, though they resemble rows.
pub(super) fn read(lines: &[Line], skipped: &mut Vec<usize>) -> Result<BoardFile, FormatError> {
    fn rewritten<'a>(lines: &[Line<'a>], edits: Option<&'a [(Line, String)]>) -> Vec<Line<'a>> {
        match edits {
            Some(edits) => edits.iter().map(|(line, text)| line.with(text)).collect(),
            None => lines.to_vec(),
        }
    }
    let bare = markup::strip(lines);
    let lines = rewritten(lines, Some(&bare));
    let flattened = table::flatten(&lines)?;
    let lines = rewritten(&lines, flattened.as_deref());
    let translated = chat::translate(&lines)?;
    let lines = labels::strip(&rewritten(&lines, translated.as_deref()));
    let (board, used) = read_plain(rows_among(&lines, is_cell))?;
    let width = board.layout.size().width;
    let is_doubtful = |line: &&Line| !used.contains(&line.number) && resembles_row(line, width, is_cell);
    *skipped = lines.iter().filter(is_doubtful).map(|line| line.number).collect();
    Ok(board)
}

fn read_plain(lines: &[Line]) -> Result<Grid, FormatError> {
    let whole = read_rows(lines);
    // A first line such as `8x8` or `8x8x10` is a title, but `1x1` may be a row of cells.
    let size_in =
        |text| dimensions(text).or_else(|| dimensions(text).map(|[width, height, _]| [width, height]));
    let Some((first, [width, height])) = lines.first().and_then(|first| Some((first, size_in(first.text)?)))
    else {
        return whole;
    };
    match read_rows(&lines[1..]) {
        Ok(grid) if grid.0.layout.size() == Size::new(width, height) => Ok(grid),
        Ok((BoardFile { layout, .. }, _)) => {
            whole.or(Err(FormatError::new(format!("the board below is {}", layout.size())).at(first)))
        }
        Err(error) => whole.or(Err(error)),
    }
}

/// Drops a first or last row of dashes or underscores, if the other rows use another character for safe
/// cells.
fn drop_frame(rows: &mut Vec<Row>) {
    let is_rule = |row: &Row| row.cells.iter().all(|c| "-_".contains(*c));
    let inner = || rows.iter().filter(|row| !is_rule(row)).flat_map(|row| &row.cells);
    if inner().any(|&c| SAFE.contains(c)) && !inner().any(|c| "-_".contains(*c)) {
        rows.pop_if(|row| is_rule(row));
        rows.drain(..usize::from(rows.first().is_some_and(is_rule)));
    }
}

/// Refuses what looks like several boards: blocks between blank lines, all of one height and tall enough for
/// a board. Other blank lines are ignored.
fn check_alone(rows: &[Row]) -> Result<(), FormatError> {
    let blocks: Vec<&[Row]> = rows.chunk_by(|_, below| !below.line.follows_blank).collect();
    let is_board = |first: &[Row]| first.len() > 1.max(first[0].cells.len() / 2);
    match blocks[..] {
        [first, second, ..] if is_board(first) && blocks.iter().all(|block| block.len() == first.len()) => {
            let cause = "this looks like a second board; give one at a time, without a blank line in it";
            Err(FormatError::new(cause).at(&second[0].line))
        }
        _ => Ok(()),
    }
}

fn read_rows(lines: &[Line]) -> Result<Grid, FormatError> {
    let mut rows = row::read(lines)?;
    drop_frame(&mut rows);
    check_alone(&rows)?;
    // If safe cells are written out, blanks at a row's ends are spreadsheet padding. If not, blanks are the
    // safe cells.
    let has_gap = rows.iter().any(|row| row.trimmed().contains(&BLANK));
    let names_safe_cells = rows.iter().flat_map(|row| &row.cells).any(|&c| SAFE.contains(c));
    if names_safe_cells && !has_gap {
        rows.iter_mut().for_each(|row| row.cells = row.trimmed().to_vec());
        rows.retain(|row| !row.cells.is_empty());
    }
    let first = rows
        .first()
        .ok_or_else(|| FormatError::new("found no board; write rows of * for mines and . for safe cells"))?;
    let size = Size::new(first.cells.len(), rows.len());
    Layout::check_size(size)?;
    if let Some(row) = rows.iter().find(|row| row.cells.len() != size.width) {
        let cause = format!("this row has {} cells, but the first has {}", row.cells.len(), size.width);
        return Err(FormatError::new(cause).at(&row.line));
    }

    let cells: Vec<char> = rows.iter().flat_map(|row| &row.cells).copied().collect();
    let ones_are_mines = !cells.iter().any(|&c| MINES.contains(c));
    let mut layout = Layout::empty(size);
    for (cell, &c) in cells.iter().enumerate() {
        layout.set(cell, MINES.contains(c) || (ones_are_mines && c == '1'));
    }
    let start = cells.iter().position(|&c| c == START);
    let is_wrong = |&(cell, &c): &(usize, &char)| match c {
        BLANK => names_safe_cells,
        START => start != Some(cell),
        '1'..='8' => !layout.is_mine(cell) && (ones_are_mines || c != char::from(layout.board()[cell])),
        _ => false,
    };
    let Some((cell, &c)) = cells.iter().enumerate().find(is_wrong) else {
        return Ok((BoardFile { layout, start }, first.line.number..=rows[size.height - 1].line.number));
    };
    let cause = match c {
        BLANK => "is empty, though other safe cells are written out".to_owned(),
        START => "is a second start; keep one S".to_owned(),
        _ if ones_are_mines => format!("shows {c}, but no mine is marked; write * for mines"),
        _ => format!(
            "shows {c}, but the mines around it make {}; write . if safe, or * for a mine",
            char::from(layout.board()[cell])
        ),
    };
    Err(FormatError::new(format!("cell {} {cause}", cell % size.width + 1)).at(&rows[cell / size.width].line))
}
