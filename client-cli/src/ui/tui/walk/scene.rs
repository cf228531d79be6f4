//! Casts a ray for each column of the screen, and draws the walls and the floor.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use sapper_protocol::Pos;
use sapper_protocol::minesweeper::cell;

use super::walker::Walker;
use super::world::{Crossing, Ground, Vector, World, cell_at};
use crate::ui::tui::board::draw_tile;
use crate::ui::tui::palette::Paint;
use crate::ui::tui::theme::Theme;
use crate::ui::tui::tile::{Tile, shade};
use crate::ui::tui::tiles::Tiles;

const FIELD_OF_VIEW_DEGREES: f64 = 60.0;

/// Heights in cells. The horizon is high, since the floor is where the numbers are.
pub(super) const WALL: f64 = 0.7;
const EYE: f64 = 0.45;
const HORIZON: f64 = 0.35;

/// Each glyph with the distance up to which it is used.
const WALL_SHADES: [(f64, char); 4] = [(2.0, '█'), (4.0, '▓'), (7.0, '▒'), (f64::INFINITY, '░')];
const FLOOR_SHADES: [(f64, [char; 2]); 3] =
    [(2.0, [':', '·']), (4.5, ['·', ' ']), (f64::INFINITY, [' ', ' '])];

/// One frame of the first-person view: the camera, and the wall that each column's ray hits.
pub(super) struct Scene<'a> {
    pub(super) area: Rect,
    pub(super) world: &'a World<'a>,
    pub(super) theme: Theme,
    pub(super) eye: Vector,
    facing: Vector,
    /// How many columns one cell takes at a distance of one. A row is two columns tall.
    focal: f64,
    /// The nearest wall in each column. Its distance is measured along the view direction, not along the ray,
    /// which avoids fisheye distortion.
    pub(super) walls: Vec<Option<Crossing>>,
}

impl<'a> Scene<'a> {
    pub(super) fn cast(area: Rect, walker: &Walker, world: &'a World, theme: Theme) -> Self {
        let focal = f64::from(area.width) / 2.0 / (FIELD_OF_VIEW_DEGREES / 2.0).to_radians().tan();
        let mut scene =
            Self { area, world, theme, eye: walker.at, facing: walker.facing(), focal, walls: Vec::new() };
        let first_wall = |column| {
            world.ray(scene.eye, scene.direction(column)).find(|it| world.ground(it.cell) == Ground::Wall)
        };
        scene.walls = (0..area.width).map(first_wall).collect();
        scene
    }

    /// The fractional screen row of a point at that height and distance.
    pub(super) fn row(&self, height: f64, distance: f64) -> f64 {
        f64::from(self.area.height) * HORIZON + (EYE - height) * self.focal / 2.0 / distance.max(0.01)
    }

    /// The column and the distance of a point, if it is in sight.
    pub(super) fn project(&self, (x, y): Vector) -> Option<(u16, f64)> {
        let east = x - self.eye.0;
        let south = y - self.eye.1;
        let distance = east * self.facing.0 + south * self.facing.1;
        let right = south * self.facing.0 - east * self.facing.1;
        let column = f64::from(self.area.width) / 2.0 + right / distance * self.focal;
        (distance > 0.1 && (0.0..f64::from(self.area.width)).contains(&column))
            .then_some((column as u16, distance))
    }

    pub(super) fn draw(&self, buffer: &mut Buffer, target: Option<Pos>, tiles: &Tiles) {
        let ground =
            |paint| Style::new().fg(self.theme.colour(Paint::Number(0))).bg(self.theme.colour(paint));
        let grounds = [Paint::Open(false), Paint::Open(true), Paint::Path].map(ground);
        for column in 0..self.area.width {
            self.draw_floor(buffer, column, &grounds);
        }
        let mut left = 0;
        for face in self
            .walls
            .chunk_by(|a, b| a.map(|it| (it.cell, it.is_upright)) == b.map(|it| (it.cell, it.is_upright)))
        {
            let columns = left..left + face.len() as u16;
            left = columns.end;
            if let Some(middle) = face[face.len() / 2] {
                self.draw_face(buffer, columns, &tiles.at(middle.cell), target == Some(middle.cell));
            }
        }
    }

    /// Draws a tile as a sign, centred on that column and row.
    pub(super) fn draw_sign(&self, buffer: &mut Buffer, (column, row): (u16, f64), width: u16, tile: &Tile) {
        if (0.0..f64::from(self.area.height)).contains(&row) {
            let left = (self.area.x + column).saturating_sub(width / 2);
            draw_tile(
                buffer,
                Rect::new(left, self.area.y + row as u16, width, 1).intersection(self.area),
                self.theme,
                tile,
            );
        }
    }

