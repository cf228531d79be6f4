//! Saves a board or a replay, by default in the current folder, and returns a message for the player.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use sapper_games::minefield::Layout;
use sapper_games::minefield::formats::{BoardFile, Format, chat_warning, write_board};
use sapper_guide::phrases::SPOILERS;
use sapper_protocol::minesweeper::mine_rows;
use sapper_protocol::{Phase, Replay, printable};

use crate::game::text;
use crate::game::view::RoomView;
use crate::storage::{board_file, replay_file};

fn shown_board(view: &RoomView) -> Option<BoardFile> {
    let layout = Layout::from_rows(&mine_rows(view.layout()?)).ok()?;
    Some(BoardFile { start: view.start().and_then(|start| layout.size().cell(start)), layout })
}

/// The board as chat spoilers, and what to say about them.
pub(crate) fn spoilers(view: &RoomView) -> Option<(String, String)> {
    let spoilers = String::from_utf8(write_board(&shown_board(view)?, Format::Discord)).ok()?;
    let advice = chat_warning(&spoilers).map_or(SPOILERS.into(), |warning| text::sentence(&warning));
    Some((spoilers, advice))
}

pub(crate) fn board(view: &RoomView, path: Option<PathBuf>) -> String {
    let Some(board) = shown_board(view) else {
        return "A board can be saved once its round is over, or by its layer.".into();
    };
    let stage = if view.game().phase == Phase::Over { "" } else { "-draft" };
    let path =
        path.unwrap_or_else(|| format!("sapper-{}-{}{stage}.txt", view.code(), view.game().round).into());
    let content = write_board(&board, board_file::format_for(&path, &board));
    report(board_file::write_new(&path, &content), &path, "Play it with --board")
}

pub(crate) fn replay(replay: &Replay, path: Option<PathBuf>) -> String {
    // These names come from a server or a file, so strip anything that could change the path.
    let word = |text: &str| text.chars().filter(char::is_ascii_alphanumeric).take(10).collect::<String>();
    let usual = || format!("sapper-{}-{}.json", word(&replay.round.game), word(&replay.round.key)).into();
    let path = path.unwrap_or_else(usual);
    report(replay_file::write_new(&path, replay), &path, "Open it with sapper replay")
}

fn report(written: Result<(), impl Display>, path: &Path, advice: &str) -> String {
    printable(&match written {
        Ok(()) => format!("Saved as {}. {advice}.", path.display()),
        Err(error) => text::sentence(&error.to_string()),
    })
}
