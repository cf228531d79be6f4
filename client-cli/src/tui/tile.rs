//! What each cell of a board looks like.

use std::collections::BTreeMap;

use sapper_protocol::minesweeper::{BOMB_REACH, cell};
use sapper_protocol::{Action, Mark, Phase, Pos};

use super::app::App;
use super::games;
use super::palette::Paint;
use crate::games::next_ship;
use crate::seen::Seen;
use crate::{lesson, story};

const MINE: char = '●';

/// Marks a cell whose move is on its way.
const PENDING: [char; 2] = ['~', '~'];

/// A ground, and what stands on both sides of the text so that it shows without colour too.
pub(super) type Highlight = (Paint, [char; 2]);

pub(super) const OWN_CURSOR: Highlight = (Paint::Cursor, ['[', ']']);
const CLUE: Highlight = (Paint::Clue, ['(', ')']);
const ADVISED: Highlight = (Paint::Safe, ['>', '<']);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Tile {
    /// One character, or the two digits of a risk.
    pub(super) text: String,
    pub(super) ink: Paint,
    pub(super) ground: Paint,
    pub(super) brackets: Option<[char; 2]>,
}

impl Tile {
    /// A cell that shows `shown`, for someone who may know that a mine lies under it.
    pub(super) fn of(shown: u8, is_mine: bool, pos: Pos) -> Self {
        let (covered, open) = (Paint::Covered(shade(pos)), Paint::Open(shade(pos)));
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
        games::tile(game, shown, pos).unwrap_or_else(|| Self::of(shown, is_mine, pos))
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

/// The tiles of the board that is played on.
pub(super) struct Tiles<'a> {
    seen: &'a Seen,
    shows_odds: bool,
    /// Of several on one cell, the last that was put there.
    highlights: BTreeMap<Pos, Highlight>,
}

impl<'a> Tiles<'a> {
    pub(super) fn new(app: &App, seen: &'a Seen, cursor: Option<Pos>) -> Self {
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
        if let Some(advice) = lesson::advice(seen) {
            light(&mut advice.clue.into_iter(), CLUE);
            light(&mut advice.step.into_iter().map(|(_, pos)| pos), ADVISED);
        } else if let Some(hint) = seen.advice() {
            light(&mut hint.clues.iter().copied(), CLUE);
            light(
                &mut [hint.cell].into_iter().filter(|&pos| seen.field().get(pos) != Some(cell::EXPLODED)),
                ADVISED,
            );
        }
        let own = seen.other_game().map(|game| game.highlights(seen)).unwrap_or_default();
        light(&mut own.into_iter(), if seen.game().result.is_some() { ADVISED } else { CLUE });
        if let Some(ship) = cursor.and_then(|bow| next_ship(seen, bow, app.is_vertical)) {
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
        Self { seen, shows_odds: app.shows_odds, highlights }
    }

    pub(super) fn at(&self, pos: Pos) -> Tile {
        let bare = self.pending(pos).or_else(|| self.with_odds(pos)).unwrap_or_else(|| self.bare(pos));
        bare.with(self.highlights.get(&pos).copied())
    }

    /// An open on its way shows as `~`, a flag as `f`, and a mine as `o`.
    fn pending(&self, pos: Pos) -> Option<Tile> {
        let at =
            self.seen.field().size().cell(pos).filter(|&at| cell::number(self.seen.field()[at]).is_none())?;
        let is_closed = matches!(self.seen.field()[at], cell::HIDDEN | cell::QUESTION);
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
        let at = field
            .size()
            .cell(pos)
            .filter(|&at| self.shows_odds && matches!(field[at], cell::HIDDEN | cell::QUESTION))?;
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
            Tile::in_game(seen.other_game().map_or("", |game| game.kind()), shown, seen.has_mine(pos), pos)
        }
    }
}

/// Where others point, each in their seat's colour.
pub(super) fn cursors(seen: &Seen, on_rival: bool) -> impl Iterator<Item = (Pos, Highlight)> {
    seen.cursors(on_rival).map(|(player, pos)| (pos, (Paint::Seat(seen.seat(player)), ['<', '>'])))
}

pub(super) fn shade(pos: Pos) -> bool {
    (pos.x + pos.y) % 2 != 0
}
