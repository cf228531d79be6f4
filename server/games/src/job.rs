//! Work that the rules hand out because it is random or slow.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use rand::{CryptoRng, Rng};
use sapper_protocol::battleship::Ship;
use sapper_protocol::minesweeper::{DailyTry, Hint, Review, Verdict};
use sapper_protocol::{PlayerId, Pos, Refusal, ServerMessage};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::Budget;
use crate::minefield::{DealtBoard, Layout};

/// Something that a game needs and the rules cannot make themselves.
#[derive(Clone, Debug)]
pub struct Job(Arc<dyn Work>);

/// What a [`Job`] does. Each game defines its own, and the methods are those of the job.
pub(crate) trait Work: Comparable + Debug + Send + Sync {
    fn run(&self, rng: &mut dyn Rng, budget: &mut Budget) -> Result<JobOutput, Refusal>;

    fn is_instant(&self) -> bool {
        false
    }

    fn daily_entrant(&self) -> Option<(PlayerId, u32)> {
        None
    }
}

/// [`PartialEq`] for a trait object.
pub(crate) trait Comparable: Any {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + PartialEq> Comparable for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// What a [`Job`] yields. It is stored, so a record depends on no generator and no solver.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JobOutput {
    /// A whole board.
    Layout {
        /// Its mines.
        layout: Layout,
        /// The cell to open first, if one goes with it.
        start: Option<Pos>,
    },
    /// A board that is dealt before anyone moves.
    #[serde(rename = "track")]
    Dealt(DealtBoard),
    /// The board of the day. No job yields it: see [`Job::daily_entrant`].
    #[serde(rename = "of_the_day")]
    DailyBoard {
        /// Which day it is, and whether the player has seen the board before.
        entry: DailyTry,
        /// What the day's first job yielded.
        #[serde(rename = "track")]
        dealt: DealtBoard,
    },
    /// A whole fleet.
    Fleet(Vec<Ship>),
    /// For a game that needs chance too often to ask each time.
    Seed(u64),
    /// 128 random bits in hex.
    Salt(String),
    /// A good start for a draft.
    Start(Pos),
    /// Whether a draft is fair.
    Verdict(Verdict),
    /// The best cell to open next.
    Hint(Hint),
    /// How things stood before a loss.
    Review(Review),
    /// A message for the player who asked. Only the fact that it was given is stored.
    Reply(#[serde(skip)] Option<Box<ServerMessage>>),
}

impl Job {
    pub(crate) fn new(work: impl Work) -> Self {
        Self(Arc::new(work))
    }

    /// Whether it takes so little time that handing it to another thread would cost more.
    pub fn is_instant(&self) -> bool {
        self.0.is_instant()
    }

    /// The player and the round that ask for the board of the day, if that is the job. Only the
    /// day's first such job counts, and all are answered with its [`JobOutput::Dealt`] in a
    /// [`JobOutput::DailyBoard`].
    pub fn daily_entrant(&self) -> Option<(PlayerId, u32)> {
        self.0.daily_entrant()
    }

    /// Does the work. Boards and salts must not be predictable, hence the kind of generator.
    pub fn run(&self, rng: &mut impl CryptoRng, budget: &mut Budget) -> Result<JobOutput, Refusal> {
        self.0.run(rng, budget)
    }
}

impl PartialEq for Job {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq)]
    struct Fixed<T>(T);

    impl<T: Copy + Debug + Into<u64> + PartialEq + Send + Sync + 'static> Work for Fixed<T> {
        fn run(&self, _: &mut dyn Rng, _: &mut Budget) -> Result<JobOutput, Refusal> {
            Ok(JobOutput::Seed(self.0.into()))
        }
    }

    #[test]
    fn jobs_are_equal_where_they_do_the_same_work() {
        let job = Job::new(Fixed(1u8));
        assert_eq!(job, Job::new(Fixed(1u8)));
        assert_ne!(job, Job::new(Fixed(2u8)));
        assert_ne!(job, Job::new(Fixed(1u16)));
    }
}
