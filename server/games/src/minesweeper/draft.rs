//! A layout while it is being laid.

use std::collections::VecDeque;

use sapper_protocol::minesweeper::{Repair, State, Verdict};
use sapper_protocol::{Action, ErrorCode, Pos, Refusal};
use serde::{Deserialize, Serialize};

use super::ModeConfig;
use super::task::{Task, insist_on_fair};
use crate::minefield::{Fill, Layout, LayoutWithStart};
use crate::refusals::{locate, not_allowed};
use crate::{JobOutput, MoveStatus};

/// Undo reaches back this many changes, or fewer where they add up to more than [`UNDO_CELLS`].
const UNDO_STEPS: usize = 200;
const UNDO_CELLS: usize = 20_000;

/// The layout and start that a layer is editing, with their undo history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Draft {
    mines: usize,
    layout: Layout,
    start: Option<usize>,
    history: VecDeque<Edit>,
    #[serde(default)]
    notes: Analysis,
}

/// The solver's results for the current draft. Any edit clears them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Analysis {
    suggested_start: Option<Pos>,
    verdict: Option<Verdict>,
    repair: Option<Repair>,
}

/// A change to a draft, or its inverse: the cells whose mine is toggled, and the start to set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Edit {
    #[serde(rename = "turned")]
    toggled: Vec<usize>,
    start: Option<usize>,
}

