//! What cells mean in each game, and which action an input on one sends. Each game's text is in the guide.

mod battleship;
mod minesweeper;
mod snake;
mod tictactoe;

pub(crate) use battleship::next_ship;
use sapper_protocol::{Action, Details, Pos};
pub(crate) use snake::head_to_follow;

use crate::game::input::CellInput;
use crate::game::view::RoomView;

/// The client's game-specific behaviour, implemented by each game's `State`.
pub(crate) trait Game {
    /// The game's `kind` in the protocol.
    fn kind(&self) -> &'static str;

    /// The cells to highlight on the main board and on the second board.
    fn highlights(&self, _view: &RoomView) -> [Vec<Pos>; 2] {
        Default::default()
    }

    /// The cell characters that a minimap shows, the most important first.
    fn landmarks(&self) -> &'static str {
        ""
    }

    /// Plain mode's help text for this game's moves and cell characters.
    fn help(&self) -> &'static str;

    /// The word that plain mode prints for each cell character.
    fn cell_words(&self) -> &'static [(u8, &'static str)] {
        &[(b'.', "empty")]
    }

    /// The action to send, or why it would have no effect. The server does all other validation.
    fn action(&self, view: &RoomView, input: CellInput, pos: Pos) -> Result<Action, String>;
}

/// The view's game. It is never `Unknown` in practice, since [`RoomView`] rejects unknown games.
pub(crate) fn of(view: &RoomView) -> &dyn Game {
    match &view.game().details {
        Details::Minesweeper(state) => &**state,
        Details::Battleship(state) => &**state,
        Details::Tictactoe(state) => state,
        Details::Snake(state) => state,
        Details::Unknown => &Unknown,
    }
}

/// A placeholder for a game that this version does not know.
struct Unknown;

impl Game for Unknown {
    fn kind(&self) -> &'static str {
        "unknown"
    }

    fn help(&self) -> &'static str {
        ""
    }

    fn action(&self, _: &RoomView, _: CellInput, _: Pos) -> Result<Action, String> {
        Err(crate::game::view::UnknownGame.to_string())
    }
}

pub(crate) fn action(view: &RoomView, input: CellInput, pos: Pos) -> Result<Action, String> {
    of(view).action(view, input, pos)
}

/// For the games in which a cell can only be pressed.
fn check_is_press(input: CellInput, kind: &str) -> Result<(), String> {
    match input {
        CellInput::Press | CellInput::PressDownwards => Ok(()),
        _ => Err(format!("that is a move of Minesweeper, and this is {kind}")),
    }
}
