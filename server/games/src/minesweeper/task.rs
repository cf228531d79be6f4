//! Minesweeper's jobs.

use rand::{Rng, RngExt};
use sapper_protocol::minesweeper::Verdict;
use sapper_protocol::{ErrorCode, PlayerId, Refusal, ServerMessage, Size};

use crate::minefield::generate::{TrackOrder, best_start, repair};
use crate::minefield::solver::review;
use crate::minefield::{Deal, Fill, Layout, Puzzle, Setup, Track, Unsolved, hint, judge, probabilities};
use crate::work::Work;
use crate::{Budget, Job, Progress, Supply};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Task {
    Deal(Deal),
    DealNoGuess(Deal),
    DealTrack(TrackOrder),
    DealDaily(TrackOrder, PlayerId, u32),
    Scatter(Size, usize),
    Fill(Fill),
    FillFair(Fill),
    Repair(Setup),
    SuggestStart(Layout),
    Judge(Setup),
    Salt,
    SaltIfFair(Setup),
    Hint(Puzzle),
    Odds(Puzzle),
    Review(Puzzle, Option<usize>),
}

impl Task {
    pub(super) fn needed(self) -> Progress {
        Progress::Needs(Job::new(self))
    }
}

impl Work for Task {
    fn daily_entrant(&self) -> Option<(PlayerId, u32)> {
        if let &Self::DealDaily(_, player, round) = self { Some((player, round)) } else { None }
    }

    fn is_instant(&self) -> bool {
        matches!(self, Self::Deal(_) | Self::Scatter(..) | Self::Fill(_) | Self::Salt)
    }

    fn run(&self, rng: &mut dyn Rng, budget: &mut Budget) -> Result<Supply, Refusal> {
        let board = |layout: Layout, start: Option<usize>| Supply::Layout {
            start: start.map(|start| layout.size().pos(start)),
            layout,
        };
        let setup = |Setup { layout, start }| board(layout, Some(start));
        let unsolved = |error: Unsolved| ErrorCode::TooHard.because(error.to_string());
        Ok(match self {
            Self::Deal(deal) => board(deal.any(rng), None),
            Self::DealNoGuess(deal) => board(
                deal.no_guess(rng, budget)
                    .map_err(|error| ErrorCode::BadSettings.because(error.to_string()))?,
                None,
            ),
            Self::DealTrack(order) | Self::DealDaily(order, ..) => Supply::Track(order.deal(rng, budget)),
            &Self::Scatter(size, mines) => Supply::Track(Track::scattered(size, mines, rng)),
            Self::Fill(fill) => board(fill.any(rng), fill.start),
            Self::FillFair(fill) => setup(fill.fair(rng, budget)),
            Self::Repair(draft) => setup(repair(draft, rng, budget).map_err(|_| {
                ErrorCode::UnfairLayout.because("found no repair; lift some mines and fill again")
            })?),
            Self::SuggestStart(layout) => Supply::Start(layout.size().pos(best_start(layout, budget).0)),
            Self::Judge(draft) => Supply::Verdict(judge(&draft.layout, draft.start, budget)),
            Self::Salt => Supply::Salt(hex::encode(rng.random::<[u8; 16]>())),
            Self::SaltIfFair(draft) => {
                insist_on_fair(&judge(&draft.layout, draft.start, budget))?;
                Self::Salt.run(rng, budget)?
            }
            Self::Hint(puzzle) => Supply::Hint(hint(puzzle, budget).map_err(unsolved)?),
            Self::Odds(puzzle) => {
                let probabilities = probabilities(puzzle, budget).map_err(unsolved)?;
                Supply::Reply(Some(Box::new(ServerMessage::Odds { probabilities })))
            }
            Self::Review(puzzle, hit) => Supply::Review(review(puzzle, *hit, budget)),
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
