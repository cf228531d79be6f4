//! What a round has in every game: its phases, roles, clock and result.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::PlayerId;

/// A duration, or a reading of the server's clock, in milliseconds.
pub type Millis = u64;

/// The stages of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum Phase {
    /// The board is being made.
    Laying,
    /// Not everyone who is to play has said `ready`.
    Waiting,
    /// Moves count.
    Playing,
    /// There is a result.
    Over,
    /// A phase from a newer server.
    #[serde(other)]
    Unknown,
}

/// A member's part in a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum Role {
    /// Hides the mines.
    Layer,
    /// Looks for them.
    Sweeper,
    /// Has a seat in a game whose seats are all alike.
    Player,
    /// Has no seat.
    Watcher,
    /// A role from a newer server.
    #[serde(other)]
    Unknown,
}

/// A round's clock, as readings of the server's.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Clock {
    /// When it started.
    pub started_ms: Millis,
    /// When it stopped, if it has.
    pub stopped_ms: Option<Millis>,
}

impl Clock {
    /// What it shows when the server's clock reads `now_ms`.
    pub fn elapsed_ms(self, now_ms: Millis) -> Millis {
        self.stopped_ms.unwrap_or(now_ms).saturating_sub(self.started_ms)
    }
}

/// How a round ended.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct RoundResult {
    /// What ended it.
    pub outcome: Outcome,
    /// Who won; nobody, where a lone player lost.
    pub winners: Vec<PlayerId>,
    /// The secret half of the commitment, where there is one.
    pub salt: Option<String>,
}

/// The ways in which a round ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum Outcome {
    /// The board was solved, or filled with snake.
    Cleared,
    /// A mine was opened.
    Exploded,
    /// The time limit passed.
    Timeout,
    /// A player gave up, left, or stayed away.
    Resigned,
    /// A player has found more than half of the mines.
    Majority,
    /// A player has enough marks in a row.
    Line,
    /// A whole fleet has sunk.
    Sunk,
    /// The last snake, or the last but one, has crashed.
    Crashed,
    /// Nobody can win any more.
    Draw,
    /// Only in `standings`: the round ended while this player was still sweeping.
    Unfinished,
    /// An outcome from a newer server.
    #[serde(other)]
    Unknown,
}
