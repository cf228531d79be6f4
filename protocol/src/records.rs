//! What a server remembers of finished rounds.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Millis, Outcome, PlayerId, RoomCode, Strength};

/// A finished round. It never names its room, whose code is a secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct RoundSummary {
    /// What its replay is asked for by.
    pub key: String,
    /// The Minesweeper mode, or another game's kind.
    pub game: String,
    /// For people, such as `race 16x16, 40 mines`.
    pub title: String,
    /// When it ended, since 1970.
    pub ended_ms: Millis,
    /// What ended it.
    pub outcome: Outcome,
    /// Who took part.
    pub players: Vec<Entrant>,
}

/// Someone who took part in a round.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Entrant {
    /// Who.
    pub player: PlayerId,
    /// Their name at the time.
    pub name: String,
    /// How well it played, if it was a bot.
    pub bot: Option<Strength>,
    /// Whether they were among the winners.
    pub won: bool,
    /// What they did, for people, such as `cleared it in 42.3 s`.
    pub feat: String,
}

/// One player's records.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Records {
    /// One for each category that they have played.
    pub tallies: Vec<Tally>,
    /// Those whom they have played against, the latest first.
    pub rivals: Vec<Rivalry>,
    /// Their last rounds, the latest first.
    pub recent: Vec<RoundSummary>,
}

/// How a player has done in one category.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Tally {
    /// Such as `solo expert`.
    pub category: String,
    /// Rounds finished.
    pub played: u32,
    /// Rounds won.
    pub won: u32,
    /// Wins since the last round that was not one.
    pub streak: u32,
    /// The longest run of wins.
    pub best_streak: u32,
    /// The fastest win that counts for the leaderboard.
    pub best_ms: Option<Millis>,
    /// The key of that win's replay.
    pub best_key: Option<String>,
}

/// The rounds between a player and one opponent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Rivalry {
    /// The opponent.
    pub player: PlayerId,
    /// Their name when the two last met.
    pub name: String,
    /// Rounds in which the player did better.
    pub won: u32,
    /// The other way round.
    pub lost: u32,
    /// Rounds in which they did equally well.
    pub drawn: u32,
    /// The player's points and the opponent's. A duel has one for each pair of rounds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<[u32; 2]>,
}

/// The best players of one category, or of one day.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Ranking {
    /// The category, or the date.
    pub title: String,
    /// The best first.
    pub places: Vec<Place>,
}

/// One line of a [`Ranking`].
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Place {
    /// Who.
    pub player: PlayerId,
    /// Their name at the time.
    pub name: String,
    /// What they did, for people.
    pub feat: String,
    /// Their time, if they won.
    pub time_ms: Option<Millis>,
    /// The key of the round's replay.
    pub key: String,
    /// In a puzzle, what ended the attempt.
    pub outcome: Option<Outcome>,
}

/// How the first attempts at one daily board went.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Daily {
    /// The best of them, under the board's date in UTC.
    pub ranking: Ranking,
    /// How many have been finished.
    pub entrants: u32,
    /// The rank of the player who asks, from 1.
    pub rank: Option<u32>,
    /// Their result, to paste to friends. It gives nothing of the board away.
    pub line: Option<String>,
    /// Whether their next attempt at this board would be ranked. It is said only of today's.
    pub ranked: Option<bool>,
    /// The room in which they have an attempt running.
    pub room: Option<RoomCode>,
    /// The date of the board before this one.
    pub day_before: Option<String>,
}

/// A page of one player's history.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Default)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Rounds {
    /// Such as `solo expert`, or none for all rounds.
    pub category: Option<String>,
    /// Which page it is, from 0.
    pub page: u32,
    /// Whether there is another.
    pub more: bool,
    /// The rounds, the latest first.
    pub rounds: Vec<RoundSummary>,
    /// In a category: the player's ten best times, the best first.
    pub best: Vec<TimedWin>,
    /// In a category: their last hundred times, the latest first.
    pub latest: Vec<TimedWin>,
}

/// A win whose time counts.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct TimedWin {
    /// The key of its replay.
    pub key: String,
    /// When it ended, since 1970.
    pub ended_ms: Millis,
    /// How long it took.
    pub time_ms: Millis,
    /// The board's 3BV. Release 1.0 did not keep it.
    pub bv3: Option<u32>,
}
