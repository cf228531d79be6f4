//! What Sapper's server and clients say to each other.
//!
//! A client sends [`ClientMessage`]s and gets [`ServerMessage`]s, each in an [`Envelope`]. What it
//! sees of a room is a [`State`] and some [`Board`]s, which arrive as a [`Snapshot`] and then as
//! [`Diff`]s. A [`Replica`] adds those up.

mod action;
pub mod battleship;
mod board;
mod client;
mod game;
mod grid;
mod ids;
mod lobby;
mod mark;
mod merge;
pub mod minesweeper;
mod puzzle;
mod records;
mod refusal;
mod replay;
mod round;
#[cfg(test)]
mod schema;
mod server;
pub mod snake;
mod state;
mod text;
#[cfg(feature = "internal")]
#[doc(hidden)]
pub mod text_file;
pub mod tictactoe;
mod view;

pub use action::Action;
pub use board::{Board, BoardError, Run};
pub use client::{ClientMessage, Envelope, Preferences, ReportKind, RequestId, WatcherList};
pub use game::{Details, GameSettings};
pub use grid::{Pos, Size};
pub use ids::{IdError, PlayerId, RoomCode, Token};
pub use lobby::{Listing, MyGame};
pub use mark::Mark;
pub use merge::{Patch, patch_between, value_difference};
pub use puzzle::{
    AuthorReport, MAX_PUZZLE_MESSAGE_CHARS, MAX_TITLE_CHARS, PUZZLE_PAGE_ROWS, Puzzle, PuzzleChange,
    PuzzleList, PuzzleListing, PuzzlePlayer,
};
pub use records::{Daily, Entrant, Place, Ranking, Records, Rivalry, RoundSummary, Rounds, Tally, TimedWin};
pub use refusal::{ErrorCode, Refusal};
pub use replay::{
    Change, Judgement, MAX_REPLAY_BYTES, REPLAY_VERSION, Replay, ReplayBoard, ReplayError, Step,
};
pub use round::{Clock, Millis, Outcome, Phase, Role, RoundResult};
pub use server::{ChatLine, ServerMessage};
pub use state::{Claim, GameState, Member, Participant, RoomState, State, Strength};
pub use text::{count, duration, hundredths, printable};
pub use view::{Diff, Replica, ReplicaError, Snapshot};

/// The version of the protocol that this crate speaks.
pub const PROTOCOL: i64 = 1;

/// The longest message that a client may send.
pub const MAX_MESSAGE_BYTES: usize = 16 * 1024;

/// Either end pings once it has heard nothing for this long.
pub const PING_AFTER: std::time::Duration = std::time::Duration::from_secs(10);

/// Either end takes the other for dead once it has heard nothing for this long.
pub const DEAD_AFTER: std::time::Duration = std::time::Duration::from_secs(25);
