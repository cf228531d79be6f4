//! What a game says of itself for lists, records and replays.

use sapper_protocol::minesweeper::DailyTry;
use sapper_protocol::{Board, Millis, PlayerId, Replay};

use crate::minefield::fingerprint;

/// What is played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameInfo {
    /// The Minesweeper mode, or another game's kind.
    pub game: &'static str,
    /// For people.
    pub title: String,
    /// Whether there is more than one seat.
    pub has_company: bool,
    /// Whether the players are opponents.
    pub is_contest: bool,
    /// Stands for the round's board if that came with the settings, since an earlier round may
    /// have been played on it too. See [`gives_away`].
    pub given_board: Option<String>,
}

impl GameInfo {
    pub(crate) fn contest(game: &'static str, title: String) -> Self {
        Self { game, title, has_company: true, is_contest: true, given_board: None }
    }
}

/// A board that a replay follows.
#[derive(Clone, Copy, Debug)]
pub struct ReplaySource<'a> {
    /// Whose it is, unless it is shared.
    pub owner: Option<PlayerId>,
    /// The board as its owner sees it.
    pub shown: &'a Board,
    /// What lies under it.
    pub hidden: Option<&'a Board>,
    /// Whether it is dealt around the first move.
    pub first_is_safe: bool,
}

impl<'a> ReplaySource<'a> {
    /// One with nothing under it.
    pub(crate) fn open(owner: Option<PlayerId>, shown: &'a Board) -> Self {
        Self { owner, shown, hidden: None, first_is_safe: false }
    }
}

/// What the records say of a round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoundReport {
    /// What it is counted under, such as `solo expert`. Practice is counted under nothing.
    pub category: Option<String>,
    /// Present where the board was that of a day.
    pub daily: Option<DailyTry>,
    /// One for each player.
    pub performances: Vec<Performance>,
}

/// What one player did in a round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Performance {
    /// Who.
    pub player: PlayerId,
    /// For people, such as `cleared it in 42.3 s`.
    pub text: String,
    /// The time of a win without help, on a board that nobody chose.
    pub time_ms: Option<Millis>,
    /// Ranks feats on one board. Less is better.
    pub rank_key: u64,
}

impl Performance {
    /// One that is neither timed nor ranked.
    pub(crate) fn plain(player: PlayerId, text: impl Into<String>) -> Self {
        Self { player, text: text.into(), time_ms: None, rank_key: 0 }
    }
}

/// Whether the replay shows the board that an [`GameInfo::given_board`] stands for.
pub fn gives_away(replay: &Replay, given_board: &str) -> bool {
    let mut layouts = replay.boards.iter().filter_map(|board| board.hidden.as_ref());
    layouts.any(|layout| fingerprint(layout) == given_board)
}
