//! What a member sees of a Minesweeper round, besides the boards.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Hint, Mode, PathStep, Repair, Review, Stats, Verdict};
use crate::{Millis, Outcome, PlayerId, Pos, RoomCode};

/// The keys that Minesweeper adds to a view's state.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct State {
    /// Who plays, and how.
    pub mode: Mode,
    /// How many mines the board has.
    pub mines: usize,
    /// Mines less flags, which may be negative. For a layer who is laying, the mines still to lay.
    pub mines_left: i64,
    /// The rules in force.
    pub rules: RoundRules,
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
    /// The clock stands, and the field shows nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub paused: bool,
    /// The board came with the settings, so the host may know it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub given: bool,
    /// The safe cells that each player has opened, in co-op, a race, crossfire and the daily.
    pub progress: Option<BTreeMap<PlayerId, usize>>,
    /// How many more mines it takes to lose, where there are several lives.
    pub lives_left: Option<u32>,
    /// For a player whom a mine has frozen, the reading of the server's clock at which they thaw.
    pub frozen_until_ms: Option<Millis>,
    /// For a player whose own sweep has ended while the round goes on.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub out: bool,
    /// Once a race or a round of crossfire is over, the best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub standings: Vec<Standing>,
    /// In crossfire, who sweeps `rival`.
    pub rival: Option<PlayerId>,
    /// In flags, who still has a bomb.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bombs: Vec<PlayerId>,
    /// In flags, the cell of the last move.
    pub last_move: Option<Pos>,
    /// Which daily board this is, once it has been handed out.
    pub daily: Option<DailyTry>,
    /// Which puzzle this is.
    pub puzzle: Option<RoomCode>,
    /// In a puzzle, once the attempt has begun: it is the player's first, and so it is ranked.
    pub ranked: Option<bool>,
    /// In the editor, the mines that a repair may move.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unlocked: Vec<Pos>,
    /// In the editor, what is drawn is mirrored.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub mirrored: bool,
    /// For a layer who is trying their own draft: how that sweep stands. The field shows it.
    pub test_play: Option<Outcome>,
    /// For a layer who has asked for it, a step of the solver's way. The field shows the board before it.
    pub path: Option<PathStep>,
    /// In a duel, until the next sweep begins: the sweep of the round before.
    pub last_sweep: Option<Sweep>,
    /// With it: who got the point, if that round ended a pair.
    pub last_point: Option<PlayerId>,
    /// The round is a lesson.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lesson: bool,
    /// After a chord has hit a mine: the flags around its number that were on safe cells.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wrong_flags: Vec<Pos>,
    /// With `out`: what ended that sweep.
    pub own_outcome: Option<Outcome>,
    /// In crossfire, how many cells each player's start opened. They do not count between two failed sweeps.
    pub head_starts: Option<BTreeMap<PlayerId, usize>>,
    /// In a race, the seated players who do not race.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sitting_out: Vec<PlayerId>,
    /// With `rounds`: which round of the series this is, from 1.
    pub series_round: Option<u32>,
    /// For a player who has cleared a dealt board: whether their time counts for the records.
    pub timing: Option<Timing>,
}

/// The settings that change how a round is played.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct RoundRules {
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
    /// How many mines it takes to lose, where that is more than one.
    pub lives: Option<u32>,
    /// How long a mine stops a player, where it does not put them out.
    pub freeze_ms: Option<Millis>,
    /// A race goes on until everyone has finished, and gives points for places.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub everyone_finishes: bool,
    /// How many rounds make a series.
    pub rounds: Option<u32>,
}

/// How one player did as the sweeper of a duel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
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
    /// How many of those the start opened.
    #[serde(default)]
    pub head_start: usize,
}

impl Sweep {
    /// The cells that the sweeper opened themselves.
    pub fn own_cells(self) -> usize {
        self.cells.saturating_sub(self.head_start)
    }
}

/// Whether a time counts for the records, or why not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
#[serde(rename_all = "snake_case")]
pub enum Timing {
    /// It counts in this category, unless a bot took part.
    Counts(String),
    /// Someone in the round had a hint.
    Hinted,
    /// The clock stood still, for a pause or because the server was down.
    Stopped,
    /// The player survived a mine.
    HitMine,
    /// The board or the rules are not those of a level.
    Unusual,
    /// A reason from a newer server.
    #[serde(other)]
    Unknown,
}

/// How one player did in a race or a round of crossfire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Standing {
    /// The player.
    pub player: PlayerId,
    /// What ended their own sweep.
    pub outcome: Outcome,
    /// How many safe cells they opened.
    pub cells: usize,
    /// How long they swept.
    pub time_ms: Millis,
}

/// One attempt at a daily board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct DailyTry {
    /// The board's date in UTC, such as `2026-03-14`.
    pub day: String,
    /// Whether it is the player's first at that board, and so the one that is ranked.
    pub first: bool,
}
