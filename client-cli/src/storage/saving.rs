//! Saves a board or a replay, by default in the current folder, and returns a message for the player.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use sapper_games::minefield::Layout;
use sapper_games::minefield::formats::{BoardFile, write_board};
use sapper_protocol::minesweeper::mine_rows;
use sapper_protocol::{Phase, Replay, printable};

use crate::game::text;
use crate::game::view::RoomView;
use crate::storage::{board_file, replay_file};

pub(crate) fn board(view: &RoomView, path: Option<PathBuf>) -> String {
    let Some(layout) = view.layout().and_then(|layout| Layout::from_rows(&mine_rows(layout)).ok()) else {
        return "A board can be saved once its round is over, or by its layer.".into();
    };
    let board = BoardFile { start: view.start().and_then(|start| layout.size().cell(start)), layout };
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
