//! Where the player stands and looks.
//!
//! A terminal does not say when a key is let go. So each press asks for a step, and time carries it
//! out in ticks of its own: neither the rate of frames nor that of a held key changes the speed.

use std::f64::consts::{FRAC_PI_2, PI};
use std::time::{Duration, Instant};

use sapper_protocol::Pos;

use super::world::{Ground, PATH, Vector, World, cell_at, middle_of};

const TICK: Duration = Duration::from_millis(5);

/// Half a cell takes this many ticks, which makes 3⅓ cells a second.
const STEP_TICKS: i64 = 30;
const CELLS_PER_TICK: f64 = 0.5 / STEP_TICKS as f64;

/// Turning by 15° takes this many ticks, which makes 150° a second.
const TURN_TICKS: i64 = 20;
const QUARTER_TICKS: i64 = 6 * TURN_TICKS;

/// How close the eye gets to a wall.
const RADIUS: f64 = 0.3;

/// The player's position and heading in the first-person view.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::ui::tui) struct Walker {
    pub(super) at: Vector,
    /// Clockwise from the east, in ticks of turning.
    heading: i64,
    /// The ticks of walking and of turning that are still to be done.
    to_walk: i64,
    to_turn: i64,
    moved_at: Instant,
    /// How many of the walls ahead are skipped when aiming.
    reach: usize,
}

impl Walker {
    /// Aims at `target` from a little way off, along the row or column with the fewest walls between.
    pub(in crate::ui::tui) fn near(target: Pos, world: &World) -> Self {
        let approach = |quarter: i64| {
            let (east, south) = [(1, 0), (0, 1), (-1, 0), (0, -1)][quarter as usize];
            let mut back = (1..).map(|cells| Pos::new(target.x - east * cells, target.y - south * cells));
            let walls = back.clone().take_while(|&pos| world.ground(pos) == Ground::Wall).count();
            let stand = back
                .by_ref()
                .skip(walls)
                .take_while(|&pos| world.is_walkable(pos))
                .take(PATH as usize)
                .last();
            (walls, quarter, stand.unwrap_or(target))
        };
        let (_, quarter, stand) =
            [3, 0, 2, 1].map(approach).into_iter().min_by_key(|way| way.0).unwrap_or((0, 3, target));
        let walker = Self {
            at: middle_of(stand),
            heading: quarter * QUARTER_TICKS,
            to_walk: 0,
            to_turn: 0,
            moved_at: Instant::now(),
            reach: 0,
        };
        Self { reach: walker.ahead(world).position(|cell| cell == target).unwrap_or(0), ..walker }
    }

    /// Queues a step forwards and a turn to the right, or the opposite for negative values.
    pub(in crate::ui::tui) fn push(&mut self, forwards: i64, right: i64, now: Instant) {
        self.wake(now);
        // A held key must not pile up steps that go on after it is let go.
        let add = |due: &mut i64, more: i64| {
            *due += if (*due + more).abs() <= 2 * more.abs() || *due * more < 0 { more } else { 0 }
        };
        add(&mut self.to_walk, forwards * STEP_TICKS);
        add(&mut self.to_turn, right * TURN_TICKS);
    }

    /// Turns until the walker faces along the next row or column.
    pub(in crate::ui::tui) fn turn_square(&mut self, right: i64, now: Instant) {
        self.wake(now);
        self.to_turn = right * (QUARTER_TICKS - (right * self.heading).rem_euclid(QUARTER_TICKS));
    }

    /// Aims one wall further or nearer. Without this, a cell behind mines could never be opened.
    pub(in crate::ui::tui) fn reach(&mut self, further: i64, world: &World) {
        self.reach = self
            .reach
            .saturating_add_signed(further as isize)
            .min(self.ahead(world).count().saturating_sub(1));
    }

    pub(in crate::ui::tui) fn is_moving(&self) -> bool {
        self.to_walk != 0 || self.to_turn != 0
    }

    pub(in crate::ui::tui) fn advance(&mut self, world: &World, now: Instant) {
        if !world.is_walkable(cell_at(self.at)) {
            *self = Self::near(self.cell(), world);
        }
        while self.is_moving() && self.moved_at + TICK <= now {
            let walked = self.to_walk.signum();
            let turned = self.to_turn.signum();
            self.to_walk -= walked;
            self.to_turn -= turned;
            self.moved_at += TICK;
            self.heading = (self.heading + turned).rem_euclid(4 * QUARTER_TICKS);
            let (east, south) = self.facing();
            let length = walked as f64 * CELLS_PER_TICK;
            // Move along one axis at a time, so that the walker slides along walls.
            self.slide((east * length, 0.0), world);
            self.slide((0.0, south * length), world);
        }
    }

    /// The cell that a move would be made on.
    pub(in crate::ui::tui) fn target(&self, world: &World) -> Option<Pos> {
        self.ahead(world).take(self.reach + 1).last()
    }

    pub(in crate::ui::tui) fn cell(&self) -> Pos {
        cell_at(self.at)
    }

    pub(super) fn is_reaching(&self) -> bool {
        self.reach > 0
    }

    pub(super) fn facing(&self) -> Vector {
        let (south, east) = self.angle().sin_cos();
        (east, south)
    }

    pub(super) fn arrow(&self) -> char {
        ['→', '↘', '↓', '↙', '←', '↖', '↑', '↗'][(self.angle() / PI * 4.0).round() as usize % 8]
    }

    fn angle(&self) -> f64 {
        self.heading as f64 / QUARTER_TICKS as f64 * FRAC_PI_2
    }

    fn ahead<'a>(&self, world: &'a World) -> impl Iterator<Item = Pos> + use<'a> {
        let is_aimed_at = |&cell: &Pos| {
            world.ground(cell) == Ground::Wall || (world.aims_at_floor && world.ground(cell) == Ground::Floor)
        };
        world.ray(self.at, self.facing()).map(|crossing| crossing.cell).filter(is_aimed_at)
    }

    fn wake(&mut self, now: Instant) {
        self.reach = 0;
        if !self.is_moving() {
            self.moved_at = now;
        }
    }

    /// Moves unless a wall is in the way. A wall that appeared beside the walker blocks
    /// only moves further into it.
    fn slide(&mut self, (east, south): Vector, world: &World) {
        let to = (self.at.0 + east, self.at.1 + south);
        let corners = |(x, y): Vector| {
            [(-RADIUS, -RADIUS), (RADIUS, -RADIUS), (-RADIUS, RADIUS), (RADIUS, RADIUS)]
                .map(|(dx, dy)| cell_at((x + dx, y + dy)))
        };
        let is_free = |cell: &Pos| world.is_walkable(*cell) || corners(self.at).contains(cell);
        if corners(to).iter().all(is_free) && world.is_walkable(cell_at(to)) {
            self.at = to;
        }
    }
}
