//! Sprites, which always face the camera: the floor's numbers, and other players.

use ratatui::buffer::Buffer;
use ratatui::style::Style;
use sapper_protocol::Pos;

use super::scene::{Scene, WALL};
use super::world::{Ground, cell_at, middle_of};
use crate::game::text;
use crate::game::view::RoomView;
use crate::ui::tui::palette::Paint;
use crate::ui::tui::tiles::Tiles;

/// How far away numbers are still drawn. Beyond that, the rows of the floor run together.
const NUMBERS_SEEN_CELLS: i64 = 7;

const NEAR_FIGURE: [&str; 3] = [" o ", "/|\\", "/ \\"];
const FAR_FIGURE: [&str; 1] = ["@"];
const NEAR_CELLS: f64 = 6.0;

pub(super) fn draw(buffer: &mut Buffer, scene: &Scene, tiles: &Tiles, view: &RoomView) {
    let size = scene.world.board.size();
    let floor = size.square(cell_at(scene.eye), NUMBERS_SEEN_CELLS).map(|at| size.pos(at));
    let floor = floor.filter(|&pos| scene.world.ground(pos) == Ground::Floor);
    let mut numbers: Vec<_> = floor.filter_map(|pos| Some((pos, scene.project(middle_of(pos))?))).collect();
    numbers.sort_by(|a, b| b.1.1.total_cmp(&a.1.1));
    for (pos, (column, distance)) in numbers {
        let tile = tiles.at(pos);
        if !is_behind_wall(scene, column, distance) && (tile.text != " " || tile.brackets.is_some()) {
            // Clamp the row, or the adjacent cell's number would fall below the screen.
            let row = scene.row(0.0, distance).min(f64::from(scene.area.height) - 1.0);
            scene.draw_sign(buffer, (column, row), 3, &tile);
        }
    }
    for (player, pos) in view.cursors(false) {
        draw_figure(
            buffer,
            scene,
            pos,
            &view.member_view().name(player),
            scene.theme.text(Paint::Seat(view.seat(player))),
        );
    }
}

fn is_behind_wall(scene: &Scene, column: u16, distance: f64) -> bool {
    scene.walls.get(usize::from(column)).copied().flatten().is_some_and(|wall| wall.distance < distance)
}

/// Draws a player at their cursor, on top of the wall if the cell is hidden. No wall hides the name.
fn draw_figure(buffer: &mut Buffer, scene: &Scene, pos: Pos, name: &str, style: Style) {
    let Some((column, distance)) = scene.project(middle_of(pos)) else { return };
    let wall = scene.walls[usize::from(column)].filter(|_| is_behind_wall(scene, column, distance));
    let feet = wall.map_or(scene.row(0.0, distance), |wall| scene.row(WALL, wall.distance)).round() as i32;
    let body: &[&str] = if distance < NEAR_CELLS { &NEAR_FIGURE } else { &FAR_FIGURE };
    let name = text::column(name, 12);
    let lines = [name.trim_end()].into_iter().chain(body.iter().copied());
    let top = (feet - body.len() as i32 - 1).min(i32::from(scene.area.height) - body.len() as i32 - 1).max(0)
        as u16;
    for (line, row) in lines.zip(top..scene.area.height) {
        let left = column.saturating_sub(line.chars().count() as u16 / 2);
        buffer.set_stringn(
            scene.area.x + left,
            scene.area.y + row,
            line,
            (scene.area.width - left).into(),
            style.not_dim(),
        );
    }
}
