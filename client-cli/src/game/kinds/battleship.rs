//! Battleship.

use sapper_protocol::battleship::{KIND, Ship, State, cell};
use sapper_protocol::{Action, Details, Phase, Pos};

use super::{Game, check_is_press};
use crate::game::input::CellInput;
use crate::game::view::RoomView;

/// The longest ship still to be placed, positioned with its bow at `bow`.
pub(crate) fn next_ship(view: &RoomView, bow: Pos, vertical: bool) -> Option<Ship> {
    let Details::Battleship(state) = &view.game().details else { return None };
    let mut left = state.to_place.clone();
    // Count pending placements as done, since the player can type faster than the server replies.
    for (_, action) in &view.pending {
        left.drain(..usize::from(matches!(action, Action::Ship { .. })).min(left.len()));
    }
    let length = left.first().filter(|_| view.is_placing() && view.field().get(bow) != Some(cell::SHIP))?;
    Some(Ship { bow, length: (*length).min(view.field().size().width), vertical })
}

impl Game for State {
    fn kind(&self) -> &'static str {
        KIND
    }

    fn highlights(&self, _: &RoomView) -> [Vec<Pos>; 2] {
        let last_shot_of =
            |player| self.last_shot.filter(|shot| Some(shot.by) == player).map(|shot| shot.cell);
        [self.own_player, self.enemy_player].map(|player| Vec::from_iter(last_shot_of(player)))
    }

    fn cell_words(&self) -> &'static [(u8, &'static str)] {
        &[
            (cell::WATER, "water"),
            (cell::SHIP, "ship"),
            (cell::MISS, "miss"),
            (cell::HIT, "hit"),
            (cell::SUNK, "sunk"),
        ]
    }

    fn help(&self) -> &'static str {
        "  c4           fire at it; while laying, place the next ship across from there, or take one back
  down c4      place the next ship downwards
Laying:        fill, clear, seal
The board: . water, S ship, o a miss, x a hit, X sunk."
    }

    fn action(&self, view: &RoomView, input: CellInput, pos @ Pos { x, y }: Pos) -> Result<Action, String> {
        check_is_press(input, KIND)?;
        let vertical = input == CellInput::PressDownwards;
        match next_ship(view, pos, vertical) {
            Some(Ship { length, .. }) => Ok(Action::Ship { x, y, length, vertical }),
            None if view.game().phase != Phase::Laying => Ok(Action::Fire { x, y }),
            None if view.field().get(pos) == Some(cell::SHIP) => Ok(Action::Lift { x, y }),
            None => Err("every ship is placed; choose one to move it".into()),
        }
    }
}
