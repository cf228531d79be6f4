//! What a game reports for room lists, records and replays.

use sapper_protocol::minesweeper::DailyTry;
use sapper_protocol::{Board, Millis, PlayerId, Replay, RoomCode};

use crate::minefield::fingerprint;

/// Describes a game for lists of rooms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameInfo {
    /// The Minesweeper mode, or another game's kind.
    pub game: &'static str,
    /// The title shown to players.
    pub title: String,
    /// Whether there is more than one seat.
    pub is_multiplayer: bool,
    /// Whether the players are opponents.
    pub is_contest: bool,
    /// The fingerprint of the round's board, if the settings gave it. The replay of an earlier round on the
    /// same board would reveal it: see [`revealed_boards`].
    pub given_board: Option<String>,
    /// Whether it is listed among its players' games even while it waits for nobody.
    pub is_kept: bool,
}

impl GameInfo {
    pub(crate) fn contest(game: &'static str, title: String) -> Self {
        Self { game, title, is_multiplayer: true, is_kept: true, is_contest: true, given_board: None }
    }
}

/// A board whose changes a replay records.
#[derive(Clone, Copy, Debug)]
pub struct ReplaySource<'a> {
    /// The board's player, or `None` if the board is shared.
    pub owner: Option<PlayerId>,
    /// The board as its owner sees it.
    pub shown: &'a Board,
    /// The layout under the board, if there is one.
    pub hidden: Option<&'a Board>,
    /// Whether the board is dealt around the first move, which is therefore safe.
    pub first_is_safe: bool,
}

impl<'a> ReplaySource<'a> {
    /// A board with no hidden layout.
    pub(crate) fn open(owner: Option<PlayerId>, shown: &'a Board) -> Self {
        Self { owner, shown, hidden: None, first_is_safe: false }
    }
}

/// The result of a round, for the archive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoundReport {
    /// The category that the round counts in, such as `solo expert`. `None` for practice.
    pub category: Option<String>,
    /// Set if the round was played on a daily board.
    pub daily: Option<DailyTry>,
    /// One for each player.
    pub performances: Vec<Performance>,
    /// Present where the board was a puzzle. `daily` then has its code in place of a date.
    pub puzzle: Option<PuzzleAttempt>,
}

/// What one player did in a round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Performance {
    /// The player.
    pub player: PlayerId,
    /// The text shown to players, such as `cleared it in 42.3 s`.
    pub text: String,
    /// The time, only for a win without help on a dealt board.
    pub time_ms: Option<Millis>,
    /// Ranks performances on the same board. Lower is better.
    pub rank_key: u64,
    /// The board's 3BV, once it has been revealed.
    pub bv3: Option<usize>,
    /// What counts between opponents.
    pub stake: Stake,
}

/// What a round adds to the score between two opponents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stake {
    /// Whoever did better in it gets a win.
    Round,
    /// Nothing yet: it is the first round of a duel's pair.
    Open,
    /// It ends a duel's pair, and the player got the point or did not.
    Point(bool),
}

impl Performance {
    /// A performance that is neither timed nor ranked.
    pub(crate) fn plain(player: PlayerId, text: impl Into<String>) -> Self {
        Self { player, text: text.into(), time_ms: None, rank_key: 0, bv3: None, stake: Stake::Round }
    }
}

/// The fingerprints of the boards that the replay reveals, to compare with [`GameInfo::given_board`].
pub fn revealed_boards(replay: &Replay) -> Vec<String> {
    replay.boards.iter().filter_map(|board| board.hidden.as_ref()).map(fingerprint).collect()
}

/// What a puzzle's author is told of one attempt, besides the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PuzzleAttempt {
    /// The puzzle.
    pub code: RoomCode,
    /// The cell of the mine that ended the attempt.
    pub mine_hit: Option<usize>,
}
