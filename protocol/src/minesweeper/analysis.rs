//! What the solver says about a layout, a position and a finished round.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::Pos;

/// Whether a layout can be cleared from its start without a guess.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Verdict {
    /// It is proven that it can.
    pub fair: bool,
    /// If fair, how hard it is. Larger is harder.
    pub difficulty: Option<u32>,
    /// If fair, the reasoning that the difficulty is made of.
    pub steps: Option<Steps>,
    /// If not fair, the cells that are neither proven safe nor proven mines where reasoning ends.
    pub undecided: Option<Vec<Pos>>,
    /// Reasoning ended because it took too long, so the layout may be fair after all.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub too_hard: bool,
}

/// The kinds of reasoning, from the simplest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum Reasoning {
    /// One number has all its mines, or needs all its hidden neighbours.
    Single,
    /// Two numbers that share cells are compared.
    Pair,
    /// Three numbers or more are taken together.
    Chain,
    /// The number of mines left is needed.
    Count,
    /// A kind from a newer server.
    #[serde(other)]
    Unknown,
}

/// How often each kind of [`Reasoning`] is used by someone who always takes the simplest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[expect(missing_docs, reason = "the fields are the kinds of reasoning")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Steps {
    pub single: u32,
    pub pair: u32,
    pub chain: u32,
    pub count: u32,
}

impl Steps {
    /// The steps that take more than one number.
    #[doc(hidden)]
    pub fn non_trivial(self) -> u32 {
        self.pair + self.chain + self.count
    }
}

/// What the last repair of a draft changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Repair {
    /// Where mines were taken from.
    pub lifted: Vec<Pos>,
    /// Where they were put.
    pub laid: Vec<Pos>,
    /// Whether the start is another cell now.
    pub moved_start: bool,
}

/// The cell that is best opened next.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Hint {
    /// The cell.
    pub cell: Pos,
    /// Its chance of being a mine, in thousandths. It is 0 only for a cell that is proven safe.
    pub risk_permille: u16,
    /// For a safe cell, the hardest step of the proof.
    pub reasoning: Option<Reasoning>,
    /// For a safe cell, the open numbers that prove it.
    pub clues: Vec<Pos>,
}

/// How things stood just before a round was lost.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Review {
    /// What a hint would have said: a safe cell makes the loss a mistake, a risk a forced guess.
    /// Absent where the position was too hard to judge.
    pub best: Option<Hint>,
    /// The chance that the mine that was hit had of being one, in thousandths.
    pub risk_taken_permille: Option<u16>,
}

/// The measures of a finished sweep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Stats {
    /// The fewest clicks that clear the board without chords.
    pub bv3: usize,
    /// How many of those were done.
    pub bv3_solved: usize,
    /// Every `open`, `chord` and `mark`, and the opening of a start.
    pub clicks: usize,
}

/// One step of the solver's way from a draft's start.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Default)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct PathStep {
    /// Which step it is, from 0. Step `steps` is where the way ends.
    pub step: u32,
    /// How many steps there are.
    pub steps: u32,
    /// What the step takes. Absent at the end.
    pub reasoning: Option<Reasoning>,
    /// The open numbers that it follows from.
    pub clues: Vec<Pos>,
    /// The cells that it proves safe.
    pub safe: Vec<Pos>,
    /// The cells that it proves to be mines.
    pub mines: Vec<Pos>,
    /// At an end that needs a guess: the undecided cells that a number touches, or all if none does.
    pub stuck: Vec<Pos>,
    /// The hardest few steps, in order.
    pub hardest: Vec<u32>,
}
