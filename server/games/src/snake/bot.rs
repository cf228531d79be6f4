//! The Snake bot. It steers towards the nearest food, and avoids dead ends.

use std::collections::VecDeque;

use sapper_protocol::snake::cell::{BODIES, EMPTY, FOOD, HEADS};
use sapper_protocol::snake::{Direction, FIELD, State};
use sapper_protocol::{Action, Board, Pos, Snapshot, Strength};

use crate::{Bot, Decision};

pub(crate) fn decide(bot: Bot, view: &Snapshot, state: &State) -> Option<Decision> {
    if state.heading.is_some() && keeps_people_waiting(bot, view, state) {
        return Some(Decision::Move { pause_ms: 0, cursor: None, action: Action::Resign });
    }
    let field = view.boards.get(FIELD)?;
    let heading = state.heading.filter(|_| state.turns.is_empty())?;
    let seat = usize::from(view.state.room.members.get(&bot.player)?.seat?);
    let head = field.size().pos(field.cells().iter().position(|shown| Some(shown) == HEADS.get(seat))?);
    let length = 1 + field.cells().iter().filter(|&shown| Some(shown) == BODIES.get(seat)).count();

    // The easy bot only heads for food. The medium bot also avoids dead ends, and the hard bot other heads
    // too.
    let drawbacks = |way: &Direction| {
        let next = way.step(head);
        let (room, to_food) = explore(field, next);
        let is_rival = |pos| pos != head && field.get(pos).is_some_and(|shown| HEADS.contains(&shown));
        let is_contested =
            bot.strength == Strength::Hard && Direction::ALL.iter().any(|way| is_rival(way.step(next)));
        let lack = if bot.strength == Strength::Easy { 0 } else { length.saturating_sub(room) };
        (lack, is_contested, to_food.unwrap_or(usize::MAX), *way != heading)
    };
    let to = Direction::ALL.into_iter().filter(|way| is_free(field, way.step(head))).min_by_key(drawbacks)?;
    (to.is_vertical() != heading.is_vertical()).then_some(Decision::Move {
        pause_ms: 0,
        cursor: None,
        action: Action::Steer { to },
    })
}

/// Whether the bot should resign: once every person is out, all bots do but the one that has eaten most.
fn keeps_people_waiting(bot: Bot, view: &Snapshot, state: &State) -> bool {
    let members = view.state.room.members.iter();
    let mut alive =
        members.filter(|(player, member)| member.seat.is_some() && !state.crashed.contains(player));
    let eaten = |player| view.state.game.scores.as_ref().and_then(|scores| scores.get(player));
    let leader = alive.clone().map(|(player, _)| player).max_by_key(|&player| eaten(player));
    alive.all(|(_, member)| member.bot.is_some()) && leader != Some(&bot.player)
}

fn is_free(field: &Board, pos: Pos) -> bool {
    matches!(field.get(pos), Some(EMPTY | FOOD))
}

/// Returns how many cells are reachable from `from`, and the distance to the nearest food.
fn explore(field: &Board, from: Pos) -> (usize, Option<usize>) {
    let mut is_reached = vec![false; field.size().area()];
    let mut due = VecDeque::from([(from, 0)]);
    let mut room = 0;
    let mut to_food = None;
    while let Some((pos, moves)) = due.pop_front() {
        let Some(at) = field.size().cell(pos).filter(|&at| is_free(field, pos) && !is_reached[at]) else {
            continue;
        };
        is_reached[at] = true;
        room += 1;
        to_food = to_food.or((field[at] == FOOD).then_some(moves));
        due.extend(Direction::ALL.map(|way| (way.step(pos), moves + 1)));
    }
    (room, to_food)
}
