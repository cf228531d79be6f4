//! Jobs: random or slow work that the rules leave to the server.

use rand::CryptoRng;
use sapper_protocol::battleship::Ship;
use sapper_protocol::minesweeper::{DailyTry, Hint, PathStep, Review, Verdict};
use sapper_protocol::{Board, PlayerId, Pos, Refusal, RoomCode, ServerMessage};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::Budget;
use crate::battleship::random_fleet;
use crate::minefield::{DealtBoard, Layout};
use crate::minesweeper::Task;

/// Work that a game needs, but that the rules cannot do because it is random or slow.
#[derive(Clone, Debug, PartialEq)]
pub enum Job {
    /// Deals, judges or solves a Minesweeper board.
    Minesweeper(Box<Task>),
    /// Places the rest of a fleet around these ships.
    FillFleet(Vec<Ship>),
    /// Draws a seed for a game's own random generator.
    DrawSeed,
}

/// The result of a [`Job`]. It is stored in the journal, so replaying that needs neither a random generator
/// nor the solver.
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
    /// The board of the day, or a puzzle. The server builds this output itself: see [`Job::entrant`].
    #[serde(rename = "of_the_day")]
    SharedBoard {
        /// Which day it is, and whether the player has seen the board before.
        entry: DailyTry,
        /// The board that the day's first job dealt.
        #[serde(rename = "track")]
        dealt: DealtBoard,
    },
    /// A whole fleet.
    Fleet(Vec<Ship>),
    /// A seed, for a game that needs random numbers too often to run a job for each.
    Seed(u64),
    /// 128 random bits in hex.
    Salt(String),
    /// A good start for a draft.
    Start(Pos),
    /// Whether a draft is fair.
    Verdict(Verdict),
    /// The best cell to open next.
    Hint(Hint),
    /// The analysis of the position just before a loss.
    Review(Review),
    /// A message for the player who asked. Only the fact that it was given is stored.
    Reply(#[serde(skip)] Option<Box<ServerMessage>>),
    /// A step of the solver's way through a draft, and the board before it.
    PathStep(PathStep, Board),
}

/// A player who begins an attempt at the board of the day, or at a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entrant {
    /// Who.
    pub player: PlayerId,
    /// The round in their room.
    pub round: u32,
    /// The puzzle, unless it is the board of the day.
    pub puzzle: Option<RoomCode>,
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

    /// Who asks for a board that the server keeps, if that is the job. The server answers with a
    /// [`JobOutput::SharedBoard`], and runs the job only for the first request of a day.
    pub fn entrant(&self) -> Option<Entrant> {
        match self {
            Self::Minesweeper(task) => task.entrant(),
            _ => None,
        }
    }

    /// Runs the job. The generator is cryptographic because boards and salts must be unpredictable.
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
