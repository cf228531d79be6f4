//! Tic-tac-toe.

use sapper_protocol::tictactoe::{KIND, State};
use sapper_protocol::{Action, Pos};

use super::{Game, check_is_press};
use crate::game::input::CellInput;
use crate::game::view::RoomView;

impl Game for State {
    fn kind(&self) -> &'static str {
        KIND
    }

    fn highlights(&self, _: &RoomView) -> [Vec<Pos>; 2] {
        [if self.line.is_empty() { Vec::from_iter(self.last_move) } else { self.line.clone() }, Vec::new()]
    }

    fn landmarks(&self) -> &'static str {
        "XO"
    }

    fn help(&self) -> &'static str {
        "  c4           take it\nThe board: . is free, and X and O are taken."
    }

    fn action(&self, _: &RoomView, input: CellInput, Pos { x, y }: Pos) -> Result<Action, String> {
        check_is_press(input, KIND)?;
        Ok(Action::Place { x, y })
    }
}
