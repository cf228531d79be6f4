//! A client's check that the mines which are revealed are the ones that were sealed.

use sapper_protocol::minesweeper::{FIELD, LAYOUT, State, cell, commitment};
use sapper_protocol::{Board, Details, Phase, PlayerId};

use crate::model::{Line, Tone};
use crate::view::MemberView;

/// What the commitment shows, once a round is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SealCheck {
    /// The layout fits a commitment that was seen before the round ended.
    NeverMoved,
    /// The layout fits, but the commitment was first seen together with it.
    Unwitnessed,
    /// The server has cheated.
    Broken,
}

impl SealCheck {
    /// What to tell the player.
    pub fn line(self) -> Line {
        match self {
            Self::NeverMoved => Line::new("Checked against the seal: the mines never moved.", Tone::Good),
            Self::Unwitnessed => {
                Line::new("The mines fit the seal, which you did not see before the round.", Tone::Quiet)
            }
            Self::Broken => {
                Line::new("WARNING: the mines do not fit the seal. Do not trust this server.", Tone::Bad)
            }
        }
    }
}

/// Remembers the commitment that a client has seen. It must be shown every view.
///
/// Only a commitment that is seen during play binds the server. Before play an honest server drops
/// one when the layer leaves or the game changes, and a client that is offline misses that.
#[derive(Clone, Debug, Default)]
pub struct SealWitness(Option<Sighting>);

#[derive(Clone, Debug)]
struct Sighting {
    board: BoardId,
    commitment: String,
    is_binding: bool,
}

/// The round and, in crossfire, whose board of the two it is.
type BoardId = (u32, Option<PlayerId>);

impl SealWitness {
    /// Takes note of the commitment in `view`.
    pub fn observe(&mut self, view: &MemberView) {
        let board = sealed_board(view).map(|(board, _)| board);
        let is_bound = self.0.as_ref().is_some_and(|seen| seen.is_binding && Some(seen.board) == board);
        if !is_bound && !view.is_in(Phase::Over) {
            self.0 = sealed_board(view).and_then(|(board, state)| {
                let commitment = state.commitment.clone()?;
                Some(Sighting { board, commitment, is_binding: view.is_in(Phase::Playing) })
            });
        }
    }

    /// Checks the revealed layout against the commitment, and against every cell that was opened.
    pub fn check(&self, view: &MemberView) -> Option<SealCheck> {
        let result = view.game.result.as_ref()?;
        let (board, state) = sealed_board(view)?;
        let applies = |seen: &&Sighting| {
            seen.board == board && (seen.is_binding || Some(&seen.commitment) == state.commitment.as_ref())
        };
        let witnessed = self.0.as_ref().filter(applies).map(|seen| &seen.commitment);
        let promised = witnessed.or(state.commitment.as_ref())?;
        let holds = match (view.board(LAYOUT), view.board(FIELD), &result.salt) {
            (Some(layout), Some(field), Some(salt)) => {
                *promised == commitment(salt, layout, state.start) && explains(layout, field)
            }
            _ => false,
        };
        Some(match (holds, witnessed) {
            (false, _) => SealCheck::Broken,
            (true, Some(_)) => SealCheck::NeverMoved,
            (true, None) => SealCheck::Unwitnessed,
        })
    }
}

fn sealed_board<'a>(view: &MemberView<'a>) -> Option<(BoardId, &'a State)> {
    let Details::Minesweeper(state) = &view.game.details else { return None };
    Some(((view.game.round, state.rival), state))
}

/// Whether the mines of `layout` give every number and explosion of `field`.
fn explains(layout: &Board, field: &Board) -> bool {
    let size = field.size();
    let is_mine = |cell: &usize| layout[*cell] == cell::MINE;
    layout.size() == size
        && (0..size.area()).all(|cell| match cell::number(field[cell]) {
            Some(number) => {
                !is_mine(&cell) && size.neighbours(cell).filter(is_mine).count() == usize::from(number)
            }
            None => field[cell] != cell::EXPLODED || is_mine(&cell),
        })
}
