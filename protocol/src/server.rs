//! What a server sends.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{
    Daily, Diff, Listing, MyGame, PlayerId, Puzzle, PuzzleList, PuzzleListing, Ranking, Records, Refusal,
    Replay, Rounds, Snapshot, Token,
};

/// A reply to a request, or news of the room.
///
/// ```
/// use sapper_protocol::{Envelope, ErrorCode, ServerMessage};
///
/// let frame = r#"{"type":"error","id":3,"code":"off_board","message":"z9 is off the board"}"#;
/// let Envelope { message, id } = serde_json::from_str(frame)?;
/// assert!(matches!(message, ServerMessage::Error(refusal) if refusal.code == ErrorCode::OffBoard));
/// assert_eq!(id, Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's sentence covers its fields")]
#[expect(clippy::large_enum_variant, reason = "a message is dealt with at once, and never kept in bulk")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum ServerMessage {
    /// Answers `hello` with who the player is and the token that proves it next time, and
    /// with the `public_url` for invite links where the server has one. Release 1.0 names no
    /// `version`. Through a tunnel, `instance` tells this running server from any other.
    #[cfg_attr(not(feature = "internal"), non_exhaustive)]
    Welcome {
        protocol: i64,
        player: PlayerId,
        token: Token,
        public_url: Option<String>,
        version: Option<String>,
        instance: Option<String>,
    },
    /// Replaces the member's view.
    Snapshot(Snapshot),
    /// Changes the member's view.
    Diff(Diff),
    /// The request succeeded, and the member's view is as it was.
    Ok,
    /// The request failed, or the connection is about to lose its room.
    Error(Refusal),
    /// `player` points at a cell.
    #[cfg_attr(not(feature = "internal"), non_exhaustive)]
    Cursor { player: PlayerId, x: i64, y: i64 },
    /// Answers the action `odds`, row by row, with none for an open cell.
    #[cfg_attr(not(feature = "internal"), non_exhaustive)]
    Odds { probabilities: Vec<Option<f64>> },
    /// A member said something.
    Chat(ChatLine),
    /// The room's recent chat, the oldest first. It replaces what has been heard so far.
    #[cfg_attr(not(feature = "internal"), non_exhaustive)]
    History { lines: Vec<ChatLine> },
    /// Answers `rooms`, with those that have a free seat first.
    #[cfg_attr(not(feature = "internal"), non_exhaustive)]
    Rooms { rooms: Vec<Listing> },
    /// Answers `my_games`, with those that wait for the player first.
    #[cfg_attr(not(feature = "internal"), non_exhaustive)]
    MyGames {
        games: Vec<MyGame>,
        #[serde(default)]
        page: u32,
        #[serde(default)]
        more: bool,
    },
    /// Answers `records`.
    Records(Records),
    /// Answers `leaderboard`, with a ranking for each category that has one.
    #[cfg_attr(not(feature = "internal"), non_exhaustive)]
    Leaderboard { rankings: Vec<Ranking> },
    /// Answers `daily`.
    Daily(Daily),
    /// Answers `replay`.
    #[cfg_attr(not(feature = "internal"), non_exhaustive)]
    Replay { replay: Box<Replay> },
    /// Answers `publish`, `puzzle` and `change_puzzle`.
    Puzzle(Box<Puzzle>),
    /// Answers `puzzles`, and the deletion of one. With `more` there is another page.
    #[cfg_attr(not(feature = "internal"), non_exhaustive)]
    Puzzles { list: PuzzleList, page: u32, puzzles: Vec<PuzzleListing>, more: bool },
    /// Answers `profile` and `set_name`. A player who has entered no room has no `name` yet.
    #[cfg_attr(not(feature = "internal"), non_exhaustive)]
    Profile { name: Option<String> },
    /// Answers `rounds`.
    Rounds(Box<Rounds>),
    /// Answers `export_me`. The `data` is for people to read, and any release may change its shape.
    #[cfg_attr(not(feature = "internal"), non_exhaustive)]
    Export { data: serde_json::Value },
    /// A message from a newer server.
    #[serde(other)]
    Unknown,
}

/// Something that a member said.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct ChatLine {
    /// Who.
    pub from: PlayerId,
    /// Their name, since they may have left by the time that it is read.
    #[serde(default)]
    pub name: String,
    /// What.
    pub text: String,
    /// A watcher said it during a round, so the players get it only afterwards.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub aside: bool,
}
