//! Undo and redo. Every change to a draft goes through [`Draft::commit`].

use std::collections::BTreeSet;
use std::mem::{replace, swap};

use sapper_protocol::Refusal;
use serde::{Deserialize, Serialize};

use super::{Analysis, Draft, bad_layout};
use crate::minefield::Layout;
use crate::minefield::generate::Picture;
use crate::refusals::not_allowed;

/// Undo reaches back this many changes, or fewer where they add up to more than [`UNDO_CELLS`].
const UNDO_STEPS: usize = 200;
const UNDO_CELLS: usize = 20_000;

/// A change to a draft, or its inverse.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Edit {
    /// The cells whose mine is laid or lifted.
    #[serde(rename = "turned")]
    toggled: Vec<usize>,
    start: Option<usize>,
    /// The whole layout, where the size changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    resized: Option<Layout>,
    /// The unlocked mines, where those change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unlocked: Option<BTreeSet<usize>>,
}

impl Edit {
    fn cells(&self) -> usize {
        let resized = self.resized.as_ref().map_or(0, |layout| layout.size().area());
        self.toggled.len() + resized + self.unlocked.as_ref().map_or(0, BTreeSet::len)
    }
}

impl Draft {
    /// Makes `picture` the draft, as one step to undo.
    pub(super) fn commit(&mut self, picture: Picture) -> Result<(), Refusal> {
        check_has_safe_cell(&picture.layout)?;
        let Picture { layout, start, mut unlocked } = picture;
        unlocked.retain(|&cell| layout.is_mine(cell));
        let is_resized = layout.size() != self.layout.size();
        let differs = |&cell: &usize| !is_resized && layout.is_mine(cell) != self.layout.is_mine(cell);
        let edit = Edit {
            toggled: (0..layout.size().area()).filter(differs).collect(),
            start,
            unlocked: (unlocked != self.unlocked).then_some(unlocked),
            resized: is_resized.then_some(layout),
        };
        if edit.toggled.is_empty() && start == self.start && edit.unlocked.is_none() && !is_resized {
            return Ok(());
        }
        let inverse = self.apply(edit);
        self.undone.clear();
        self.history.push_back(inverse);
        while self.history.len() > UNDO_STEPS
            || self.history.iter().map(Edit::cells).sum::<usize>() > UNDO_CELLS
        {
            self.history.pop_front();
        }
        Ok(())
    }

    /// Like [`Draft::commit`], but one undo takes back the last change too.
    pub(super) fn amend(&mut self, picture: Picture) -> Result<(), Refusal> {
        check_has_safe_cell(&picture.layout)?;
        if let Some(last) = self.history.pop_back() {
            self.apply(last);
            self.undone.clear();
        }
        self.commit(picture)
    }

    pub(super) fn undo(&mut self) -> Result<(), Refusal> {
        let Some(edit) = self.history.pop_back() else { return not_allowed("there is nothing to undo") };
        let inverse = self.apply(edit);
        self.undone.push(inverse);
        Ok(())
    }

    pub(super) fn redo(&mut self) -> Result<(), Refusal> {
        let Some(edit) = self.undone.pop() else { return not_allowed("there is nothing to redo") };
        let inverse = self.apply(edit);
        self.history.push_back(inverse);
        Ok(())
    }

    /// Drops what only editing needs, once the draft is sealed.
    pub(in crate::minesweeper) fn forget_history(&mut self) {
        self.history = Default::default();
        self.undone = Vec::new();
        self.preview = None;
    }

    /// Applies an edit, and returns its inverse.
    fn apply(&mut self, mut edit: Edit) -> Edit {
        self.analysis = Analysis::default();
        self.preview = None;
        for &cell in &edit.toggled {
            self.layout.set(cell, !self.layout.is_mine(cell));
        }
        if let Some(layout) = &mut edit.resized {
            swap(layout, &mut self.layout);
        }
        if let Some(unlocked) = &mut edit.unlocked {
            swap(unlocked, &mut self.unlocked);
        }
        Edit { start: replace(&mut self.start, edit.start), ..edit }
    }
}

fn check_has_safe_cell(layout: &Layout) -> Result<(), Refusal> {
    if layout.safe_cells() == 0 { Err(bad_layout("one cell must stay safe")) } else { Ok(()) }
}
