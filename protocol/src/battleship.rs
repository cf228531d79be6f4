//! Battleship's settings, state and cell characters, and where a ship may lie.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Board, PlayerId, Pos, Size};

/// The game's `kind`.
pub const KIND: &str = "battleship";

/// The name of the board with one's own fleet. A watcher sees the first seat's there.
pub const OWN: &str = "own";

/// The name of the board that one fires at.
pub const ENEMY: &str = "enemy";

/// The size of both.
pub const SIZE: Size = Size::new(10, 10);

/// The lengths of a fleet's ships.
pub const FLEET: [usize; 10] = [4, 3, 3, 2, 2, 2, 1, 1, 1, 1];

/// The characters of both boards.
pub mod cell {
    /// Water, or not known.
    pub const WATER: u8 = b'.';
    /// Part of a ship that has not been hit there.
    pub const SHIP: u8 = b'S';
    /// A miss, or known to be empty.
    pub const MISS: u8 = b'o';
    /// A hit on a ship that is still afloat.
    pub const HIT: u8 = b'x';
    /// Part of a ship that has sunk.
    pub const SUNK: u8 = b'X';
}

/// Battleship has no settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Settings {}

/// The keys that battleship adds to a view's state. Ships are given by length, the longest first.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct State {
    /// For a player who is laying, the ships still to be placed.
    pub to_place: Vec<usize>,
    /// The ships on `enemy` that have not sunk.
    pub enemy_afloat: Vec<usize>,
    /// The ships on `own` that have not sunk.
    pub own_afloat: Vec<usize>,
    /// Whose fleet lies on `own`.
    pub own_player: Option<PlayerId>,
    /// Whose fleet lies on `enemy`.
    pub enemy_player: Option<PlayerId>,
    /// The latest shot.
    pub last_shot: Option<Shot>,
}

/// Who fired where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Shot {
    /// Who.
    pub by: PlayerId,
    /// Where.
    pub cell: Pos,
}

/// A ship, wherever it may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ship {
    /// Its top or left end.
    pub bow: Pos,
    /// How many cells it takes.
    pub length: usize,
    /// Whether it runs down from there, and not to the right.
    pub vertical: bool,
}

impl Ship {
    /// Its cells, on the board or off it.
    pub fn cells(self) -> impl Iterator<Item = Pos> + Clone {
        let Pos { x, y } = self.bow;
        let down = i64::from(self.vertical);
        (0..)
            .take(self.length)
            .map(move |step| Pos::new(x.saturating_add(step * (1 - down)), y.saturating_add(step * down)))
    }

    /// Whether it lies wholly on `board`, and touches no ship there, not even at a corner.
    pub fn fits(self, board: &Board) -> bool {
        let is_clear = |pos| board.size().square(pos, 1).all(|at| board[at] != cell::SHIP);
        self.cells().all(|pos| board.get(pos).is_some() && is_clear(pos))
    }
}
