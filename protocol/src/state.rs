//! The part of a member's view that is not a board.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Details, PlayerId};

/// A duration, or a reading of the server's clock, in milliseconds.
pub type Millis = u64;

/// Everything that a member knows of a room besides its boards. On the wire it is one flat object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct State {
    /// What this member sees of the game.
    #[serde(flatten)]
    pub game: GameState,
    /// What every member sees alike.
    #[serde(flatten)]
    pub room: RoomState,
    /// The server's clock when the last snapshot was made. Other readings are compared with it.
    pub now_ms: Millis,
}

/// Who is in a room.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct RoomState {
    /// Everyone who holds a seat, and every watcher who is connected.
    pub members: BTreeMap<PlayerId, Member>,
    /// The member who may change the game and remove others. One who stays offline has a stand-in.
    pub host: Option<PlayerId>,
    /// Present while the others wait for a player who is offline.
    pub claim: Option<Claim>,
    /// Whether a newcomer or a watcher would get a seat.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub free_seat: bool,
    /// Whether the room is on the server's list.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub public: bool,
}

/// One person, or bot, in a room.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Member {
    /// What they call themselves. Names need not differ.
    pub name: String,
    /// Their part in this round.
    pub role: Role,
    /// Whether they are connected.
    pub online: bool,
    /// Whether they have done their part for the round to begin or, once it is over, asked for another.
    pub ready: bool,
    /// The number of their seat, from 0, which gives them their colour.
    pub seat: Option<u8>,
    /// How well it plays, if it is a bot.
    pub bot: Option<Strength>,
}

/// How well a bot plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum Strength {
    /// Like a beginner.
    Easy,
    /// Like someone who knows the game.
    Medium,
    /// As well as it can.
    Hard,
    /// A strength from a newer version.
    #[serde(other)]
    Unknown,
}

/// When the others can go on without an absent player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Claim {
    /// The absent player.
    pub against: PlayerId,
    /// The reading of the server's clock from which `claim` is accepted.
    pub from_ms: Millis,
}

/// What one member sees of the game.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct GameState {
    /// The game's `kind`, and what only that kind has.
    #[serde(flatten)]
    pub details: Details,
    /// How far the round is.
    pub phase: Phase,
    /// The round's number, from 1.
    pub round: u32,
    /// This member's part in the round.
    pub role: Role,
    /// Whose move it is, where players take turns.
    pub turn: Option<PlayerId>,
    /// During a countdown, the reading of the server's clock at which play begins.
    pub starts_ms: Option<Millis>,
    /// The round's clock, once it has started.
    pub clock: Option<Clock>,
    /// The running score, where there is one.
    pub scores: Option<BTreeMap<PlayerId, u32>>,
    /// How the round ended, while it is over.
    pub result: Option<RoundResult>,
}

impl GameState {
    /// A state without any of the optional keys.
    pub fn new(details: Details, phase: Phase, round: u32, role: Role) -> Self {
        Self {
            details,
            phase,
            round,
            role,
            turn: None,
            starts_ms: None,
            clock: None,
            scores: None,
            result: None,
        }
    }
}

/// The stages of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
    /// An outcome from a newer server.
    #[serde(other)]
    Unknown,
}
