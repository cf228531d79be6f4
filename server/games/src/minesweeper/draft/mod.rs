//! A layout while it is being laid.

mod drawing;
mod history;
mod preview;

use std::collections::{BTreeSet, VecDeque};

use history::Edit;
use preview::Preview;
use sapper_protocol::minesweeper::{Mode, Repair, RoundRules, State, Verdict};
use sapper_protocol::{Action, ErrorCode, Millis, Pos, Refusal};
use serde::{Deserialize, Serialize};

use super::ModeConfig;
use super::task::{Task, insist_on_fair};
use crate::minefield::generate::Picture;
use crate::minefield::{Fill, Layout, LayoutWithStart};
use crate::refusals::locate;
use crate::{JobOutput, MoveStatus};

/// The layout and start that a layer is editing, with their undo history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Draft {
    /// How many mines it must have. In the editor, how many `fill` lays on an empty board.
    mines: usize,
    layout: Layout,
    start: Option<usize>,
    history: VecDeque<Edit>,
    #[serde(default, rename = "notes")]
    analysis: Analysis,
    /// The edits that were undone, the latest last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    undone: Vec<Edit>,
    /// It is in the editor, where it may have any size and any number of mines.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_freehand: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_mirrored: bool,
    /// The mines that a repair in the editor may move.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    unlocked: BTreeSet<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    preview: Option<Box<Preview>>,
}