    fn direction(&self, column: u16) -> Vector {
        let right = (f64::from(column) + 0.5 - f64::from(self.area.width) / 2.0) / self.focal;
        (self.facing.0 - self.facing.1 * right, self.facing.1 + self.facing.0 * right)
    }

    fn draw_floor(&self, buffer: &mut Buffer, column: u16, grounds: &[Style; 3]) {
        let (east, south) = self.direction(column);
        let horizon = self.row(EYE, 1.0);
        let top = self.walls[usize::from(column)].map_or(horizon, |wall| self.row(0.0, wall.distance));
        for row in top.round() as u16..self.area.height {
            let distance = EYE * self.focal / 2.0 / (f64::from(row) + 0.5 - horizon).max(0.01);
            let cell = cell_at((self.eye.0 + east * distance, self.eye.1 + south * distance));
            let glyphs = pick(&FLOOR_SHADES, distance);
            let square = usize::from(shade(cell));
            let style = match self.world.ground(cell) {
                Ground::Void => continue,
                Ground::Path => grounds[2],
                _ => grounds[square],
            };
            buffer[(self.area.x + column, self.area.y + row)].set_char(glyphs[square]).set_style(style.dim());
        }
    }

    fn draw_face(&self, buffer: &mut Buffer, columns: std::ops::Range<u16>, tile: &Tile, is_target: bool) {
        let paint = |ink, ground| Style::new().fg(self.theme.colour(ink)).bg(self.theme.colour(ground));
        let rim = Style::new().fg(self.theme.colour(if is_target { Paint::Cursor } else { Paint::Speck }));
        let mut sign = None;
        for column in columns.clone() {
            let Some(wall) = self.walls[usize::from(column)] else { continue };
            let top = self.row(WALL, wall.distance);
            let bottom = self.row(0.0, wall.distance);
            let (east, south) = self.direction(column);
            let along = if wall.is_upright {
                (self.eye.1 + south * wall.distance) * east.signum()
            } else {
                -(self.eye.0 + east * wall.distance) * south.signum()
            };
            let is_edge = (column == columns.start && column > 0 && columns.len() > 2)
                || (is_target && column + 1 == columns.end);
            let has_banner = self.world.board.get(wall.cell) == Some(cell::FLAG) && bottom - top >= 5.0;
            let shade = pick(&WALL_SHADES, wall.distance);
            let colour = Paint::Covered(wall.is_upright);
            // Many fonts leave gaps between full blocks.
            let body = (shade, paint(colour, if shade == '█' { colour } else { Paint::Open(false) }));
            for row in top.round().max(0.0) as u16..(bottom.round() as u16).min(self.area.height) {
                let down = (f64::from(row) + 0.5 - top) / (bottom - top);
                let (glyph, style) = match has_banner && is_on_banner(along.rem_euclid(1.0), down) {
                    _ if f64::from(row) < top + 0.5 && bottom - top >= 3.0 => ('▄', rim),
                    _ if is_edge => ('│', rim.bg(self.theme.colour(Paint::Open(false)))),
                    true => (if self.theme.has_colour() { ' ' } else { '⚑' }, paint(Paint::Ink, Paint::Flag)),
                    false => body,
                };
                buffer[(self.area.x + column, self.area.y + row)].set_char(glyph).set_style(style);
            }
            sign = sign
                .or((column >= columns.start + columns.len() as u16 / 2)
                    .then_some((column, self.row(EYE, 1.0))));
        }
        let is_bare = tile.ground == Paint::Covered(false) || tile.ground == Paint::Covered(true);
        if let Some(place) = sign.filter(|_| !(is_bare && tile.ink == Paint::Speck)) {
            self.draw_sign(buffer, place, 3.min(columns.len() as u16), tile);
        }
    }
}

fn pick<T: Copy>(shades: &[(f64, T)], distance: f64) -> T {
    shades[shades.partition_point(|shade| shade.0 < distance).min(shades.len() - 1)].1
}

/// Whether a point is on the flag's pole or pennant. Both coordinates run from 0 to 1 over the wall's face.
fn is_on_banner(across: f64, down: f64) -> bool {
    let is_pole = (0.3..0.35).contains(&across) && (0.15..0.9).contains(&down);
    is_pole || (across >= 0.35 && across - 0.35 <= 0.4 - 2.0 * (down - 0.35).abs())
}
