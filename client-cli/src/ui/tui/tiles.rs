//! The tiles of the board that is played on, with all that is laid over them.

use std::collections::BTreeMap;

use sapper_protocol::minesweeper::{BOMB_REACH, RIVAL_LAYOUT, cell};
use sapper_protocol::{Action, Board, Mark, Phase, Pos};

use super::palette::Paint;
use super::tile::{Highlight, MINE, OWN_CURSOR, Tile, shade};
use crate::game::kinds::{self, next_ship};
use crate::game::view::Seen;
use crate::game::{story, tutorial};

/// Marks a cell whose move is on its way.
const PENDING: [char; 2] = ['~', '~'];

const CLUE: Highlight = (Paint::Clue, ['(', ')']);
const ADVISED: Highlight = (Paint::Safe, ['>', '<']);

/// What the player has asked to be shown.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Aids {
    pub(super) shows_odds: bool,
    /// Which way the next ship lies.
    pub(super) is_vertical: bool,
}

pub(super) struct Tiles<'a> {
    seen: &'a Seen,
    shows_odds: bool,
    /// Of several on one cell, the last that was put there.
    highlights: BTreeMap<Pos, Highlight>,
}

impl<'a> Tiles<'a> {
    pub(super) fn new(aids: Aids, seen: &'a Seen, cursor: Option<Pos>) -> Self {
        let (details, mut highlights) = (seen.details(), BTreeMap::new());
        let mut light = |cells: &mut dyn Iterator<Item = Pos>, highlight| {
            highlights.extend(cells.map(|pos| (pos, highlight)))
        };
        let verdict = details.verdict.iter().filter(|_| seen.game().phase == Phase::Laying);
        light(
            &mut verdict.flat_map(|verdict| verdict.undecided.iter().flatten().copied()),
            (Paint::Doubt, CLUE.1),
        );
        light(
            &mut details
                .last_move
                .into_iter()
                .filter(|&pos| seen.field().get(pos).and_then(cell::number).is_some()),
            CLUE,
        );
        if let Some(advice) = tutorial::advice(seen) {
            light(&mut advice.clue.into_iter(), CLUE);
            light(&mut advice.step.into_iter().map(|(_, pos)| pos), ADVISED);
        } else if let Some(hint) = seen.advice() {
            light(&mut hint.clues.iter().copied(), CLUE);
            light(
                &mut [hint.cell].into_iter().filter(|&pos| seen.field().get(pos) != Some(cell::EXPLODED)),
                ADVISED,
            );
        }
        let [own, _] = kinds::of(seen).map(|game| game.highlights()).unwrap_or_default();
        light(&mut own.into_iter(), if seen.game().result.is_some() { ADVISED } else { CLUE });
        if let Some(ship) = cursor.and_then(|bow| next_ship(seen, bow, aids.is_vertical)) {
            light(
                &mut ship.cells(),
                if ship.fits(seen.field()) {
                    (Paint::Cursor, ['=', '='])
                } else {
                    (Paint::Blast, ['!', '!'])
                },
            );
            // The ship is the cursor.
            return Self { seen, shows_odds: false, highlights };
        }
        highlights.extend(cursors(seen, false).chain(cursor.map(|pos| (pos, OWN_CURSOR))));
        Self { seen, shows_odds: aids.shows_odds, highlights }
    }

    pub(super) fn at(&self, pos: Pos) -> Tile {
        let bare = self.pending(pos).or_else(|| self.with_odds(pos)).unwrap_or_else(|| self.bare(pos));
        bare.with(self.highlights.get(&pos).copied())
    }

    /// An open on its way shows as `~`, a flag as `f`, and a mine as `o`.
    fn pending(&self, pos: Pos) -> Option<Tile> {
        let at =
            self.seen.field().size().cell(pos).filter(|&at| cell::number(self.seen.field()[at]).is_none())?;
        let is_closed = cell::can_open(self.seen.field()[at]);
        let glyph = self.seen.unanswered.iter().rev().find_map(|(_, action)| {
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

    /// The cells that no number touches all have one risk, which the remarks give.
    fn with_odds(&self, pos: Pos) -> Option<Tile> {
        let field = self.seen.field();
        let at = field.size().cell(pos).filter(|&at| self.shows_odds && cell::can_open(field[at]))?;
        Some(match (*self.seen.odds.as_ref()?.get(at)?)? {
            0.0 => Tile::new(story::risk(0.0), Paint::Ink, Paint::Safe),
            1.0 => Tile::new(MINE, Paint::Ink, Paint::Doubt),
            _ if !self.seen.touches_a_number(at) => return None,
            // Side by side in narrow cells, only their inks keep them apart.
            risk => Tile::new(
                format!("{:0>2}", story::risk(risk)),
                if shade(pos) { Paint::Chalk } else { Paint::Flag },
                Paint::Covered(shade(pos)),
            ),
        })
    }

    fn bare(&self, pos: Pos) -> Tile {
        let (seen, draft) = (self.seen, self.seen.draft());
        if draft.is_some() && seen.details().start == Some(pos) {
            Tile::new('S', Paint::Ink, Paint::Safe)
        } else if seen.details().suggested_start == Some(pos) {
            Tile::new('s', Paint::Number(2), Paint::Open(shade(pos)))
        } else {
            let shown = draft.unwrap_or(seen.field()).get(pos).unwrap_or(cell::HIDDEN);
            Tile::in_game(kinds::kind(seen), shown, seen.has_mine(pos), pos)
        }
    }
}

/// The tiles of the board that stands beside it.
pub(super) fn of_second_board(seen: &Seen, board: &Board) -> impl Fn(Pos) -> Tile {
    let [_, marked] = kinds::of(seen).map(|game| game.highlights()).unwrap_or_default();
    let highlights: BTreeMap<_, _> =
        marked.into_iter().map(|pos| (pos, CLUE)).chain(cursors(seen, true)).collect();
    move |pos| {
        let is_mine = seen.board(RIVAL_LAYOUT).and_then(|layout| layout.get(pos)) == Some(cell::MINE);
        Tile::in_game(kinds::kind(seen), board.get(pos).unwrap_or(cell::HIDDEN), is_mine, pos)
            .with(highlights.get(&pos).copied())
    }
}

/// Where others point, each in their seat's colour.
fn cursors(seen: &Seen, on_rival: bool) -> impl Iterator<Item = (Pos, Highlight)> {
    seen.cursors(on_rival).map(|(player, pos)| (pos, (Paint::Seat(seen.seat(player)), ['<', '>'])))
}