impl Draft {
    /// Starts from the given layout, if any, and removes it from the settings so that it is used for one
    /// round only.
    pub(super) fn new(config: &mut ModeConfig) -> Self {
        Self {
            mines: config.mines,
            layout: config.layout.take().unwrap_or_else(|| Layout::empty(config.size)),
            start: config.start.take().and_then(|start| config.size.cell(start)),
            history: VecDeque::new(),
            notes: Analysis::default(),
        }
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(super) fn start(&self) -> Option<Pos> {
        self.start.map(|start| self.layout.size().pos(start))
    }

    pub(super) fn verdict(&self) -> Option<&Verdict> {
        self.notes.verdict.as_ref()
    }

    /// Adds the details that only the layer may see, and only while laying.
    pub(super) fn describe(&self, state: &mut State) {
        state.mines_left = self.mines_to_lay() as i64;
        state.suggested_start = self.notes.suggested_start;
        state.repair = self.notes.repair.clone();
    }

    pub(super) fn background_job(&self, is_fair: bool) -> Option<Task> {
        match self.start {
            _ if self.mines_to_lay() > 0 => None,
            Some(start) if self.notes.verdict.is_none() => {
                Some(Task::Judge(LayoutWithStart { layout: self.layout.clone(), start }))
            }
            None if is_fair && self.notes.suggested_start.is_none() => {
                Some(Task::SuggestStart(self.layout.clone()))
            }
            _ => None,
        }
    }

    pub(super) fn on_job_done(&mut self, output: &JobOutput) {
        match output {
            JobOutput::Verdict(verdict) => self.notes.verdict = Some(verdict.clone()),
            &JobOutput::Start(start) => self.notes.suggested_start = Some(start),
            _ => {}
        }
    }

    /// Applies an edit. Returns `None` if `action` is not one.
    pub(super) fn edit(
        &mut self,
        action: &Action,
        output: Option<&JobOutput>,
        is_fair: bool,
    ) -> Option<Result<MoveStatus, Refusal>> {
        let edited = match (action, output) {
            (&Action::Lay { x, y, mine }, _) => self.lay(Pos::new(x, y), mine),
            (&Action::Start { x, y }, _) => self.replace(&self.layout.clone(), Some(Pos::new(x, y))),
            (Action::Load { rows, start }, _) => Layout::from_rows(rows)
                .map_err(|error| bad_layout(error.to_string()))
                .and_then(|layout| self.replace(&layout, *start)),
            (Action::Clear, _) => self.replace(&Layout::empty(self.layout.size()), None),
            (Action::Undo, _) => self.undo(),
            (Action::Fill, Some(JobOutput::Layout { layout, start })) => self.replace(layout, *start),
            (Action::Fill, _) => {
                let fill = Fill { draft: self.layout.clone(), mines: self.mines, start: self.start };
                return Some(Ok(if is_fair { Task::FillFair(fill) } else { Task::Fill(fill) }.needed()));
            }
            (Action::Repair, Some(JobOutput::Layout { layout, start })) => self.take_repair(layout, *start),
            (Action::Repair, _) => return Some(self.setup().map(|draft| Task::Repair(draft).needed())),
            _ => return None,
        };
        Some(edited.map(|()| MoveStatus::Done))
    }

    /// The job that sealing needs, or why the draft cannot be sealed.
    pub(super) fn sealing(&self, is_fair: bool) -> Result<Task, Refusal> {
        match &self.notes.verdict {
            _ if !is_fair => self.check_complete().map(|()| Task::Salt),
            Some(verdict) if !verdict.too_hard => insist_on_fair(verdict).map(|()| Task::Salt),
            // Judge again if there is no verdict or it is `too_hard`: a busy server may have given up early.
            _ => self.setup().map(Task::SaltIfFair),
        }
    }

    fn setup(&self) -> Result<LayoutWithStart, Refusal> {
        self.check_complete()?;
        let start = self.start.ok_or_else(|| bad_layout("there is no start; choose one, or fill".into()))?;
        Ok(LayoutWithStart { layout: self.layout.clone(), start })
    }

    fn mines_to_lay(&self) -> usize {
        self.mines - self.layout.mines()
    }

    fn take_repair(&mut self, layout: &Layout, start: Option<Pos>) -> Result<(), Refusal> {
        let only_in = |one: &Layout, other: &Layout| -> Vec<Pos> {
            one.mine_cells().filter(|&cell| !other.is_mine(cell)).map(|cell| one.size().pos(cell)).collect()
        };
        let before = self.layout.clone();
        let moved_start = start != self.start();
        self.replace(layout, start)?;
        self.notes.repair =
            Some(Repair { lifted: only_in(&before, layout), laid: only_in(layout, &before), moved_start });
        Ok(())
    }

    fn check_complete(&self) -> Result<(), Refusal> {
        let laid = self.layout.mines();
        let mines = self.mines;
        if laid < mines {
            return Err(bad_layout(format!("only {laid} of {mines} mines are laid; lay the rest, or fill")));
        }
        Ok(())
    }

    /// Drops the undo history, since a sealed draft is never edited again.
    pub(super) fn forget_history(&mut self) {
        self.history = VecDeque::new();
    }

    fn lay(&mut self, pos: Pos, mine: bool) -> Result<(), Refusal> {
        let cell = locate(self.layout.size(), pos)?;
        if self.layout.is_mine(cell) == mine {
            return Ok(());
        }
        if self.start == Some(cell) {
            return Err(bad_layout(format!("{pos} is the start; move the start first")));
        }
        if mine && self.mines_to_lay() == 0 {
            return Err(bad_layout(format!("all {} mines are laid; lift one first", self.mines)));
        }
        self.record(Edit { toggled: vec![cell], start: self.start });
        Ok(())
    }

    fn replace(&mut self, layout: &Layout, start: Option<Pos>) -> Result<(), Refusal> {
        let size = self.layout.size();
        if layout.size() != size {
            return Err(bad_layout(format!("this room's board is {size}, not {}", layout.size())));
        }
        if layout.mines() > self.mines {
            return Err(bad_layout(format!(
                "this room's board has {} mines, not {}",
                self.mines,
                layout.mines()
            )));
        }
        let start = start.map(|start| locate(size, start)).transpose()?;
        if let Some(cell) = start.filter(|&cell| layout.is_mine(cell)) {
            return Err(bad_layout(format!("{} holds a mine; start on a safe cell", size.pos(cell))));
        }
        let differs = |&cell: &usize| layout.is_mine(cell) != self.layout.is_mine(cell);
        let toggled: Vec<usize> = (0..size.area()).filter(differs).collect();
        if !toggled.is_empty() || start != self.start {
            self.record(Edit { toggled, start });
        }
        Ok(())
    }

    fn undo(&mut self) -> Result<(), Refusal> {
        let Some(edit) = self.history.pop_back() else { return not_allowed("there is nothing to undo") };
        self.make(edit);
        Ok(())
    }

    fn record(&mut self, edit: Edit) {
        let inverse = self.make(edit);
        self.history.push_back(inverse);
        while self.history.len() > UNDO_STEPS
            || self.history.iter().map(|edit| edit.toggled.len()).sum::<usize>() > UNDO_CELLS
        {
            self.history.pop_front();
        }
    }

    /// Applies an edit, and returns its inverse.
    fn make(&mut self, Edit { toggled, start }: Edit) -> Edit {
        self.notes = Analysis::default();
        for &cell in &toggled {
            self.layout.set(cell, !self.layout.is_mine(cell));
        }
        Edit { toggled, start: std::mem::replace(&mut self.start, start) }
    }
}

fn bad_layout(why: String) -> Refusal {
    ErrorCode::BadLayout.because(why)
}
