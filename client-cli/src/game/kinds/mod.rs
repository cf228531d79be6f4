//! The games besides Minesweeper, as a client knows them: their words, and what a cell means.

mod battleship;
mod snake;
mod tictactoe;

pub(crate) use battleship::next_ship;
use sapper_protocol::{Action, Details, Pos, Size};
pub(crate) use snake::head_to_follow;

use crate::game::view::RoomView;

/// Each is implemented by the game's own part of the state.
pub(crate) trait Game {
    /// Its `kind`.
    fn kind(&self) -> &'static str;

    fn title(&self, size: Size) -> String;

    /// What to call the board that is played on, and the one beside it.
    fn captions(&self, _seen: &RoomView) -> [String; 2] {
        Default::default()
    }

    /// `None` where the room's usual words will do: for waiting, a turn, a draw or a resignation.
    fn headline(&self, view: &RoomView) -> Option<String>;

    fn remarks(&self, _seen: &RoomView) -> Vec<String> {
        Vec::new()
    }

    /// The cells that stand out on each of the two.
    fn highlights(&self) -> [Vec<Pos>; 2] {
        Default::default()
    }

    /// The cell characters that a minimap shows, the most important first.
    fn landmarks(&self) -> &'static str {
        ""
    }

    /// What pressing a cell does during play, in a word.
    fn verb(&self) -> &'static str {
        "play"
    }

    /// Its moves and its cells, for plain mode's help.
    fn help(&self) -> &'static str;

    /// What pressing a cell does, or why it does nothing. A ship is laid `vertical` or not.
    fn press(&self, view: &RoomView, pos: Pos, vertical: bool) -> Result<Action, String>;
}

/// The game that is seen, unless it is Minesweeper.
pub(crate) fn of(view: &RoomView) -> Option<&dyn Game> {
    match &view.game().details {
        Details::Battleship(state) => Some(&**state),
        Details::Tictactoe(state) => Some(state),
        Details::Snake(state) => Some(state),
        Details::Minesweeper(_) | Details::Unknown => None,
    }
}

pub(crate) fn kind(view: &RoomView) -> &'static str {
    of(view).map_or("minesweeper", Game::kind)
}
