//! Snake.

use sapper_protocol::snake::cell::{CRASH, HEADS};
use sapper_protocol::snake::{KIND, State};
use sapper_protocol::{Action, Details, Pos};

use super::Game;
use crate::game::input::CellInput;
use crate::game::view::RoomView;

/// The cell to scroll to: our own snake's head, or else a crash or any remaining head.
pub(crate) fn head_to_follow(view: &RoomView) -> Option<Pos> {
    let Details::Snake(_) = view.game().details else { return None };
    let own = HEADS.get(usize::from(view.seat(view.me))).copied().filter(|_| view.is_seated());
    let heads = own.into_iter().chain([CRASH]).chain(HEADS);
    let field = view.field();
    heads
        .filter_map(|head| field.cells().iter().position(|&shown| shown == head))
        .map(|at| field.size().pos(at))
        .next()
}

impl Game for State {
    fn kind(&self) -> &'static str {
        KIND
    }

    fn landmarks(&self) -> &'static str {
        "ABCD*"
    }

    fn help(&self) -> &'static str {
        "Snake needs the full screen, or the browser."
    }

    fn action(&self, _: &RoomView, _: CellInput, _: Pos) -> Result<Action, String> {
        Err("snake is steered, in the full-screen client or the browser".into())
    }
}