/// The solver's results for the current draft. Any edit clears them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Analysis {
    suggested_start: Option<Pos>,
    verdict: Option<Verdict>,
    repair: Option<Repair>,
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
            analysis: Analysis::default(),
            undone: Vec::new(),
            is_freehand: config.mode == Mode::Editor,
            is_mirrored: false,
            unlocked: BTreeSet::new(),
            preview: None,
        }
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(super) fn start(&self) -> Option<Pos> {
        self.start.map(|start| self.layout.size().pos(start))
    }

    pub(super) fn verdict(&self) -> Option<&Verdict> {
        self.analysis.verdict.as_ref()
    }

    /// Adds the details that only the layer may see, and only while laying.
    pub(super) fn describe(&self, state: &mut State) {
        state.mines_left = self.mines_to_lay() as i64;
        state.suggested_start = self.analysis.suggested_start;
        state.repair = self.analysis.repair.clone();
        state.unlocked = self.unlocked.iter().map(|&cell| self.layout.size().pos(cell)).collect();
        state.mirrored = self.is_mirrored;
        self.describe_preview(state);
    }

    pub(super) fn background_job(&self, is_fair: bool) -> Option<Task> {
        match self.start {
            _ if self.check_complete().is_err() => None,
            Some(start) if self.analysis.verdict.is_none() => {
                Some(Task::Judge(LayoutWithStart { layout: self.layout.clone(), start }))
            }
            None if is_fair && self.analysis.suggested_start.is_none() => {
                Some(Task::SuggestStart(self.layout.clone()))
            }
            _ => None,
        }
    }

    pub(super) fn on_job_done(&mut self, output: &JobOutput) {
        match output {
            JobOutput::Verdict(verdict) => self.analysis.verdict = Some(verdict.clone()),
            &JobOutput::Start(start) => self.analysis.suggested_start = Some(start),
            _ => {}
        }
    }

    /// Applies a layer's action. Returns `None` if it is not one that a draft takes.
    pub(super) fn act(
        &mut self,
        action: &Action,
        output: Option<&JobOutput>,
        rules: RoundRules,
        now: Millis,
    ) -> Option<Result<MoveStatus, Refusal>> {
        if let Some(status) = self.act_on_preview(action, output, rules, now) {
            return Some(status);
        }
        let edited = match (action, output) {
            _ if let Some(drawn) = self.is_freehand.then(|| self.draw(action)).flatten() => drawn,
            (&Action::Lay { x, y, mine }, _) => self.lay(Pos::new(x, y), mine),
            (&Action::Start { x, y }, _) => self.replace(&self.layout.clone(), Some(Pos::new(x, y))),
            (Action::Load { rows, start }, _) => {
                read_rows(rows).and_then(|layout| self.replace(&layout, *start))
            }
            (Action::Clear, _) => self.replace(&Layout::empty(self.layout.size()), None),
            (Action::Undo, _) => self.undo(),
            (Action::Redo, _) => self.redo(),
            (Action::Fill, Some(JobOutput::Layout { layout, start })) => self.take_generated(layout, *start),
            (Action::Fill, _) => return Some(Ok(self.filling(rules.fair).needed())),
            (Action::Repair, Some(JobOutput::Layout { layout, start })) => self.take_repair(layout, *start),
            (Action::Repair, _) => return Some(self.repairing().map(Task::needed)),
            _ => return None,
        };
        Some(edited.map(|()| MoveStatus::Done))
    }

    /// The job that sealing needs, or why the draft cannot be sealed.
    pub(super) fn sealing(&self, is_fair: bool) -> Result<Task, Refusal> {
        match &self.analysis.verdict {
            _ if !is_fair => self.check_complete().map(|()| Task::Salt),
            Some(verdict) if !verdict.too_hard => insist_on_fair(verdict).map(|()| Task::Salt),
            // Judge again if there is no verdict or it is `too_hard`: a busy server may have given up early.
            _ => self.with_start().map(Task::SaltIfFair),
        }
    }

    fn filling(&self, is_fair: bool) -> Task {
        let mines = match self.layout.mines() {
            0 if self.is_freehand => self.mines.min(self.layout.size().area() / 4),
            laid if self.is_freehand => laid,
            _ => self.mines,
        };
        let fill = Fill { draft: self.layout.clone(), mines, start: self.start };
        if is_fair { Task::FillFair(fill) } else { Task::Fill(fill) }
    }

    fn repairing(&self) -> Result<Task, Refusal> {
        if self.is_freehand {
            self.check_complete().map(|()| Task::MakePictureFair(self.picture()))
        } else {
            self.with_start().map(Task::Repair)
        }
    }

    fn picture(&self) -> Picture {
        Picture { layout: self.layout.clone(), start: self.start, unlocked: self.unlocked.clone() }
    }

    fn with_start(&self) -> Result<LayoutWithStart, Refusal> {
        self.check_complete()?;
        let start = self.start.ok_or_else(|| bad_layout(NO_START))?;
        Ok(LayoutWithStart { layout: self.layout.clone(), start })
    }

    fn mines_to_lay(&self) -> usize {
        if self.is_freehand { 0 } else { self.mines - self.layout.mines() }
    }

    fn check_complete(&self) -> Result<(), Refusal> {
        match self.layout.mines() {
            0 if self.is_freehand => Err(bad_layout(NO_MINE)),
            laid if self.mines_to_lay() > 0 => Err(bad_layout(format!(
                "only {laid} of {} mines are laid; lay the rest, or fill",
                self.mines
            ))),
            _ => Ok(()),
        }
    }

    fn take_repair(&mut self, layout: &Layout, start: Option<Pos>) -> Result<(), Refusal> {
        let only_in = |one: &Layout, other: &Layout| -> Vec<Pos> {
            one.mine_cells().filter(|&cell| !other.is_mine(cell)).map(|cell| one.size().pos(cell)).collect()
        };
        let moved_start = start != self.start();
        let repair = Repair {
            lifted: only_in(&self.layout, layout),
            laid: only_in(layout, &self.layout),
            moved_start,
        };
        self.take_generated(layout, start)?;
        self.analysis.repair = Some(repair);
        Ok(())
    }

    /// In the editor, the mines that the author did not draw are unlocked.
    fn take_generated(&mut self, layout: &Layout, start: Option<Pos>) -> Result<(), Refusal> {
        let mut picture = self.checked(layout, start)?;
        picture
            .unlocked
            .extend(layout.mine_cells().filter(|&cell| self.is_freehand && !self.layout.is_mine(cell)));
        self.commit(picture)
    }

    fn lay(&mut self, pos: Pos, mine: bool) -> Result<(), Refusal> {
        let cell = locate(self.layout.size(), pos)?;
        if self.layout.is_mine(cell) == mine {
            return Ok(());
        }
        if self.start == Some(cell) {
            return Err(bad_layout(format!("{pos} is the start; move the start first")));
        }
        if mine && !self.is_freehand && self.mines_to_lay() == 0 {
            return Err(bad_layout(format!("all {} mines are laid; lift one first", self.mines)));
        }
        self.commit(self.painted([cell], mine))
    }

    fn replace(&mut self, layout: &Layout, start: Option<Pos>) -> Result<(), Refusal> {
        self.commit(self.checked(layout, start)?)
    }

    fn checked(&self, layout: &Layout, start: Option<Pos>) -> Result<Picture, Refusal> {
        let size = self.layout.size();
        if layout.size() != size {
            return Err(bad_layout(format!("this room's board is {size}, not {}", layout.size())));
        }
        if layout.mines() > self.mines && !self.is_freehand {
            return Err(bad_layout(format!(
                "this room's board has {} mines, not {}",
                self.mines,
                layout.mines()
            )));
        }
        Ok(Picture {
            layout: layout.clone(),
            start: safe_cell(layout, start)?,
            unlocked: self.unlocked.clone(),
        })
    }
}

pub(super) const NO_START: &str = "there is no start; choose one, or fill";
pub(super) const NO_MINE: &str = "there is no mine yet; draw some first";

fn read_rows(rows: &[String]) -> Result<Layout, Refusal> {
    Layout::from_rows(rows).map_err(|error| bad_layout(error.to_string()))
}

fn safe_cell(layout: &Layout, start: Option<Pos>) -> Result<Option<usize>, Refusal> {
    let Some(pos) = start else { return Ok(None) };
    let cell = locate(layout.size(), pos)?;
    if layout.is_mine(cell) {
        return Err(bad_layout(format!("{pos} holds a mine; start on a safe cell")));
    }
    Ok(Some(cell))
}

pub(super) fn bad_layout(why: impl Into<String>) -> Refusal {
    ErrorCode::BadLayout.because(why)
}
