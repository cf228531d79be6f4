//! The `b=…&m=…` of a link: the size, and a bitmap with five cells in each base-32 digit.

use sapper_protocol::Size;
use sapper_protocol::minesweeper::Level;

use super::FormatError;
use super::bitmap::{digits, pack, unpack};
use super::text::{Line, is_separator};
use crate::minefield::Layout;

const LEVELS: [(&str, Level); 3] = [("1", Level::Beginner), ("2", Level::Intermediate), ("3", Level::Expert)];

/// `None` unless the line holds such a query, or is a link with no other line beside it.
pub(super) fn read(line: &str, is_alone: bool) -> Option<Result<Layout, FormatError>> {
    let line = line.to_ascii_lowercase().replace("&amp;", "&");
    let value =
        |key| line.split(|c| "?&#<>".contains(c) || is_separator(c)).find_map(|pair| pair.strip_prefix(key));
    match (value("b="), value("m=")) {
        (Some(board), Some(mines)) => Some(read_size(board).and_then(|size| {
            digits(mines, 32, size.area().div_ceil(5)).map(|digits| unpack(size, &digits, 5))
        })),
        (None, None) if !(is_alone && line.starts_with("http")) => None,
        _ => Some(Err(FormatError::new("a link holds a board only with both b= and m=; nothing is fetched"))),
    }
}

/// Refuses an analysis link of JSMinesweeper by name. `None` for any other line.
pub(super) fn refuse_analysis(line: &Line) -> Option<FormatError> {
    let link = line.text.to_ascii_lowercase();
    let cause = "a JSMinesweeper analysis link holds a game in progress, and is not read; open it, save the \
                 position as a .mine file, and give that to sapper odds";
    (link.contains("analysis=") && (link.contains("jsminesweeper") || link.contains("board=")))
        .then(|| FormatError::new(cause).at(line))
}

fn read_size(text: &str) -> Result<Size, FormatError> {
    let level = LEVELS.iter().find(|(name, _)| *name == text).map(|(_, level)| level.board().0);
    let custom = || {
        let (width, height) = text.split_at_checked(text.len() / 2)?;
        Some(Size::new(width.parse().ok()?, height.parse().ok()?))
    };
    let size = level
        .or_else(custom)
        .ok_or_else(|| FormatError::new("b= is 1, 2, 3, or the width and height joined"))?;
    Ok(Layout::check_size(size).map(|()| size)?)
}

pub(super) fn write(layout: &Layout) -> String {
    let Size { width, height } = layout.size();
    // The reader splits the digits in the middle, so pad the width and height with leading zeros.
    let across = width.to_string().len();
    let down = height.to_string().len();
    let half = across.max(down - 1);
    let level = LEVELS.iter().find(|(_, level)| level.board().0 == layout.size());
    let board = level.map_or_else(|| format!("{width:0half$}{height:0half$}"), |(name, _)| (*name).into());
    let mines: String = pack(layout, 5).filter_map(|digit| char::from_digit(digit.into(), 32)).collect();
    format!("b={board}&m={mines}")
}
