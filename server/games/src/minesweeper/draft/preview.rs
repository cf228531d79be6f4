//! Two ways for a layer to see a draft as its sweeper will: playing it, and following the solver.

use sapper_protocol::minesweeper::{PathStep, RoundRules, State};
use sapper_protocol::{Action, Board, Millis, Outcome, Refusal};
use serde::{Deserialize, Serialize};

use super::Draft;
use crate::minesweeper::attempt::Attempt;
use crate::minesweeper::moves::Move;
use crate::minesweeper::task::Task;
use crate::refusals::not_allowed;
use crate::{JobOutput, MoveStatus};

/// What the layer's field shows in place of hidden cells. Any edit ends it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Preview {
    TestPlay(Box<Attempt>),
    Path(PathStep, Board),
}

impl Draft {
    pub(in crate::minesweeper) fn preview_field(&self) -> Option<&Board> {
        Some(match self.preview.as_deref()? {
            Preview::TestPlay(attempt) => attempt.field().board(),
            Preview::Path(_, field) => field,
        })
    }

    pub(super) fn describe_preview(&self, state: &mut State) {
        match self.preview.as_deref() {
            Some(Preview::TestPlay(attempt)) => {
                state.test_play = Some(attempt.outcome().unwrap_or(Outcome::Unfinished));
                state.mines_left = self.layout.mines() as i64 - attempt.field().flags() as i64;
            }
            Some(Preview::Path(step, _)) => state.path = Some(step.clone()),
            None => {}
        }
    }

    /// Returns `None` for an action that does not concern a preview.
    pub(super) fn act_on_preview(
        &mut self,
        action: &Action,
        output: Option<&JobOutput>,
        rules: RoundRules,
        now: Millis,
    ) -> Option<Result<MoveStatus, Refusal>> {
        let size = self.layout.size();
        let outcome = match (action, output, self.preview.as_deref_mut()) {
            (Action::TestPlay { on: false } | Action::Explain { step: None }, ..) => self.show(None),
            (Action::TestPlay { on: true }, ..) => self.begin_test(rules, now),
            (Action::Explain { .. }, Some(JobOutput::PathStep(step, field)), _) => {
                self.show(Some(Preview::Path(step.clone(), field.clone())))
            }
            (&Action::Explain { step: Some(step) }, ..) => {
                return Some(self.with_start().map(|draft| Task::Explain(draft, step).needed()));
            }
            (
                Action::Open { .. } | Action::Chord { .. } | Action::Mark { .. },
                _,
                Some(Preview::TestPlay(attempt)),
            ) => match attempt.outcome() {
                None => Move::read(action, size).map(|step| attempt.play(step, now)),
                Some(_) => not_allowed("the test is over; go back to the draft"),
            },
            _ => return None,
        };
        Some(outcome.map(|()| MoveStatus::Done))
    }

    fn begin_test(&mut self, rules: RoundRules, now: Millis) -> Result<(), Refusal> {
        self.check_complete()?;
        let mut attempt = Attempt::new(self.layout.size(), RoundRules { freeze_ms: None, ..rules });
        attempt.set_layout(self.layout.clone());
        attempt.open_start(self.start(), now);
        self.show(Some(Preview::TestPlay(attempt.into())))
    }

    fn show(&mut self, preview: Option<Preview>) -> Result<(), Refusal> {
        self.preview = preview.map(Box::new);
        Ok(())
    }
}
