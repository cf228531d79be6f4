//! Parses a custom board size typed by the player.

use sapper_games::Game;
use sapper_protocol::{GameSettings, Refusal};

/// Why a custom board size was rejected.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BoardSizeError {
    #[error("a board is its columns, rows and mines, such as 20x12 40")]
    Unreadable,
    #[error(transparent)]
    Impossible(#[from] Refusal),
}

/// Returns `game` with the `typed` columns, rows and mines, if the rules allow that board.
pub(crate) fn apply(typed: &str, mut game: GameSettings) -> Result<GameSettings, BoardSizeError> {
    let words = typed.split(|c: char| c.is_whitespace() || "xX×,/".contains(c));
    let numbers: Result<Vec<usize>, _> = words.filter(|word| !word.is_empty()).map(str::parse).collect();
    let Ok(&[width, height, mines]) = numbers.as_deref() else { return Err(BoardSizeError::Unreadable) };
    if let GameSettings::Minesweeper(it) = &mut game {
        it.level = None;
        it.width = Some(width);
        it.height = Some(height);
        it.mines = Some(mines);
    }
    Game::new(&game, 1, 0)?;
    Ok(game)
}
