//! Sealing, which ends the laying and commits the server to the layout.

use sapper_protocol::minesweeper::{RoundRules, commitment};
use sapper_protocol::{Action, Millis, Refusal};
use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::task::Task;
use crate::refusals::not_allowed;
use crate::{JobOutput, MoveStatus};

pub(super) const NOTHING_TO_RESIGN: &str = "the sweep has not begun; to give up your seat, leave";

/// The salted hash of a layout and its start, with the salt, which is secret until the round is over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Seal {
    pub(super) salt: String,
    pub(super) commitment: String,
}

impl Seal {
    /// Makes a layer's move, which either edits `draft` or sets `seal`.
    pub(super) fn lay(
        seal: &mut Option<Self>,
        draft: &mut Draft,
        action: &Action,
        output: Option<&JobOutput>,
        rules: RoundRules,
        now: Millis,
    ) -> Result<MoveStatus, Refusal> {
        match (action, output) {
            (Action::Resign, _) => not_allowed(NOTHING_TO_RESIGN),
            (Action::Seal, Some(JobOutput::Salt(salt))) => {
                let commitment = commitment(salt, draft.layout().board(), draft.start());
                *seal = Some(Self { salt: salt.clone(), commitment });
                draft.forget_history();
                Ok(MoveStatus::Done)
            }
            (Action::Seal, _) => draft.sealing(rules.fair).map(Task::needed),
            _ => draft
                .act(action, output, rules, now)
                .unwrap_or_else(|| not_allowed("lay the mines and seal first")),
        }
    }
}
