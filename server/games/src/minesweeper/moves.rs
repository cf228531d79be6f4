//! What a sweeper does to a field.

use sapper_protocol::{Action, Mark, Pos, Refusal, Size};

use crate::refusals::{locate, not_allowed};

/// A sweeper's action, with its position resolved to a cell index.
#[derive(Clone, Copy)]
pub(super) enum Move {
    Open(usize),
    Chord(usize),
    Mark(usize, Mark),
}

impl Move {
    /// Converts an open, chord or mark action, and refuses any other.
    pub(super) fn read(action: &Action, size: Size) -> Result<Self, Refusal> {
        let at = |x, y| locate(size, Pos::new(x, y));
        match *action {
            Action::Open { x, y } => at(x, y).map(Self::Open),
            Action::Chord { x, y } => at(x, y).map(Self::Chord),
            Action::Mark { x, y, mark } => at(x, y).map(|cell| Self::Mark(cell, mark)),
            _ => not_allowed("you are sweeping: open, flag, chord or resign"),
        }
    }
}
