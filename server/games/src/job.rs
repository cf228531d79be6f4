//! Work that the rules hand out because it is random or slow.

use rand::CryptoRng;
use sapper_protocol::battleship::Ship;
use sapper_protocol::minesweeper::{DailyTry, Hint, Review, Verdict};
use sapper_protocol::{PlayerId, Pos, Refusal, ServerMessage};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::Budget;
use crate::battleship::random_fleet;
use crate::minefield::{DealtBoard, Layout};
use crate::minesweeper::Task;

/// Something that a game needs and the rules cannot make themselves.
#[derive(Clone, Debug, PartialEq)]
pub enum Job {
    /// Deals, judges or solves a Minesweeper board.
    Minesweeper(Box<Task>),
    /// Places the rest of a fleet around these ships.
    FillFleet(Vec<Ship>),
    /// Draws a seed for a game's own random generator.
    DrawSeed,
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
    /// Whether it takes so little time that handing it to another thread would cost more.
    pub fn is_instant(&self) -> bool {
        match self {
            Self::Minesweeper(task) => task.is_instant(),
            Self::FillFleet(_) => false,
            Self::DrawSeed => true,
        }
    }

    /// The player and the round that ask for the board of the day, if that is the job. Only the
    /// day's first such job counts, and all are answered with its [`JobOutput::Dealt`] in a
    /// [`JobOutput::DailyBoard`].
    pub fn daily_entrant(&self) -> Option<(PlayerId, u32)> {
        match self {
            Self::Minesweeper(task) => task.daily_entrant(),
            _ => None,
        }
    }

    /// Does the work. Boards and salts must not be predictable, hence the kind of generator.
    pub fn run(&self, rng: &mut impl CryptoRng, budget: &mut Budget) -> Result<JobOutput, Refusal> {
        match self {
            Self::Minesweeper(task) => task.run(rng, budget),
            Self::FillFleet(placed) => Ok(JobOutput::Fleet(random_fleet(placed, rng))),
            Self::DrawSeed => Ok(JobOutput::Seed(rng.next_u64())),
        }
    }
}

impl From<Task> for Job {
    fn from(task: Task) -> Self {
        Self::Minesweeper(task.into())
    }
}
