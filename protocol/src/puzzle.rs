//! Published boards. A puzzle outlives its room, and everyone who has its link sweeps a copy.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Millis, Place, PlayerId, Pos, RoomCode, Size};

/// The most characters in a puzzle's title.
pub const MAX_TITLE_CHARS: usize = 60;
/// The most characters in the message that clearing a puzzle reveals.
pub const MAX_PUZZLE_MESSAGE_CHARS: usize = 500;
/// How many rows each of a puzzle's lists has on one page.
pub const PUZZLE_PAGE_ROWS: u32 = 100;

/// A puzzle in brief. It gives nothing of the board away.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct PuzzleListing {
    /// Its code. Its link is `/p/CODE`.
    pub puzzle: RoomCode,
    /// What its author calls it. It may be empty.
    pub title: String,
    /// The author's name.
    pub author: String,
    /// Its width and height.
    #[serde(flatten)]
    pub size: Size,
    /// How many mines it has.
    pub mines: usize,
    /// It is proven to need no guess.
    pub fair: bool,
    /// If fair, how hard it is. Larger is harder.
    pub difficulty: Option<u32>,
    /// How many first attempts have been finished.
    pub entrants: u32,
    /// How many players have cleared it, on any attempt.
    pub clears: u32,
    /// It is on the server's list.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub public: bool,
    /// Its author has revealed it, and no attempt is ranked any more.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub closed: bool,
    /// For its author: the attempts that have ended since they last looked at it.
    pub news: Option<u32>,
}

/// A puzzle as one player may see it.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Puzzle {
    /// What everyone sees.
    #[serde(flatten)]
    pub listing: PuzzleListing,
    /// Which page of the lists this is, from 0.
    pub page: u32,
    /// The finished first attempts, the best first.
    pub places: Vec<Place>,
    /// Those who have cleared it, the latest first.
    pub cleared_by: Vec<PuzzlePlayer>,
    /// The rank of the asker's first attempt, from 1.
    pub rank: Option<u32>,
    /// The asker's first attempt, once it is finished.
    pub own: Option<Place>,
    /// How many attempts the asker has begun.
    pub tries: u32,
    /// The asker has cleared it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cleared: bool,
    /// The asker's next attempt would be ranked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ranked: bool,
    /// The room in which the asker's latest attempt is still running.
    pub room: Option<RoomCode>,
    /// The mines as rows of `*` and `.`. For the author, for whoever has cleared it, and for all once it is closed.
    pub rows: Option<Vec<String>>,
    /// With `rows`: the cell that is opened first.
    pub start: Option<Pos>,
    /// With `rows`: the mines that only make it fair, and are no part of the picture.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub filler: Vec<Pos>,
    /// With `rows`: the author's message.
    pub message: Option<String>,
    /// For the author alone.
    pub report: Option<AuthorReport>,
}

/// Someone who has tried a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct PuzzlePlayer {
    /// Who.
    pub player: PlayerId,
    /// Their name.
    pub name: String,
    /// How many attempts they have begun, up to the one that cleared it.
    pub tries: u32,
}

/// How people fare on a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct AuthorReport {
    /// Those who have not cleared it yet, the latest first.
    pub trying: Vec<PuzzlePlayer>,
    /// Every finished attempt, the latest first.
    pub attempts: Vec<Place>,
    /// Each mine that has been hit, and how often.
    pub deaths: Vec<(Pos, u32)>,
    /// When it is deleted unless someone plays it, since 1970.
    pub expires_ms: Millis,
}

/// What an author can do with a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Copy)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
#[serde(rename_all = "snake_case")]
pub enum PuzzleChange {
    /// Puts it on the server's list.
    List,
    /// Takes it off.
    Unlist,
    /// Reveals it to everyone, and ends its ranking.
    Close,
    /// Deletes it, with its ranking and its replays.
    Delete,
}

/// The lists of puzzles.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Copy)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
#[serde(rename_all = "snake_case")]
pub enum PuzzleList {
    /// The asker's own, those with news first.
    Mine,
    /// The public ones, the latest first.
    Newest,
    /// The public ones, those with the most players first.
    Popular,
}
