//! Tic-tac-toe.

use sapper_protocol::tictactoe::{KIND, State, title};
use sapper_protocol::{Action, Phase, Pos, Size};

use super::Game;
use crate::game::view::RoomView;

impl Game for State {
    fn kind(&self) -> &'static str {
        KIND
    }

    fn title(&self, size: Size) -> String {
        title(size.width, self.run)
    }

    fn headline(&self, view: &RoomView) -> Option<String> {
        Some(match (view.game().phase, self.line.first().zip(self.line.last())) {
            (_, Some((first, last))) => format!("{} won, from {first} to {last}.", view.winners()),
            (Phase::Waiting, _) if view.is_asked() => format!("{} in a row win. Are you ready?", self.run),
            _ if view.has_turn() => format!("Your turn: place an {}.", view.letter(view.me)?),
            _ => return None,
        })
    }

    fn highlights(&self) -> [Vec<Pos>; 2] {
        [if self.line.is_empty() { Vec::from_iter(self.last_move) } else { self.line.clone() }, Vec::new()]
    }

    fn landmarks(&self) -> &'static str {
        "XO"
    }

    fn help(&self) -> &'static str {
        "  c4           take it\nThe board: . is free, and X and O are taken."
    }

    fn press(&self, _: &RoomView, Pos { x, y }: Pos, _: bool) -> Result<Action, String> {
        Ok(Action::Place { x, y })
    }
}
