//! Battleship.

use sapper_protocol::battleship::{ENEMY, KIND, OWN, Ship, Shot, State, cell};
use sapper_protocol::{Action, Details, Outcome, Phase, PlayerId, Pos, Size, count};

use super::Game;
use crate::game::view::RoomView;

/// The longest that is left to place, as it would lie from `bow`.
pub(crate) fn next_ship(view: &RoomView, bow: Pos, vertical: bool) -> Option<Ship> {
    let Details::Battleship(state) = &view.game().details else { return None };
    let mut left = state.to_place.clone();
    // Keys come faster than answers.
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

    fn title(&self, _: Size) -> String {
        KIND.into()
    }

    fn captions(&self, view: &RoomView) -> [String; 2] {
        let caption = |player: Option<PlayerId>, afloat: &[usize]| {
            let fleet = player.map_or("the enemy's".into(), |it| {
                if it == view.me { "your".into() } else { view.name(it) + "'s" }
            });
            format!("{fleet} fleet: {}", count(afloat.len(), "ship"))
        };
        let own = caption(self.own_player, &self.own_afloat);
        let enemy = caption(self.enemy_player, &self.enemy_afloat);
        if view.game().phase == Phase::Laying { [own, enemy] } else { [enemy, own] }
    }

    fn headline(&self, view: &RoomView) -> Option<String> {
        let outcome = view.game().result.as_ref().map(|result| result.outcome);
        Some(match (view.game().phase, self.to_place.first()) {
            (_, Some(&length)) if view.is_placing() => {
                format!(
                    "Place a ship of {}: {} to go. Ships may not touch.",
                    count(length, "cell"),
                    self.to_place.len()
                )
            }
            _ if view.is_placing() => "Your fleet is placed. Seal it when you like it.".into(),
            (Phase::Laying, _) if view.is_seated() && self.enemy_player.is_none() => {
                "Sealed. Waiting for a friend to join.".into()
            }
            (Phase::Laying, _) if view.is_seated() => {
                format!("Sealed. {} is still placing ships.", view.name(self.enemy_player?))
            }
            (Phase::Laying, _) => "The fleets are being placed.".into(),
            _ if outcome == Some(Outcome::Sunk) => format!("{} sank the whole fleet.", view.winners()),
            _ if view.has_turn() => "Your turn: fire.".into(),
            _ => return None,
        })
    }

    fn remarks(&self, view: &RoomView) -> Vec<String> {
        let told = self.last_shot.and_then(|Shot { by, cell }| {
            let effect = match view.board(if Some(by) == self.own_player { ENEMY } else { OWN })?.get(cell)? {
                cell::HIT => "a hit",
                cell::SUNK => "sunk",
                _ => "a miss",
            };
            Some(format!("{} fired at {cell}: {effect}.", view.subject(Some(by))))
        });
        let lengths = self.enemy_afloat.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
        told.into_iter()
            .chain(view.has_turn().then(|| format!("Lengths still to sink: {lengths}.")))
            .collect()
    }

    fn highlights(&self) -> [Vec<Pos>; 2] {
        let last_shot_of =
            |player| self.last_shot.filter(|shot| Some(shot.by) == player).map(|shot| shot.cell);
        [self.own_player, self.enemy_player].map(|player| Vec::from_iter(last_shot_of(player)))
    }

    fn verb(&self) -> &'static str {
        "fire"
    }

    fn help(&self) -> &'static str {
        "  c4           fire at it; while laying, place the next ship across from there, or take one back
  down c4      place the next ship downwards
Laying:        fill, clear, seal
The board: . water, S ship, o a miss, x a hit, X sunk."
    }

    fn press(&self, view: &RoomView, pos @ Pos { x, y }: Pos, vertical: bool) -> Result<Action, String> {
        match next_ship(view, pos, vertical) {
            Some(Ship { length, .. }) => Ok(Action::Ship { x, y, length, vertical }),
            None if view.game().phase != Phase::Laying => Ok(Action::Fire { x, y }),
            None if view.field().get(pos) == Some(cell::SHIP) => Ok(Action::Lift { x, y }),
            None => Err("every ship is placed; choose one to move it".into()),
        }
    }
}
