//! What a server sends.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Diff, PlayerId, Refusal, Snapshot, Token};

/// A reply to a request, or news of the room.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's sentence covers its fields")]
pub enum ServerMessage {
    /// Answers `hello` with who the player is and the token that proves it next time, and
    /// with the `public_url` for invite links where the server has one.
    Welcome { protocol: i64, player: PlayerId, token: Token, public_url: Option<String> },
    /// Replaces the member's view.
    Snapshot(Snapshot),
    /// Changes the member's view.
    Diff(Diff),
    /// The request succeeded, and the member's view is as it was.
    Ok,
    /// The request failed, or the connection is about to lose its room.
    Error(Refusal),
    /// `player` points at a cell.
    Cursor { player: PlayerId, x: i64, y: i64 },
    /// Answers the action `odds`, row by row, with none for an open cell.
    Odds { probabilities: Vec<Option<f64>> },
    /// A member said something.
    Chat { from: PlayerId, text: String },
    /// A message from a newer server.
    #[serde(other)]
    Unknown,
}
