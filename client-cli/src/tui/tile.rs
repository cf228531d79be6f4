//! What each cell of the board looks like.

use std::collections::BTreeSet;

use ratatui::style::Color;
use sapper_protocol::minesweeper::cell;
use sapper_protocol::{Phase, Pos, Role};

use super::app::App;
use super::theme;
use crate::seen::Seen;
use crate::story;

const MINE: char = '●';

pub(super) const OWN_CURSOR: [char; 2] = ['[', ']'];

pub(super) struct Tile {
    /// One character, or the two digits of a risk.
    pub(super) text: String,
    pub(super) ink: Color,
    pub(super) ground: Color,
    /// Stand on both sides of the text, so that a cursor or a highlight shows without colour too.
    pub(super) brackets: Option<[char; 2]>,
}

pub(super) struct Tiles<'a> {
    app: &'a App,
    seen: &'a Seen,
    undecided: BTreeSet<Pos>,
    clues: BTreeSet<Pos>,
}

impl<'a> Tiles<'a> {
    pub(super) fn new(app: &'a App, seen: &'a Seen) -> Self {
        let verdict = seen.details().verdict.iter().filter(|_| seen.game().phase == Phase::Laying);
        let undecided = verdict.flat_map(|verdict| verdict.undecided.iter().flatten().copied()).collect();
        let clues = seen.advice().into_iter().flat_map(|hint| hint.clues.iter().copied()).collect();
        Self { app, seen, undecided, clues }
    }

    /// Whether our own cursor has anything to do. On a board that scrolls it always has.
    pub(super) fn has_cursor(&self) -> bool {
        let (view, seen) = (self.app.viewport, self.seen);
        let scrolls = usize::from(view.columns) * usize::from(view.rows) < seen.field().size().area();
        scrolls || seen.is(Phase::Laying, Role::Layer) || seen.is(Phase::Playing, Role::Sweeper)
    }

    pub(super) fn at(&self, pos: Pos) -> Tile {
        let bare = self.with_odds(pos).unwrap_or_else(|| self.bare(pos));
        let (ground, brackets) = match pos {
            _ if pos == self.app.cursor && self.has_cursor() => (theme::OWN_CURSOR, OWN_CURSOR),
            _ if self.seen.is_pointed_at(pos) => (theme::OTHER_CURSOR, ['<', '>']),
            _ if self.seen.advice().is_some_and(|hint| hint.cell == pos) && bare.ground != theme::BLAST => {
                (theme::START, ['>', '<'])
            }
            _ if self.clues.contains(&pos) => (theme::CLUE, ['(', ')']),
            _ if self.undecided.contains(&pos) => (theme::UNDECIDED, ['(', ')']),
            _ => return bare,
        };
        let ink = if theme::OPEN.contains(&bare.ground) { bare.ink } else { theme::INK };
        Tile { ink, ground, brackets: Some(brackets), ..bare }
    }

    /// The cells that no number touches all have one risk, which the remarks give.
    fn with_odds(&self, pos: Pos) -> Option<Tile> {
        let field = self.seen.field();
        let at = field.size().cell(pos).filter(|&at| self.app.shows_odds && field[at] != cell::FLAG)?;
        let (text, ink, ground) = match (*self.seen.odds.as_ref()?.get(at)?)? {
            0.0 => (story::risk(0.0), theme::INK, theme::START),
            1.0 => (MINE.into(), theme::INK, theme::UNDECIDED),
            _ if !self.seen.touches_a_number(at) => return None,
            risk => (story::risk(risk), theme::CHALK, theme::COVERED[shade(pos)]),
        };
        Some(Tile { text, ink, ground, brackets: None })
    }

    fn bare(&self, pos: Pos) -> Tile {
        let (seen, covered, open) = (self.seen, theme::COVERED[shade(pos)], theme::OPEN[shade(pos)]);
        let draft = seen.layout().filter(|_| matches!(seen.game().phase, Phase::Laying | Phase::Waiting));
        let shown = draft.unwrap_or(seen.field()).get(pos).unwrap_or(cell::HIDDEN);
        let (glyph, ink, ground) = match (shown, cell::number(shown)) {
            _ if draft.is_some() && seen.details().start == Some(pos) => ('S', theme::INK, theme::START),
            _ if seen.details().suggested_start == Some(pos) => ('s', theme::NUMBERS[2], open),
            (_, Some(0)) => (' ', theme::INK, open),
            (_, Some(number)) => (shown.into(), theme::NUMBERS[usize::from(number)], open),
            (cell::EXPLODED, _) => ('✱', theme::CHALK, theme::BLAST),
            (cell::WRONG_FLAG, _) => ('✗', theme::BLAST, open),
            (cell::FLAG, _) => ('⚑', theme::FLAG, covered),
            (cell::QUESTION, _) => ('?', theme::CHALK, covered),
            (cell::MINE, _) => (MINE, theme::INK, covered),
            (cell::HIDDEN, _) if seen.has_mine(pos) => (MINE, theme::INK, covered),
            (cell::HIDDEN, _) => ('·', theme::SPECK, covered),
            _ => (shown.into(), theme::INK, open),
        };
        Tile { text: glyph.into(), ink, ground, brackets: None }
    }
}

fn shade(pos: Pos) -> usize {
    ((pos.x + pos.y) % 2) as usize
}
