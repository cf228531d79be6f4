//! What a cell looks like, in each game.

use sapper_protocol::battleship::cell::{HIT, MISS, SHIP, SUNK};
use sapper_protocol::minesweeper::cell;
use sapper_protocol::snake::cell::{BODIES, CRASH, FOOD, HEADS};
use sapper_protocol::tictactoe::cell::MARKS;
use sapper_protocol::{Pos, battleship, snake, tictactoe};

use super::palette::Paint;

pub(super) const MINE: char = '●';

/// A background colour, and the brackets around the text that make it visible without colour too.
pub(super) type Highlight = (Paint, [char; 2]);

pub(super) const OWN_CURSOR: Highlight = (Paint::Cursor, ['[', ']']);

/// The text and colours of one cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Tile {
    /// One character, or the two digits of a risk.
    pub(super) text: String,
    pub(super) ink: Paint,
    pub(super) ground: Paint,
    pub(super) brackets: Option<[char; 2]>,
}

impl Tile {
    /// The Minesweeper tile for `shown`. `is_mine` says whether the viewer knows of a mine under it.
    pub(super) fn of(shown: u8, is_mine: bool, pos: Pos) -> Self {
        let covered = Paint::Covered(shade(pos));
        let open = Paint::Open(shade(pos));
        let (glyph, ink, ground) = match (shown, cell::number(shown)) {
            (_, Some(0)) => (' ', Paint::Number(0), open),
            (_, Some(number)) => (shown.into(), Paint::Number(number), open),
            (cell::EXPLODED, _) => ('✱', Paint::Ink, Paint::Blast),
            (cell::WRONG_FLAG, _) => ('✗', Paint::Ink, Paint::Doubt),
            (cell::FLAG, _) => ('⚑', Paint::Flag, covered),
            (cell::QUESTION, _) => ('?', Paint::Chalk, covered),
            (cell::MINE, _) => (MINE, Paint::Chalk, covered),
            (cell::HIDDEN, _) if is_mine => (MINE, Paint::Chalk, covered),
            (cell::HIDDEN, _) => ('·', Paint::Speck, covered),
            _ if cell::FOUND.contains(&shown) => {
                (shown.into(), Paint::Ink, Paint::Seat(shown - cell::FOUND[0]))
            }
            _ => (shown.into(), Paint::Number(0), open),
        };
        Self::new(glyph, ink, ground)
    }

    /// `game` is the Minesweeper mode, or another game's kind.
    pub(super) fn in_game(game: &str, shown: u8, is_mine: bool, pos: Pos) -> Self {
        of_another_game(game, shown, pos).unwrap_or_else(|| Self::of(shown, is_mine, pos))
    }

    pub(super) fn with(self, highlight: Option<Highlight>) -> Self {
        highlight.map_or(self.clone(), |(ground, brackets)| Self {
            ink: Paint::Ink,
            ground,
            brackets: Some(brackets),
            ..self
        })
    }

    pub(super) fn new(text: impl Into<String>, ink: Paint, ground: Paint) -> Self {
        Self { text: text.into(), ink, ground, brackets: None }
    }
}

/// `None` for Minesweeper, whatever its mode is called.
fn of_another_game(game: &str, shown: u8, pos: Pos) -> Option<Tile> {
    let water = Paint::Covered(shade(pos));
    let open = Paint::Open(shade(pos));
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

pub(super) fn shade(pos: Pos) -> bool {
    (pos.x + pos.y) % 2 != 0
}
