//! The board as ground to walk on. Coordinates are in cells, and `y` grows southwards.

use sapper_protocol::minesweeper::cell;
use sapper_protocol::{Board, Pos};

use crate::game::view::RoomView;

/// The width of the path around the board.
pub(super) const PATH: i64 = 3;

pub(super) type Vector = (f64, f64);

/// What a position in the world holds. Covered cells are walls, and open cells are floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ground {
    Wall,
    Floor,
    Path,
    /// Beyond the path. It is not drawn, and cannot be walked on.
    Void,
}

/// A board as terrain, for collisions and ray casting.
pub(in crate::ui::tui) struct World<'a> {
    pub(super) board: &'a Board,
    /// While laying, the floor can be aimed at too.
    pub(super) aims_at_floor: bool,
}

/// Where a ray enters a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Crossing {
    pub(super) cell: Pos,
    /// In multiples of the ray's direction vector.
    pub(super) distance: f64,
    /// Whether the ray entered through a side that runs north to south.
    pub(super) is_upright: bool,
}

impl<'a> World<'a> {
    pub(in crate::ui::tui) fn of(view: &'a RoomView) -> Self {
        Self { board: view.draft().unwrap_or(view.field()), aims_at_floor: view.is_laying() }
    }

    pub(super) fn ground(&self, pos: Pos) -> Ground {
        let size = self.board.size();
        let is_near = |at, length| (-PATH..length as i64 + PATH).contains(&at);
        match self.board.get(pos) {
            Some(shown) if cell::number(shown).is_some() || cell::is_known_mine(shown) => Ground::Floor,
            Some(_) => Ground::Wall,
            None if is_near(pos.x, size.width) && is_near(pos.y, size.height) => Ground::Path,
            None => Ground::Void,
        }
    }

    pub(super) fn is_walkable(&self, pos: Pos) -> bool {
        matches!(self.ground(pos), Ground::Floor | Ground::Path)
    }

    /// The cells that a ray passes through after the one that it starts in, until the void.
    pub(super) fn ray(&self, from: Vector, direction: Vector) -> impl Iterator<Item = Crossing> {
        let mut cell = cell_at(from);
        // For each axis: the distance to the first grid line, and the distance between grid lines.
        let axis = |at: f64, towards: f64| {
            let apart = 1.0 / towards.abs().max(1e-9);
            (apart * if towards > 0.0 { at.floor() + 1.0 - at } else { at - at.floor() }, apart)
        };
        let mut across = axis(from.0, direction.0);
        let mut down = axis(from.1, direction.1);
        let crossings = std::iter::repeat_with(move || {
            let is_upright = across.0 < down.0;
            let (axis, at, towards) = if is_upright {
                (&mut across, &mut cell.x, direction.0)
            } else {
                (&mut down, &mut cell.y, direction.1)
            };
            let distance = axis.0;
            axis.0 += axis.1;
            *at += if towards > 0.0 { 1 } else { -1 };
            Crossing { cell, distance, is_upright }
        });
        crossings.take_while(|crossing| self.ground(crossing.cell) != Ground::Void)
    }
}

pub(super) fn cell_at((x, y): Vector) -> Pos {
    Pos::new(x.floor() as i64, y.floor() as i64)
}

pub(super) fn middle_of(Pos { x, y }: Pos) -> Vector {
    (x as f64 + 0.5, y as f64 + 0.5)
}
