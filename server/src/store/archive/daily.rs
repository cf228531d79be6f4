//! Each day's board, and the ranking of the first attempts at it.

use sapper_protocol::{Place, PlayerId, RoomCode};

use super::{Archive, PLACES_LISTED};
use crate::store::StoreError;
use crate::store::sql::{Json, statement};

/// A rank is computed by counting the better entries. This cap bounds the cost of that query.
const LOWEST_RANK: u32 = 50_000;

/// An attempt at a day's board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DailyEntry {
    /// The date.
    pub day: String,
    /// The player who makes the attempt.
    pub player: PlayerId,
    /// The room that it is played in.
    pub room: RoomCode,
    /// The round's number in that room.
    pub round: u32,
}

/// The finished first attempts of one day, as one player sees them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DailyStanding {
    /// The top of the ranking.
    pub best: Vec<Place>,
    /// How many first attempts have been finished.
    pub entrants: u32,
    /// The player's own attempt.
    pub own: Option<Place>,
    /// The player's 1-based rank, or `None` if it is too low to be counted.
    pub rank: Option<u32>,
}

impl Archive<'_> {
    /// The board of `day`, once someone has asked to play it.
    pub async fn daily_board(self, day: String) -> Result<Option<String>, StoreError> {
        let row = self.0.query(statement!("SELECT board FROM days WHERE day = $1", day)).await?.first()?;
        Ok(row.map(|(board,)| board))
    }

    /// Registers an attempt, and stores `board` if the day has none yet. Returns the day's board,
    /// and whether `entry` is its player's first attempt. Idempotent.
    pub async fn enter_daily(self, entry: DailyEntry, board: String) -> Result<(String, bool), StoreError> {
        let DailyEntry { day, player, room, round } = entry;
        let add_day = "INSERT INTO days (day, board) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        let add_try = "INSERT INTO first_tries (day, player, room, number) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        let read = "
            SELECT board, (room, number) = ($3, $4) FROM days JOIN first_tries USING (day)
            WHERE day = $1 AND player = $2";
        let statements = vec![
            statement!(add_day, day, board),
            statement!(add_try, day, player, room, round),
            statement!(read, day, player, room, round),
        ];
        let (board, is_first): (_, u8) =
            self.0.transact(statements).await?.first()?.ok_or(StoreError::Damaged)?;
        Ok((board, is_first == 1))
    }

    /// The ranking of `day`, and `player`'s place in it.
    pub async fn daily_standing(self, day: String, player: PlayerId) -> Result<DailyStanding, StoreError> {
        let sql = "SELECT place FROM first_tries WHERE day = $1 AND demerit IS NOT NULL ORDER BY demerit, round LIMIT $2";
        let best = self.0.query(statement!(sql, day, PLACES_LISTED)).await?.all()?;
        let entrants =
            self.0.query(statement!("SELECT entrants FROM days WHERE day = $1", day)).await?.first()?;
        let sql = "
            SELECT place, 1 + (SELECT count(*) FROM (
                SELECT 1 FROM first_tries AS other WHERE other.day = own.day AND other.demerit IS NOT NULL
                AND (other.demerit, other.round) < (own.demerit, own.round) LIMIT $3) AS above)
            FROM first_tries AS own WHERE day = $1 AND player = $2 AND place IS NOT NULL";
        let own = self.0.query(statement!(sql, day, player, LOWEST_RANK)).await?.first()?;
        let (own, rank) = own.map(|(Json(place), rank)| (place, rank)).unzip();
        Ok(DailyStanding {
            best: best.into_iter().map(|(Json(place),)| place).collect(),
            entrants: entrants.map_or(0, |(entrants,)| entrants),
            own,
            rank: rank.filter(|&rank| rank <= LOWEST_RANK),
        })
    }
}
