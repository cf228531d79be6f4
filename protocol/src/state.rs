//! The part of a member's view that is not a board.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Clock, Details, Millis, Phase, PlayerId, Role, RoundResult};

/// Everything that a member knows of a room besides its boards. On the wire it is one flat object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct RoomState {
    /// Everyone who holds a seat, and every watcher who is connected.
    pub members: BTreeMap<PlayerId, Member>,
    /// The member who may change the game and remove others. One who stays offline has a stand-in.
    pub host: Option<PlayerId>,
    /// Present while the others wait for a player who is offline.
    pub claim: Option<Claim>,
    /// Present while a watcher may take a duel's seat whose holder is offline and has never used it.
    pub unused_seat: Option<Claim>,
    /// Whether a newcomer or a watcher would get a seat.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub free_seat: bool,
    /// Whether the room is on the server's list.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub public: bool,
    /// Once a round is over, everyone who played it. During play, those who have left it or were claimed against.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub participants: BTreeMap<PlayerId, Participant>,
    /// Where several players are waited for and offline, the claim against each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<Claim>,
    /// How many watchers there are, for a connection that prefers not to have them all listed. It may lag by a second.
    pub watchers: Option<usize>,
    /// The players whom the host keeps out, with their names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub banned: BTreeMap<PlayerId, String>,
    /// Whether newcomers are refused.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub locked: bool,
}

/// One person, or bot, in a room.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Member {
    /// What they call themselves. One that looks like another member's gets a tag, as in `ann #3f2a`.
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

/// Someone who has played in this round, whether or not they are still here.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Participant {
    /// Their name.
    pub name: String,
    /// Their score at the round's end, where there is one.
    pub score: Option<u32>,
    /// They did not give up, but were offline for so long that the others went on.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub was_away: bool,
}

/// How well a bot plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Claim {
    /// The absent player.
    pub against: PlayerId,
    /// The reading of the server's clock from which `claim` is accepted.
    pub from_ms: Millis,
}

/// What one member sees of the game.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
    #[doc(hidden)]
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
