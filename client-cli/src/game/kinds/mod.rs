//! What a cell means in each game, and what pointing at it does. The games' words are in the guide.

mod battleship;
mod minesweeper;
mod snake;
mod tictactoe;

pub(crate) use battleship::next_ship;
use sapper_protocol::{Action, Details, Pos};
pub(crate) use snake::head_to_follow;

use crate::game::input::CellInput;
use crate::game::view::RoomView;

/// Implemented by each game's own part of the state.
pub(crate) trait Game {
    /// Its `kind` on the wire.
    fn kind(&self) -> &'static str;

    /// The cells that stand out on the board that is played on, and on the one beside it.
    fn highlights(&self, _view: &RoomView) -> [Vec<Pos>; 2] {
        Default::default()
    }

    /// The cell characters that a minimap shows, the most important first.
    fn landmarks(&self) -> &'static str {
        ""
    }

    /// Its moves and its cells, for plain mode's help.
    fn help(&self) -> &'static str;

    /// What plain mode calls its cell characters.
    fn cell_words(&self) -> &'static [(u8, &'static str)] {
        &[(b'.', "empty")]
    }

    /// The action to send, or why there is no point in sending one. The server judges the rest.
    fn action(&self, view: &RoomView, input: CellInput, pos: Pos) -> Result<Action, String>;
}

/// A [`RoomView`] is only ever made of a game that this version knows.
pub(crate) fn of(view: &RoomView) -> &dyn Game {
    match &view.game().details {
        Details::Minesweeper(state) => &**state,
        Details::Battleship(state) => &**state,
        Details::Tictactoe(state) => state,
        Details::Snake(state) => state,
        Details::Unknown => &Unknown,
    }
}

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
