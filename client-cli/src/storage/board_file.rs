//! Where boards are read from and saved to.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use sapper_games::minefield::VisibleBoard;
use sapper_games::minefield::formats::{self, BoardFile, Format, FormatError, MAX_BYTES};
use sapper_protocol::{Action, Pos};

/// Why a board could not be read or written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BoardFileError {
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: io::Error },
    #[error("{name}: {cause}")]
    Broken { name: String, cause: FormatError },
    #[error("the start, {0}, is not a safe cell of the board")]
    Start(Pos),
    #[error("cannot write {path}: {cause}")]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("RAWVF is a replay, and can only be read; choose another ending")]
    Replay,
}

/// A board, and a warning if a line that was skipped could be one of its rows.
pub(crate) type Reading = (BoardFile, Option<String>);

/// `source` is a path, `-` for standard input, or an ID or link itself. `start` overrides the board's start.
pub(crate) fn read_board(source: &Path, start: Option<Pos>) -> Result<Reading, BoardFileError> {
    let (mut board, warning) = read(source, formats::read_board_with_warning)?;
    if let Some(start) = start {
        let cell = board.layout.size().cell(start).filter(|&cell| !board.layout.is_mine(cell));
        board.start = Some(cell.ok_or(BoardFileError::Start(start))?);
    }
    Ok((board, warning))
}

/// Reads a board during a game, when standard input and the screen are in use.
pub(crate) fn read_typed(source: &Path) -> Result<Reading, BoardFileError> {
    read(if source == Path::new("-") { Path::new("./-") } else { source }, formats::read_board_with_warning)
}

pub(crate) fn read_position(source: &Path) -> Result<VisibleBoard, BoardFileError> {
    read(source, formats::read_position)
}

/// The action that brings `board` into the editor.
pub(crate) fn import(BoardFile { layout, start }: &BoardFile) -> Action {
    Action::Import { rows: layout.rows(), start: start.map(|start| layout.size().pos(start)) }
}

fn read<T>(source: &Path, parse: fn(&[u8]) -> Result<T, FormatError>) -> Result<T, BoardFileError> {
    let bounded = |input: &mut dyn Read| {
        let mut bytes = Vec::new();
        input.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let text = source.to_string_lossy();
    let (name, bytes) = if text == "-" {
        ("standard input".into(), bounded(&mut io::stdin()))
    } else if !source.exists() && is_inline(&text) {
        ("the board given".into(), Ok(text.as_bytes().to_vec()))
    } else {
        (text.to_string(), File::open(source).and_then(|mut file| bounded(&mut file)))
    };
    match bytes {
        Ok(bytes) => parse(&bytes).map_err(|cause| BoardFileError::Broken { name, cause }),
        Err(cause) => Err(BoardFileError::Unreadable { name, cause }),
    }
}

/// Whether the text is a board itself. Strict, so that a mistyped file name is not read as a row of cells.
fn is_inline(text: &str) -> bool {
    let is_hex = text.len() >= 8 && text.chars().all(|c| c.is_ascii_hexdigit() || c == ' ');
    is_hex || (text.contains([':', '=', '#', '\n']) && !text.contains('\\'))
}

/// The format that the file's extension implies, or else one that loses nothing of the board.
pub(crate) fn format_for(path: &Path, board: &BoardFile) -> Format {
    match path.extension().and_then(|ending| ending.to_str()).map(str::to_lowercase).as_deref() {
        Some("mbf" | "abf") => Format::Mbf,
        Some("csv") => Format::Grid,
        Some("mine") => Format::Mine,
        _ if board.start.is_some() => Format::Tatham,
        _ => Format::Grid,
    }
}

/// Never replaces a file.
pub(crate) fn write_new(path: &Path, content: &[u8]) -> Result<(), BoardFileError> {
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rawvf")) {
        return Err(BoardFileError::Replay);
    }
    let written = File::create_new(path).and_then(|mut file| file.write_all(content));
    written.map_err(|cause| BoardFileError::Unwritable { path: path.into(), cause })
}
