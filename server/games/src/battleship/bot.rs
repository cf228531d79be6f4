//! The Battleship bot. It fires where the remaining ships most likely lie, and sinks a hit ship first.

use rand::Rng;
use rand::seq::IteratorRandom;
use sapper_protocol::battleship::cell::{HIT, WATER};
use sapper_protocol::battleship::{ENEMY, SIZE, State};
use sapper_protocol::{Action, Board, Phase, Pos, Snapshot, Strength};

use super::fleet::{FleetBoard, cells, placements, random_fleet};
use crate::{Bot, Decision};

pub(crate) fn decide(bot: Bot, view: &Snapshot, state: &State, rng: &mut dyn Rng) -> Option<Decision> {
    let is_sealed = view.state.room.members.get(&bot.player)?.ready;
    let action = match view.state.game.phase {
        Phase::Laying if is_sealed => return None,
        Phase::Laying if state.to_place.is_empty() => Action::Seal,
        Phase::Laying => Action::Fill,
        _ => {
            view.state.game.turn.filter(|&player| player == bot.player)?;
            let Pos { x, y } = aim(view.boards.get(ENEMY)?, &state.enemy_afloat, bot.strength, rng)?;
            Action::Fire { x, y }
        }
    };
    Some(Decision::Move { pause_ms: 800, cursor: None, action })
}

/// How many shots the strongest bot takes to sink a random fleet. The benchmark measures its strength by this.
pub fn self_play(rng: &mut dyn Rng) -> usize {
    let mut fleet = FleetBoard::of(random_fleet(&[], rng));
    let shoot = || fleet.fire(aim(fleet.board(false), &fleet.afloat(), Strength::Hard, rng)?).ok();
    std::iter::from_fn(shoot).count()
}

/// The cell to fire at, or `None` once all ships are sunk.
fn aim(shots: &Board, afloat: &[usize], strength: Strength, rng: &mut dyn Rng) -> Option<Pos> {
    let is_wounded = shots.cells().contains(&HIT);
    // Until they hit a ship, the easy and medium bots fire at random. After a hit, the easy bot also ignores
    // which way the ship lies.
    let lengths = match strength {
        Strength::Hard => afloat,
        _ if !is_wounded => &[1],
        Strength::Easy => &[2],
        _ => afloat,
    };
    let mut weights = [0; SIZE.area()];
    for same in lengths.chunk_by(PartialEq::eq) {
        for ship in placements(same[0]).filter(|&ship| cells(ship).all(|at| matches!(shots[at], WATER | HIT)))
        {
            let hits = cells(ship).filter(|&at| shots[at] == HIT).count();
            let near = || ship.cells().flat_map(|pos| SIZE.square(pos, 1));
            let touches_another = || near().any(|at| shots[at] == HIT && cells(ship).all(|own| own != at));
            if !is_wounded || (hits > 0 && (strength == Strength::Easy || !touches_another())) {
                cells(ship).filter(|&at| shots[at] == WATER).for_each(|at| weights[at] += same.len());
            }
        }
    }
    let most = weights.into_iter().max().filter(|&most| most > 0)?;
    (0..SIZE.area()).filter(|&at| weights[at] == most).choose(rng).map(|at| SIZE.pos(at))
}
