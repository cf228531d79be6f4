//! Where finished rounds are kept, and what is asked of them. Totals are kept up as rounds come
//! in, so no question reads more than a few rows, however many rounds there are.

use async_trait::async_trait;
use sapper_protocol::{Entrant, Millis, Place, PlayerId, Records, RoomCode, RoundSummary};

use super::StoreError;

pub(super) const PLACES_LISTED: i64 = 10;
pub(super) const ROUNDS_LISTED: i64 = 20;

/// A rank is found by counting those above it, and this bounds how long that takes.
pub(super) const LOWEST_RANK: u32 = 50_000;

/// Bounds how long one trimming keeps moves waiting.
pub(super) const TRIMMED_AT_ONCE: i64 = 2000;

/// A finished round, to be kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArchivedRound {
    /// Its number in its room. A second round with the same number is passed over.
    pub number: u32,
    /// What lists show of it.
    pub summary: RoundSummary,
    /// What it is tallied under, if anything.
    pub category: Option<String>,
    /// Whether its players were opponents.
    pub is_contest: bool,
    /// The day in whose ranking it stands.
    pub ranked_on: Option<String>,
    /// Those who played it to its end.
    pub results: Vec<PlayerResult>,
    /// The replay, as JSON.
    pub replay: String,
    /// From when the replay may be seen, since 1970.
    pub opens_ms: Millis,
}

impl ArchivedRound {
    /// Bots have no records.
    pub(super) fn people(&self) -> impl Iterator<Item = &PlayerResult> {
        self.results.iter().filter(|result| result.entrant.bot.is_none())
    }

    /// Each opponent of `own`, with 1 if `own` did better, -1 if worse, and else 0.
    pub(super) fn rivals(&self, own: &PlayerResult) -> impl Iterator<Item = (&PlayerResult, i8)> {
        let lead = |rival: &PlayerResult| {
            own.entrant.won.cmp(&rival.entrant.won).then(rival.rank_key.cmp(&own.rank_key)) as i8
        };
        self.results
            .iter()
            .filter(move |other| self.is_contest && *other != own)
            .map(move |rival| (rival, lead(rival)))
    }

    pub(super) fn place(&self, result: &PlayerResult) -> Place {
        let Entrant { player, name, feat, .. } = result.entrant.clone();
        Place { player, name, feat, time_ms: result.time_ms, key: self.summary.key.clone() }
    }
}

/// How one player did in a [`ArchivedRound`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerResult {
    /// Who it was, and whether they won.
    pub entrant: Entrant,
    /// A time that counts for the leaderboard.
    pub time_ms: Option<Millis>,
    /// Orders a day's ranking, and those who did not win. Less is better.
    pub rank_key: u64,
}

/// The ways to name a replay.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReplayId {
    /// By the key in its summary.
    Key(String),
    /// By its room and number. Without a number, the room's last.
    Round(RoomCode, Option<u32>),
}

/// A replay as it is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredReplay {
    /// Where it was played.
    pub room: RoomCode,
    /// As in [`ArchivedRound`].
    pub opens_ms: Millis,
    /// Its JSON.
    pub body: String,
}

/// An attempt at a day's board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DailyEntry {
    /// The date.
    pub day: String,
    /// Whose it is.
    pub player: PlayerId,
    /// Where it is played.
    pub room: RoomCode,
    /// In which round.
    pub round: u32,
}

/// The finished first attempts of one day, as one player sees them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DailyStanding {
    /// The best few.
    pub best: Vec<Place>,
    /// How many there are.
    pub entrants: u32,
    /// The player's own.
    pub own: Option<Place>,
    /// Its rank from 1, unless that is too far down to be counted.
    pub rank: Option<u32>,
}

/// The finished rounds of one server. They come in through [`super::Store::append`].
#[async_trait]
pub trait Archive: Send + Sync {
    /// What is known of `player`, which may be nothing.
    async fn records(&self, player: PlayerId) -> Result<Records, StoreError>;

    /// The fastest players of a category.
    async fn leaders(&self, category: String) -> Result<Vec<Place>, StoreError>;

    /// The last round that was finished in `room`.
    async fn last_round(&self, room: RoomCode) -> Result<Option<RoundSummary>, StoreError>;

    /// `None` also where the round is known and its replay has been deleted.
    async fn replay(&self, name: ReplayId) -> Result<Option<StoredReplay>, StoreError>;

    /// Deletes some or all of the oldest replays past `bytes` in all, and says how many.
    async fn trim_replays(&self, bytes: u64) -> Result<usize, StoreError>;

    /// The board of `day`, once it has been entered for.
    async fn daily_board(&self, day: String) -> Result<Option<String>, StoreError>;

    /// Makes `board` that of the day, unless there is one. Returns the day's board, and whether
    /// `entry` is its player's first. Making that same entry again gives the same answer.
    async fn enter_daily(&self, entry: DailyEntry, board: String) -> Result<(String, bool), StoreError>;

    /// How `day` stands, and `player` in it.
    async fn daily_standing(&self, day: String, player: PlayerId) -> Result<DailyStanding, StoreError>;
}
