//! The main board's tiles, with their highlights, pending moves and odds.

use std::collections::BTreeMap;

use sapper_guide::analysis;
use sapper_protocol::minesweeper::{BOMB_REACH, RIVAL_LAYOUT, cell};
use sapper_protocol::{Action, Board, Mark, Pos};

use super::palette::Paint;
use super::tile::{Highlight, MINE, OWN_CURSOR, Tile, shade};
use crate::game::kinds::{self, next_ship};
use crate::game::view::RoomView;

/// Marks a cell with a pending move.
const PENDING: [char; 2] = ['~', '~'];

const CLUE: Highlight = (Paint::Clue, ['(', ')']);
const ADVISED: Highlight = (Paint::Safe, ['>', '<']);

/// What the player has asked to be shown.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Overlays {
    pub(super) shows_odds: bool,
    /// Whether the next ship is placed vertically.
    pub(super) is_vertical: bool,
}

/// Computes each cell's [`Tile`] for one frame.
pub(super) struct Tiles<'a> {
    view: &'a RoomView,
    shows_odds: bool,
    /// If a cell has several highlights, the last one inserted wins.
    highlights: BTreeMap<Pos, Highlight>,
}

impl<'a> Tiles<'a> {
    pub(super) fn new(overlays: Overlays, view: &'a RoomView, cursor: Option<Pos>) -> Self {
        let mut highlights = BTreeMap::new();
        let mut light = |cells: &mut dyn Iterator<Item = Pos>, highlight| {
            highlights.extend(cells.map(|pos| (pos, highlight)))
        };
        let verdict = view
            .minesweeper()
            .and_then(|state| state.verdict.as_ref())
            .into_iter()
            .filter(|_| view.is_laying());
        light(
            &mut verdict.flat_map(|verdict| verdict.undecided.iter().flatten().copied()),
            (Paint::Doubt, CLUE.1),
        );

        if let Some(step) = view.minesweeper().and_then(|state| state.path.as_ref()) {
            light(&mut step.clues.iter().copied(), CLUE);
            light(&mut step.safe.iter().copied(), ADVISED);
            light(&mut step.mines.iter().copied(), (Paint::Blast, ['!', '!']));
            light(&mut step.stuck.iter().copied(), (Paint::Doubt, ['?', '?']));
        } else if let Some(step) = view.guide().lesson {
            light(&mut step.clue.into_iter(), CLUE);
            light(&mut [step.cell].into_iter(), ADVISED);
        } else if let Some(hint) = view.advice() {
            light(&mut hint.clues.iter().copied(), CLUE);
            light(
                &mut [hint.cell].into_iter().filter(|&pos| view.field().get(pos) != Some(cell::EXPLODED)),
                ADVISED,
            );
        }
        let [own, _] = kinds::of(view).highlights(view);
        light(&mut own.into_iter(), if view.game().result.is_some() { ADVISED } else { CLUE });
        if let Some(ship) = cursor.and_then(|bow| next_ship(view, bow, overlays.is_vertical)) {
            light(
                &mut ship.cells(),
                if ship.fits(view.field()) {
                    (Paint::Cursor, ['=', '='])
                } else {
                    (Paint::Blast, ['!', '!'])
                },
            );
            // The ship's preview replaces the cursor.
            return Self { view, shows_odds: false, highlights };
        }
        highlights.extend(cursors(view, false).chain(cursor.map(|pos| (pos, OWN_CURSOR))));
        Self { view, shows_odds: overlays.shows_odds, highlights }
    }

    pub(super) fn at(&self, pos: Pos) -> Tile {
        let bare = self.pending(pos).or_else(|| self.with_odds(pos)).unwrap_or_else(|| self.bare(pos));
        bare.with(self.highlights.get(&pos).copied())
    }

    /// A pending open shows as `~`, a pending flag as `f`, and a pending mine as `o`.
    fn pending(&self, pos: Pos) -> Option<Tile> {
        let at =
            self.view.field().size().cell(pos).filter(|&at| cell::number(self.view.field()[at]).is_none())?;
        let is_closed = cell::can_open(self.view.field()[at]);
        let glyph = self.view.pending.iter().rev().find_map(|(_, action)| {
            let target = action.cell()?;
            match (action, (target.x - pos.x).abs().max((target.y - pos.y).abs())) {
                (Action::Mark { mark: Mark::Flag, .. }, 0) => Some('f'),
                (Action::Lay { mine: true, .. }, 0) => Some('o'),
                (_, 0) => Some('~'),
                (Action::Chord { .. }, 1) | (Action::Bomb { .. }, ..=BOMB_REACH) if is_closed => Some('~'),
                _ => None,
            }
        })?;
        Some(Tile { brackets: Some(PENDING), ..Tile::new(glyph, Paint::Chalk, Paint::Covered(shade(pos))) })
    }

    /// A cell's risk. Cells with no number beside them share one risk, which the notes show instead.
    fn with_odds(&self, pos: Pos) -> Option<Tile> {
        let field = self.view.field();
        let at = field.size().cell(pos).filter(|&at| self.shows_odds && cell::can_open(field[at]))?;
        Some(match (*self.view.odds.as_ref()?.get(at)?)? {
            0.0 => Tile::new(analysis::risk(0.0), Paint::Ink, Paint::Safe),
            1.0 => Tile::new(MINE, Paint::Ink, Paint::Doubt),
            _ if !self.view.touches_a_number(at) => return None,
            // Alternate the colour, since nothing else separates adjacent risks in narrow cells.
            risk => Tile::new(
                format!("{:0>2}", analysis::risk(risk)),
                if shade(pos) { Paint::Chalk } else { Paint::Flag },
                Paint::Covered(shade(pos)),
            ),
        })
    }

    fn bare(&self, pos: Pos) -> Tile {
        let view = self.view;
        let draft = self.view.draft();
        if draft.is_some() && view.start() == Some(pos) {
            Tile::new('S', Paint::Ink, Paint::Safe)
        } else if draft.is_some() && view.minesweeper().is_some_and(|state| state.unlocked.contains(&pos)) {
            Tile::new('+', Paint::Speck, Paint::Covered(shade(pos)))
        } else if draft.is_some()
            && view.minesweeper().is_some_and(|state| state.suggested_start == Some(pos))
        {
            Tile::new('s', Paint::Number(2), Paint::Open(shade(pos)))
        } else {
            let shown = draft.unwrap_or(view.field()).get(pos).unwrap_or(cell::HIDDEN);
            Tile::in_game(kinds::of(view).kind(), shown, view.has_mine(pos), pos)
        }
    }
}

/// The tiles of the second board.
pub(super) fn of_second_board(view: &RoomView, board: &Board) -> impl Fn(Pos) -> Tile {
    let [_, marked] = kinds::of(view).highlights(view);
    let highlights: BTreeMap<_, _> =
        marked.into_iter().map(|pos| (pos, CLUE)).chain(cursors(view, true)).collect();
    move |pos| {
        let is_mine = view.board(RIVAL_LAYOUT).and_then(|layout| layout.get(pos)) == Some(cell::MINE);
        Tile::in_game(kinds::of(view).kind(), board.get(pos).unwrap_or(cell::HIDDEN), is_mine, pos)
            .with(highlights.get(&pos).copied())
    }
}

/// Other players' cursors, each in their seat's colour.
fn cursors(view: &RoomView, on_rival: bool) -> impl Iterator<Item = (Pos, Highlight)> {
    view.cursors(on_rival).map(|(player, pos)| (pos, (Paint::Seat(view.seat(player)), ['<', '>'])))
}
