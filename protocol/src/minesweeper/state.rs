//! What a member sees of a Minesweeper round, besides the boards.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Hint, Mode, Repair, Review, Stats, Verdict};
use crate::{Millis, PlayerId, Pos};

/// The keys that Minesweeper adds to a view's state.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct State {
    /// Who plays, and how.
    pub mode: Mode,
    /// How many mines the board has.
    pub mines: usize,
    /// Mines less flags, which may be negative. For a layer who is laying, the mines still to lay.
    pub mines_left: i64,
    /// The rules in force.
    pub rules: Rules,
    /// The cell that is opened when play begins. Until then only the layer is told.
    pub start: Option<Pos>,
    /// For the layer of a fair duel who has laid every mine and chosen no start: a good one.
    pub suggested_start: Option<Pos>,
    /// For the layer, once the draft has all its mines and a start, and has been judged.
    pub verdict: Option<Verdict>,
    /// For the layer, until the next edit.
    pub repair: Option<Repair>,
    /// The answer to `hint`, until another cell is opened.
    pub hint: Option<Hint>,
    /// The sweeper has had a hint or the odds in this round.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hinted: bool,
    /// Whose sweep it was, once the round is over. They may have left since.
    pub swept_by: Option<PlayerId>,
    /// Once the round is over.
    pub stats: Option<Stats>,
    /// Shortly after the round is lost.
    pub review: Option<Review>,
    /// Once a duel's round is over, if its layout was fair.
    pub difficulty: Option<u32>,
    /// The hash of a sealed layout.
    pub commitment: Option<String>,
    /// With `win_by_flags`: there are as many flags as mines, and some are wrong.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub check_again: bool,
    /// The finished sweeps of a duel's current pair of rounds, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sweeps: Vec<Sweep>,
    /// Whose sweep was the better, once the pair is complete and unless it is a tie.
    pub pair_winner: Option<PlayerId>,
}

/// The settings that change how a round is played.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Rules {
    /// A zero opens its neighbours.
    pub cascade: bool,
    /// Only a layout that needs no guess can be sealed.
    pub fair: bool,
    /// A dealt board needs no guess.
    #[serde(default)]
    pub no_guess: bool,
    /// The sweeper may ask for hints and odds.
    #[serde(default)]
    pub hints: bool,
    /// Flagging exactly the mines wins.
    pub win_by_flags: bool,
    /// How long a sweep may take.
    pub time_limit_ms: Option<Millis>,
}

/// How one player did as the sweeper of a duel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Sweep {
    /// The sweeper.
    pub player: PlayerId,
    /// They cleared the board.
    pub cleared: bool,
    /// The layer gave up while they swept.
    pub conceded: bool,
    /// How long they took.
    pub time_ms: Millis,
    /// How many safe cells were open at the end.
    pub cells: usize,
}
