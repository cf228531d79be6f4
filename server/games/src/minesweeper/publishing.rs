//! From a board that a player is shown to the board of a puzzle.

use sapper_protocol::minesweeper::{LAYOUT, Mode, Verdict, mine_rows};
use sapper_protocol::{Details, Phase, Pos, Refusal};
use serde::{Deserialize, Serialize};

use super::draft::{NO_MINE, NO_START, bad_layout};
use super::task::insist_on_fair;
use crate::minefield::generate::best_start;
use crate::minefield::{DealtBoard, Layout, judge};
use crate::refusals::not_allowed;
use crate::{Budget, View};

/// A board that a player may publish. It is read from their view, so nobody publishes a secret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Publishable {
    layout: Layout,
    start: Option<Pos>,
    /// The mines that are no part of the picture.
    pub filler: Vec<Pos>,
    /// The finished round that it is the board of. A draft has none.
    pub round: Option<u32>,
    must_be_fair: bool,
    /// It was dealt around a first move, so it needs a start to be played again.
    lacks_start: bool,
}

impl Publishable {
    /// An editor's draft, or the layout of a finished round.
    pub fn from_view(View { state, boards }: &View) -> Result<Self, Refusal> {
        let layout = boards
            .iter()
            .find(|board| board.0 == LAYOUT)
            .and_then(|board| Layout::from_rows(&mine_rows(board.1)).ok());
        let (details, layout) = match (&state.details, layout) {
            (Details::Minesweeper(details), Some(layout))
                if details.mode == Mode::Editor || state.phase == Phase::Over =>
            {
                (details, layout)
            }
            _ => {
                return not_allowed(
                    "only an editor's draft or the board of a finished round can be published",
                );
            }
        };
        let is_draft = details.mode == Mode::Editor;
        let must_be_fair = is_draft && details.rules.fair;
        if layout.mines() == 0 {
            return Err(bad_layout(NO_MINE));
        } else if must_be_fair && details.start.is_none() {
            return Err(bad_layout(NO_START));
        }
        let is_dealt = !details.mode.is_laid() && !details.given && details.puzzle.is_none();
        Ok(Self {
            layout,
            start: details.start,
            filler: details.unlocked.clone(),
            round: (!is_draft).then_some(state.round),
            must_be_fair,
            lacks_start: is_dealt && details.start.is_none(),
        })
    }

    /// The board as it will be played, and the solver's verdict on it.
    pub fn judge(&self, budget: &mut Budget) -> Result<(DealtBoard, Verdict), Refusal> {
        let size = self.layout.size();
        let chosen = self.start.and_then(|start| size.cell(start));
        let start = chosen.or_else(|| self.lacks_start.then(|| best_start(&self.layout, budget).0));
        let verdict = start.map(|start| judge(&self.layout, start, budget)).unwrap_or_default();
        if self.must_be_fair {
            insist_on_fair(&verdict)?;
        }
        let start = start.map(|start| size.pos(start));
        Ok((DealtBoard::given(self.layout.clone(), start), verdict))
    }
}
