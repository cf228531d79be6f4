//! The files and IDs in which Minesweeper programs pass boards around. They are told apart by
//! their content, never by a name.

mod grid;
mod mbf;
mod mine;
mod query;
mod tatham;
mod text;

use text::Line;

use super::{Layout, LayoutError, Puzzle};

/// The longest file that is read. A replay's events make it far longer than its board.
pub const MAX_BYTES: usize = 8 << 20;

/// A layout, with its start where the format names one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardFile {
    /// The mines.
    pub layout: Layout,
    /// A safe cell to open first.
    pub start: Option<usize>,
}

/// The formats that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Rows of `*` and `.`.
    Grid,
    /// Minesweeper Board Format, in binary.
    Mbf,
    /// The same bytes in hex.
    MbfHex,
    /// A `.mine` file with every mine flagged.
    Mine,
    /// A game ID of Simon Tatham's Mines, unmasked. Only this format keeps the start.
    Tatham,
    /// The same, with the mines masked against a glance.
    TathamMasked,
    /// The `b=…&m=…` of a link.
    Query,
}

/// Why some bytes are not a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct FormatError {
    /// The line of a text, from 1, if the fault has one.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl FormatError {
    fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    fn at(self, line: &Line) -> Self {
        Self { line: self.line.or(Some(line.number)), ..self }
    }
}

impl From<LayoutError> for FormatError {
    fn from(error: LayoutError) -> Self {
        Self::new(error.to_string())
    }
}

/// Reads a board in any of the formats.
pub fn read_board(bytes: &[u8]) -> Result<BoardFile, FormatError> {
    let board = match text::decode(bytes)?.filter(|_| !mbf::is_whole(bytes)) {
        Some(text) => read_text(&text::lines(&text))?,
        None => BoardFile { layout: mbf::read(bytes)?, start: None },
    };
    match board.start {
        _ if board.layout.safe_cells() == 0 => {
            Err(FormatError::new("every cell is a mine; one must be safe"))
        }
        Some(start) if board.layout.is_mine(start) => {
            Err(FormatError::new(format!("the start, {}, holds a mine", board.layout.size().pos(start))))
        }
        _ => Ok(board),
    }
}

/// Reads a game in progress from `.mine` text. Flags are not trusted, and count as hidden cells.
pub fn read_position(bytes: &[u8]) -> Result<Puzzle, FormatError> {
    let text = text::decode(bytes)?
        .ok_or_else(|| FormatError::new("this is not text; a position is a .mine file"))?;
    mine::read_position(&text::lines(&text))
}

/// The content of a file in `format`.
pub fn write_board(board: &BoardFile, format: Format) -> Vec<u8> {
    let layout = &board.layout;
    let text = match format {
        Format::Mbf => return mbf::write(layout),
        Format::MbfHex => {
            mbf::write(layout).iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
        }
        Format::Grid => layout.rows().join("\n"),
        Format::Mine => mine::write(layout),
        Format::Tatham => tatham::write(board, false),
        Format::TathamMasked => tatham::write(board, true),
        Format::Query => query::write(layout),
    };
    (text + "\n").into_bytes()
}

fn read_text(lines: &[Line]) -> Result<BoardFile, FormatError> {
    let startless = |layout| BoardFile { layout, start: None };
    if let Some(board) = rawvf_board(lines) {
        return read_rawvf(lines, board).map(startless);
    }
    let read_id = |line: &Line| {
        let board = tatham::read(line.text)
            .or_else(|| Some(query::read(line.text, lines.len() == 1)?.map(startless)))?;
        Some((line.number, board.map_err(|error| error.at(line))))
    };
    let mut ids = lines.iter().filter_map(read_id);
    match (ids.next(), ids.next()) {
        (Some((_, board)), None) => board,
        (_, Some((line, _))) => {
            Err(FormatError { line: Some(line), cause: "a second board; give one at a time".into() })
        }
        _ if mine::is_present(lines) => mine::read_layout(lines).map(startless),
        _ => match (mbf::read_hex(lines), grid::read(lines)) {
            (Some(Ok(layout)), Ok(_)) if lines.len() == 1 && lines[0].text.contains(' ') => {
                Ok(startless(layout))
            }
            (Some(Ok(_)), Ok(_)) if lines.len() == 1 => Err(FormatError::new(
                "this could be MBF in hex or one row of cells; write a row with * and .",
            )),
            (_, Ok(layout)) => Ok(startless(layout)),
            (Some(as_hex), _) => as_hex.map(startless),
            (None, Err(error)) => Err(error),
        },
    }
}

/// A RAWVF replay has `Key: value` lines, then `Board:` and the rows, then the events.
fn rawvf_board(lines: &[Line]) -> Option<usize> {
    let board = lines.iter().position(|line| line.text.eq_ignore_ascii_case("board:"))?;
    rawvf_value(&lines[..board], "height").map(|_| board)
}

fn rawvf_value<'a>(header: &'a [Line], key: &str) -> Option<(&'a Line<'a>, &'a str)> {
    header.iter().find_map(|line| {
        let (name, value) = line.text.split_once(':')?;
        name.trim().eq_ignore_ascii_case(key).then(|| (line, value.trim()))
    })
}

fn read_rawvf(lines: &[Line], board: usize) -> Result<Layout, FormatError> {
    let rows = lines[board + 1..].iter().take_while(|line| !line.text.contains(':'));
    let height = rawvf_value(&lines[..board], "height").and_then(|(_, value)| value.parse().ok());
    let layout = grid::read(&rows.take(height.unwrap_or(usize::MAX)).copied().collect::<Vec<_>>())?;
    for (key, found) in
        [("width", layout.size().width), ("height", layout.size().height), ("mines", layout.mines())]
    {
        if let Some((line, _)) =
            rawvf_value(&lines[..board], key).filter(|(_, stated)| stated.parse() != Ok(found))
        {
            return Err(FormatError::new(format!(
                "the board below does not match this; its {key} is {found}"
            ))
            .at(line));
        }
    }
    Ok(layout)
}

/// Packs one bit a cell, row by row, into digits of `width` bits, the top bit first.
fn pack(layout: &Layout, width: usize) -> impl Iterator<Item = u8> {
    let area = layout.size().area();
    let bit = move |cell| u8::from(cell < area && layout.is_mine(cell));
    (0..area)
        .step_by(width)
        .map(move |first| (first..first + width).fold(0, |digit, cell| digit << 1 | bit(cell)))
}

/// The reverse of [`pack`]. `digits` must cover the board.
fn unpack(size: sapper_protocol::Size, digits: &[u8], width: usize) -> Layout {
    let mut layout = Layout::empty(size);
    (0..size.area())
        .for_each(|cell| layout.set(cell, digits[cell / width] >> (width - 1 - cell % width) & 1 == 1));
    layout
}

/// Reads exactly `count` digits.
fn digits(text: &str, radix: u32, count: usize) -> Result<Vec<u8>, FormatError> {
    let digit = |(index, c): (usize, char)| {
        let wrong = || {
            FormatError::new(format!("character {} of the mines, {c:?}, is no base-{radix} digit", index + 1))
        };
        c.to_digit(radix).map(|digit| digit as u8).ok_or_else(wrong)
    };
    let digits: Vec<u8> = text.chars().enumerate().map(digit).collect::<Result<_, _>>()?;
    let wrong_length =
        || FormatError::new(format!("the mines take {count} characters at this size, not {}", digits.len()));
    if digits.len() == count { Ok(digits) } else { Err(wrong_length()) }
}
