//! The file formats and game IDs in which Minesweeper programs exchange boards. The format is detected from
//! the content, never from a file name.

mod bitmap;
mod chat;
mod discord;
mod grid;
mod labels;
mod markup;
mod mbf;
mod metasweeper;
mod mine;
mod prose;
mod query;
mod rawvf;
mod replay;
mod row;
mod skipped;
mod table;
mod tatham;
mod text;

pub use discord::chat_warning;
use skipped::Skipped;
use text::Line;

use super::{Layout, LayoutError, VisibleBoard};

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
    /// A game ID of Simon Tatham's Mines, unmasked. It keeps the start.
    Tatham,
    /// The same, with the mines obfuscated so that they cannot be read at a glance.
    TathamMasked,
    /// The `b=…&m=…` of a link.
    Query,
    /// Spoilers to paste into a chat, with the start and its opening uncovered. See [`chat_warning`].
    Discord,
}

/// Why some bytes are not a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct FormatError {
    /// The number of the faulty line, from 1, if the error is on one line.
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

/// Reads a board in any of the formats. To show a board to its owner, use [`read_board_with_warning`].
pub fn read_board(bytes: &[u8]) -> Result<BoardFile, FormatError> {
    read_board_with_warning(bytes).map(|(board, _)| board)
}

/// Like [`read_board`]. The warning names the lines that were skipped as titles, notes or frames, but could be rows.
pub fn read_board_with_warning(bytes: &[u8]) -> Result<(BoardFile, Option<String>), FormatError> {
    let mut skipped = Skipped::default();
    let board = match text::decode(bytes)?.filter(|_| !mbf::is_whole(bytes)) {
        Some(text) => {
            let lines = text::lines(&text);
            read_text(&lines, &mut skipped).map_err(|error| blame_analysis_link(error, &lines))?
        }
        None if mbf::is_whole(bytes) => startless(mbf::read(bytes)?),
        None => startless(match replay::read(bytes) {
            Some(replay) => replay?,
            None => mbf::read(bytes).map_err(|error| {
                refuse_by_kind(bytes).or_else(|| text::refuse_controls(bytes)).unwrap_or(error)
            })?,
        }),
    };
    match board.start {
        _ if board.layout.safe_cells() == 0 => {
            Err(FormatError::new("every cell is a mine; one must be safe"))
        }
        Some(start) if board.layout.is_mine(start) => {
            Err(FormatError::new(format!("the start, {}, holds a mine", board.layout.size().pos(start))))
        }
        _ => Ok((board, skipped.warning())),
    }
}

/// Names a picture, a spreadsheet or another well-known kind of binary file.
fn refuse_by_kind(bytes: &[u8]) -> Option<FormatError> {
    let kind = infer::get(bytes)?;
    // Old Word and Excel files begin alike.
    let kind = if kind.matcher_type() == infer::MatcherType::Doc {
        "Office".into()
    } else {
        kind.extension().to_uppercase()
    };
    Some(FormatError::new(format!("{kind} files cannot be read; save the board as plain text or CSV")))
}

/// Reads a game in progress from `.mine` text. Flags are not trusted, and count as hidden cells.
pub fn read_position(bytes: &[u8]) -> Result<VisibleBoard, FormatError> {
    let text = text::decode(bytes)?
        .ok_or_else(|| FormatError::new("this is not text; a position is a .mine file"))?;
    let lines = text::lines(&text);
    if metasweeper::is_present(&lines) {
        return Err(FormatError::new(
            "a Metasweeper board is not read as a position; write its [view] under a line such as 9x9x10, with H for U",
        ));
    }
    mine::read_position(&lines).map_err(|error| blame_analysis_link(error, &lines))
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
        Format::Discord => discord::write(board),
    };
    (text + "\n").into_bytes()
}

fn startless(layout: Layout) -> BoardFile {
    BoardFile { layout, start: None }
}

/// An analysis link beside a board is only a note, so it is named only if no other line is at fault.
fn blame_analysis_link(error: FormatError, lines: &[Line]) -> FormatError {
    let mut suspects = lines.iter().filter(|line| error.line.is_none_or(|number| number == line.number));
    suspects.find_map(query::refuse_analysis).unwrap_or(error)
}

fn read_text(lines: &[Line], skipped: &mut Skipped) -> Result<BoardFile, FormatError> {
    if let Some(saved) = tatham::read_save(lines) {
        return saved;
    }
    if metasweeper::is_present(lines) {
        return metasweeper::read(lines, &mut skipped.lines);
    }
    if let Some(board) = rawvf::find_board(lines) {
        return rawvf::read(lines, board, &mut skipped.lines).map(startless);
    }
    let read_id = |line: &Line| {
        let board = tatham::read(line.text)
            .or_else(|| Some(query::read(line.text, lines.len() == 1)?.map(startless)))?;
        Some((line.number, board.map_err(|error| error.at(line))))
    };
    let mut ids = lines.iter().filter_map(read_id);
    match (ids.next(), ids.next()) {
        (Some((_, board)), None) => {
            skipped.beside_id = prose::has_rows(lines, grid::is_cell);
            board
        }
        (_, Some((line, _))) => {
            Err(FormatError { line: Some(line), cause: "a second board; give one at a time".into() })
        }
        _ if mine::is_present(lines) => mine::read_layout(lines).map(startless),
        _ => match (mbf::read_hex(lines), grid::read(lines, &mut skipped.lines)) {
            (Some(Ok(layout)), Ok(_)) if lines.len() == 1 && lines[0].text.contains(' ') => {
                Ok(startless(layout))
            }
            (Some(Ok(_)), Ok(_)) if lines.len() == 1 => Err(FormatError::new(
                "this could be MBF in hex or one row of cells; write a row with * and .",
            )),
            (_, Ok(board)) => Ok(board),
            (Some(as_hex), _) => as_hex.map(startless),
            (None, Err(error)) => Err(error),
        },
    }
}
