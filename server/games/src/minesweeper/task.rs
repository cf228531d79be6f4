//! Minesweeper's jobs.

use rand::{Rng, RngExt};
use sapper_protocol::minesweeper::Verdict;
use sapper_protocol::{ErrorCode, Refusal, ServerMessage, Size};

use crate::minefield::generate::{DealSpec, Picture, best_start, repair};
use crate::minefield::solver::{path_step, review};
use crate::minefield::{
    Deal, DealtBoard, Fill, Layout, LayoutWithStart, Unsolved, VisibleBoard, hint, judge, probabilities,
};
use crate::{Budget, Entrant, Job, JobOutput, MoveStatus};

/// What a Minesweeper [`Job`] does. The type is not exported from this crate.
#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    Deal(Deal),
    DealNoGuess(Deal),
    DealAhead(DealSpec),
    /// The server answers it from its archive. Only the first request of a day deals a board.
    FetchShared(DealSpec, Entrant),
    Scatter(Size, usize),
    Fill(Fill),
    FillFair(Fill),
    Repair(LayoutWithStart),
    MakePictureFair(Picture),
    Explain(LayoutWithStart, u32),
    SuggestStart(Layout),
    Judge(LayoutWithStart),
    Salt,
    SaltIfFair(LayoutWithStart),
    Hint(VisibleBoard),
    Odds(VisibleBoard),
    Review(VisibleBoard, Option<usize>),
}

impl Task {
    pub(super) fn needed(self) -> MoveStatus {
        MoveStatus::Needs(Job::from(self))
    }

    pub(crate) fn entrant(&self) -> Option<Entrant> {
        if let &Self::FetchShared(_, entrant) = self { Some(entrant) } else { None }
    }

    pub(crate) fn is_instant(&self) -> bool {
        matches!(self, Self::Deal(_) | Self::Scatter(..) | Self::Fill(_) | Self::Salt)
    }

    pub(crate) fn run(&self, rng: &mut dyn Rng, budget: &mut Budget) -> Result<JobOutput, Refusal> {
        let board = |layout: Layout, start: Option<usize>| JobOutput::Layout {
            start: start.map(|start| layout.size().pos(start)),
            layout,
        };
        let setup = |LayoutWithStart { layout, start }| board(layout, Some(start));
        let unsolved = |error: Unsolved| ErrorCode::TooHard.because(error.to_string());
        Ok(match self {
            Self::Deal(deal) => board(deal.any(rng), None),
            Self::DealNoGuess(deal) => board(
                deal.no_guess(rng, budget)
                    .map_err(|error| ErrorCode::BadSettings.because(error.to_string()))?,
                None,
            ),
            Self::DealAhead(order) | Self::FetchShared(order, ..) => {
                JobOutput::Dealt(order.deal(rng, budget))
            }
            &Self::Scatter(size, mines) => JobOutput::Dealt(DealtBoard::scattered(size, mines, rng)),
            Self::Fill(fill) => board(fill.any(rng), fill.start),
            Self::FillFair(fill) => setup(fill.fair(rng, budget)),
            Self::Repair(draft) => setup(repair(draft, rng, budget).map_err(|_| {
                ErrorCode::UnfairLayout.because("found no repair; lift some mines and fill again")
            })?),
            Self::MakePictureFair(picture) => setup(picture.make_fair(rng, budget).map_err(|_| {
                ErrorCode::UnfairLayout.because(
                    "found no way to make it fair and keep the picture; unlock some mines, \
                     or leave more room around them",
                )
            })?),
            Self::Explain(draft, step) => {
                let (step, field) = path_step(&draft.layout, draft.start, *step, budget).map_err(unsolved)?;
                JobOutput::PathStep(step, field)
            }
            Self::SuggestStart(layout) => JobOutput::Start(layout.size().pos(best_start(layout, budget).0)),
            Self::Judge(draft) => JobOutput::Verdict(judge(&draft.layout, draft.start, budget)),
            Self::Salt => JobOutput::Salt(hex::encode(rng.random::<[u8; 16]>())),
            Self::SaltIfFair(draft) => {
                insist_on_fair(&judge(&draft.layout, draft.start, budget))?;
                Self::Salt.run(rng, budget)?
            }
            Self::Hint(visible) => JobOutput::Hint(hint(visible, budget).map_err(unsolved)?),
            Self::Odds(visible) => {
                let probabilities = probabilities(visible, budget).map_err(unsolved)?;
                JobOutput::Reply(Some(Box::new(ServerMessage::Odds { probabilities })))
            }
            Self::Review(visible, hit) => JobOutput::Review(review(visible, *hit, budget)),
        })
    }
}

pub(super) fn insist_on_fair(verdict: &Verdict) -> Result<(), Refusal> {
    let why = match verdict {
        Verdict { fair: true, .. } => return Ok(()),
        Verdict { too_hard: true, .. } => "this layout is too hard to judge; move some mines, or repair",
        _ => "this layout needs a guess; move some mines or the start, or repair",
    };
    Err(ErrorCode::UnfairLayout.because(why))
}
