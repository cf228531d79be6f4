//! The first-person view. It draws the same replica as the flat board, and moves the same cursor.

mod figures;
mod scene;
#[cfg(test)]
mod tests;
mod walker;
mod world;

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use sapper_protocol::Pos;
use scene::Scene;
pub(super) use walker::Walker;
pub(super) use world::World;
use world::{Ground, cell_at};

use super::board::draw_tile;
use super::palette::Paint;
use super::theme::Theme;
use super::tile::{OWN_CURSOR, Tile};
use super::tiles::{Overlays, Tiles};
use crate::game::view::RoomView;

const MAP_ROWS: u16 = 21;

/// Splits `space` into the scene and the map beside it.
pub(super) fn split(space: Rect) -> [Rect; 2] {
    let side_width = if space.width < 40 { 0 } else { (space.width / 4).clamp(14, 42) | 2 };
    Layout::horizontal([Fill(1), Length(side_width)]).spacing(1).areas(space)
}

/// Returns the space left for a panel.
pub(super) fn draw(
    buffer: &mut Buffer,
    space: Rect,
    walker: &Walker,
    overlays: Overlays,
    view: &RoomView,
    theme: Theme,
) -> Option<Rect> {
    let world = World::of(view);
    let target = walker.target(&world);
    let tiles = Tiles::new(overlays, view, target);
    let [scene_area, side] = split(space);
    if !scene_area.is_empty() {
        let scene = Scene::cast(scene_area, walker, &world, theme);
        scene.draw(buffer, target, &tiles);
        figures::draw(buffer, &scene, &tiles, view);
    }
    let [caption, map, panel] = Layout::vertical([Length(1), Length(MAP_ROWS), Fill(1)]).areas(side);
    draw_map(buffer, map, walker, &world, &tiles, theme);
    let aim = match target {
        Some(cell) if walker.is_reaching() => format!("Reaching {cell}"),
        Some(cell) => format!("Facing {cell}"),
        None => "Facing nothing".into(),
    };
    if !caption.is_empty() {
        buffer.set_stringn(caption.x, caption.y, aim, caption.width.into(), Style::new().bold());
    }
    (panel.height > 6 && panel.width >= 24).then(|| Rect {
        y: panel.y + 1,
        height: panel.height - 1,
        ..panel
    })
}

/// The cells around the walker, with north at the top. It scrolls only as far as it must.
fn draw_map(buffer: &mut Buffer, area: Rect, walker: &Walker, world: &World, tiles: &Tiles, theme: Theme) {
    let size = world.board.size();
    let here = cell_at(walker.at);
    let first = |at: i64, shown: u16, length: usize| {
        let shown = i64::from(shown);
        let last = length as i64 + world::PATH;
        (at - shown / 2).min(last - shown).max(-world::PATH)
    };
    let first = Pos::new(first(here.x, area.width / 2, size.width), first(here.y, area.height, size.height));
    for (x, y) in (0..area.height).flat_map(|y| (0..area.width / 2).map(move |x| (x, y))) {
        let pos = Pos::new(first.x + i64::from(x), first.y + i64::from(y));
        let mut tile = match world.ground(pos) {
            Ground::Void => continue,
            Ground::Path => Tile { text: " ".into(), ink: Paint::Chalk, ground: Paint::Path, brackets: None },
            _ => tiles.at(pos),
        };
        // Put the arrow beside the number rather than over it, since that number is the one most needed.
        if pos == here {
            let text = tile.text.chars().take(1).chain([walker.arrow()]).collect();
            tile = Tile { text, ..tile }.with(Some((Paint::Clue, OWN_CURSOR.1)));
        }
        draw_tile(buffer, Rect::new(area.x + 2 * x, area.y + y, 2, 1), theme, &tile);
    }
}
