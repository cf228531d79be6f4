//! One player's fleet, and the shots that have been fired at it.

use rand::Rng;
use rand::seq::IteratorRandom;
use sapper_protocol::battleship::cell::{HIT, MISS, SHIP, SUNK, WATER};
use sapper_protocol::battleship::{FLEET, SIZE, Ship};
use sapper_protocol::{Board, ErrorCode, Pos, Refusal};
use serde::{Deserialize, Serialize};

use crate::refusals::{locate, not_allowed};

/// How often `random_fleet` tries to keep the ships already placed, before it places all of them anew.
const TRIES_AROUND: usize = 100;

/// One player's ships, with the board as its owner sees it and as everyone else does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct FleetBoard {
    ships: Vec<Ship>,
    /// The board as its owner sees it.
    chart: Board,
    /// The board as everyone else sees it. A ship shows only where it has been hit.
    shots: Board,
}

impl Default for FleetBoard {
    fn default() -> Self {
        Self::of(Vec::new())
    }
}

impl FleetBoard {
    pub(super) fn of(ships: Vec<Ship>) -> Self {
        let mut chart = Board::filled(SIZE, WATER);
        ships.iter().flat_map(|&ship| cells(ship)).for_each(|at| chart[at] = SHIP);
        Self { ships, chart, shots: Board::filled(SIZE, WATER) }
    }

    pub(super) fn ships(&self) -> &[Ship] {
        &self.ships
    }

    pub(super) fn board(&self, shows_ships: bool) -> &Board {
        if shows_ships { &self.chart } else { &self.shots }
    }

    pub(super) fn to_place(&self) -> Vec<usize> {
        fleet_without(self.ships.iter().copied())
    }

    /// The lengths of the ships not yet sunk. Unplaced ships count too, so this reveals nothing during
    /// placement.
    pub(super) fn afloat(&self) -> Vec<usize> {
        fleet_without(self.ships.iter().copied().filter(|ship| self.shots.get(ship.bow) == Some(SUNK)))
    }

    pub(super) fn place(&mut self, ship: Ship) -> Result<(), Refusal> {
        locate(SIZE, ship.bow)?;
        let why = match ship.length {
            length if !self.to_place().contains(&length) => {
                format!("no ship of {length} cells is left to place")
            }
            _ if !ship.fits(&self.chart) => {
                "a ship must lie on the board, and touch no other, not even at a corner".into()
            }
            _ => {
                *self = Self::of([&self.ships[..], &[ship]].concat());
                return Ok(());
            }
        };
        Err(ErrorCode::BadLayout.because(why))
    }

    pub(super) fn lift(&mut self, pos: Pos) -> Result<(), Refusal> {
        locate(SIZE, pos)?;
        *self = Self::of(
            self.ships.iter().copied().filter(|ship| ship.cells().all(|other| other != pos)).collect(),
        );
        Ok(())
    }

    /// Fires at `pos`, and returns whether it hit a ship.
    pub(super) fn fire(&mut self, pos: Pos) -> Result<bool, Refusal> {
        let at = locate(SIZE, pos)?;
        if self.shots[at] != WATER {
            return not_allowed(&format!("what lies at {pos} is known already; fire somewhere else"));
        }
        let ship = self.ships.iter().copied().find(|&ship| cells(ship).any(|other| other == at));
        self.show(at, if ship.is_some() { HIT } else { MISS });
        if let Some(sunk) = ship.filter(|&ship| cells(ship).all(|at| self.shots[at] == HIT)) {
            sunk.cells().flat_map(|pos| SIZE.square(pos, 1)).for_each(|at| self.show(at, MISS));
            cells(sunk).for_each(|at| self.show(at, SUNK));
        }
        Ok(ship.is_some())
    }

    fn show(&mut self, at: usize, shown: u8) {
        self.chart[at] = shown;
        self.shots[at] = shown;
    }
}

/// Completes `placed` at random. Starts from an empty board if `placed` is already complete or leaves no room
/// for the rest.
pub(crate) fn random_fleet(placed: &[Ship], rng: &mut dyn Rng) -> Vec<Ship> {
    let mut tries = if placed.len() < FLEET.len() { TRIES_AROUND } else { 0 };
    loop {
        let mut fleet = FleetBoard::of(if tries > 0 { placed.into() } else { Vec::new() });
        tries = tries.saturating_sub(1);
        let is_whole = fleet.to_place().into_iter().all(|length| {
            let ship = placements(length).filter(|ship| ship.fits(&fleet.chart)).choose(rng);
            ship.is_some_and(|ship| fleet.place(ship).is_ok())
        });
        if is_whole {
            return fleet.ships;
        }
    }
}

/// Every place on an empty board for a ship of `length`.
pub(super) fn placements(length: usize) -> impl Iterator<Item = Ship> {
    let both_ways = move |at| [false, true].map(|vertical| Ship { bow: SIZE.pos(at), length, vertical });
    let is_distinct = move |ship: &Ship| (length > 1 || !ship.vertical) && cells(*ship).count() == length;
    (0..SIZE.area()).flat_map(both_ways).filter(is_distinct)
}

pub(super) fn cells(ship: Ship) -> impl Iterator<Item = usize> + Clone {
    ship.cells().filter_map(|pos| SIZE.cell(pos))
}

fn fleet_without(ships: impl Iterator<Item = Ship>) -> Vec<usize> {
    let mut rest = FLEET.to_vec();
    for ship in ships {
        if let Some(index) = rest.iter().position(|&length| length == ship.length) {
            rest.remove(index);
        }
    }
    rest
}
