//! What the cells of each game look like.

use sapper_protocol::battleship::cell::{HIT, MISS, SHIP, SUNK};
use sapper_protocol::snake::cell::{BODIES, CRASH, FOOD, HEADS};
use sapper_protocol::tictactoe::MARKS;
use sapper_protocol::{Pos, battleship, snake, tictactoe};

use super::palette::Paint;
use super::tile::{Tile, shade};

/// `None` for Minesweeper, whatever its mode is called.
pub(super) fn tile(game: &str, shown: u8, pos: Pos) -> Option<Tile> {
    let (water, open) = (Paint::Covered(shade(pos)), Paint::Open(shade(pos)));
    let seat =
        |glyphs: &[u8]| glyphs.iter().position(|&glyph| glyph == shown).map(|seat| Paint::Seat(seat as u8));
    let (glyph, ink, ground) = match (game, shown) {
        (battleship::KIND, SHIP) => ('■', Paint::Ink, Paint::Safe),
        (battleship::KIND, HIT) => ('x', Paint::Ink, Paint::Doubt),
        (battleship::KIND, SUNK) | (snake::KIND, CRASH) => ('✱', Paint::Ink, Paint::Blast),
        (battleship::KIND, MISS) => ('o', Paint::Number(0), open),
        (battleship::KIND, _) => ('·', Paint::Speck, water),
        (tictactoe::KIND, _) => {
            seat(&MARKS).map_or(('·', Paint::Speck, water), |seat| (shown.into(), Paint::Ink, seat))
        }
        (snake::KIND, FOOD) => ('●', Paint::Number(3), open),
        (snake::KIND, _) => match (seat(&HEADS), seat(&BODIES)) {
            (Some(seat), _) => (shown.into(), Paint::Ink, seat),
            (_, Some(seat)) => (shown.into(), seat, seat),
            _ => ('·', open, open),
        },
        _ => return None,
    };
    Some(Tile::new(glyph, ink, ground))
}
