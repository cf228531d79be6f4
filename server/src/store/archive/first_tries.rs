//! Boards that everyone sweeps a copy of, and the ranking of the first attempts at them. A daily board
//! is stored under its date, and a puzzle under its code.

use std::ops::Range;

use sapper_protocol::{Place, PlayerId, RoomCode};

use super::Archive;
use crate::store::StoreError;
use crate::store::sql::{Json, Statement, statement};

/// A rank is computed by counting the better entries. This cap bounds the cost of that query.
const LOWEST_RANK: u32 = 50_000;

/// An attempt at a shared board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardAttempt {
    /// The date, or the puzzle's code.
    pub day: String,
    /// The player who makes the attempt.
    pub player: PlayerId,
    /// The room that it is played in.
    pub room: RoomCode,
    /// The round's number in that room.
    pub round: u32,
}

/// The finished first attempts at one board, as one player sees them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FirstTries {
    /// A part of the ranking.
    pub places: Vec<Place>,
    /// How many first attempts have been finished.
    pub entrants: u32,
    /// The player's own attempt.
    pub own: Option<Place>,
    /// The player's 1-based rank, or `None` if it is too low to be counted.
    pub rank: Option<u32>,
    /// The player has begun an attempt or seen the board, so no later attempt is ranked.
    pub is_used_up: bool,
}

impl Archive<'_> {
    /// The board that is stored under `day`.
    pub async fn shared_board(self, day: String) -> Result<Option<String>, StoreError> {
        let row = self.0.query(statement!("SELECT board FROM days WHERE day = $1", day)).await?.first()?;
        Ok(row.map(|(board,)| board))
    }

    /// Registers an attempt, and stores `board` if the day has none yet. Returns the day's board,
    /// and whether `attempt` is its player's first. Idempotent.
    pub async fn enter_daily(
        self,
        attempt: BoardAttempt,
        board: String,
    ) -> Result<(String, bool), StoreError> {
        let add_day = "INSERT INTO days (day, board) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        self.enter(vec![statement!(add_day, attempt.day, board)], attempt).await?.ok_or(StoreError::Damaged)
    }

    /// Runs `statements`, and uses up the player's first attempt. `None` if there is no such board.
    pub(super) async fn enter(
        self,
        mut statements: Vec<Statement>,
        attempt: BoardAttempt,
    ) -> Result<Option<(String, bool)>, StoreError> {
        let BoardAttempt { day, player, room, round } = attempt;
        let add_try = "
            INSERT INTO first_tries (day, player, room, number) SELECT day, $2, $3, CAST($4 AS bigint) FROM days
            WHERE day = $1 AND NOT EXISTS (SELECT 1 FROM puzzles WHERE code = $1 AND closed = 1) ON CONFLICT DO NOTHING";
        let read = "
            SELECT board, EXISTS (SELECT 1 FROM first_tries WHERE day = $1 AND (player, room, number) = ($2, $3, $4))
            FROM days WHERE day = $1";
        statements.extend([add_try, read].map(|sql| statement!(sql, day, player, room, round)));
        let row = self.0.transact(statements).await?.first::<(_, u8)>()?;
        Ok(row.map(|(board, is_first)| (board, is_first == 1)))
    }

    /// The `rows` of the ranking under `day`, and `player`'s place in it.
    pub async fn first_tries(
        self,
        day: String,
        player: PlayerId,
        rows: Range<u32>,
    ) -> Result<FirstTries, StoreError> {
        let sql = "
            SELECT place FROM first_tries WHERE day = $1 AND demerit IS NOT NULL
                AND NOT EXISTS (SELECT 1 FROM unranked WHERE target = player)
            ORDER BY demerit, round LIMIT $2 OFFSET $3";
        let places = self.0.query(statement!(sql, day, rows.len(), rows.start)).await?.all()?;
        let entrants =
            self.0.query(statement!("SELECT entrants FROM days WHERE day = $1", day)).await?.first()?;
        let sql = "
            SELECT place, 1 + (SELECT count(*) FROM (
                SELECT 1 FROM first_tries AS other WHERE other.day = own.day AND other.demerit IS NOT NULL
                    AND (other.demerit, other.round) < (own.demerit, own.round)
                    AND NOT EXISTS (SELECT 1 FROM unranked WHERE target = other.player) LIMIT $3) AS above
            ) + CASE WHEN EXISTS (SELECT 1 FROM unranked WHERE target = $2) THEN $3 ELSE 0 END
            FROM first_tries AS own WHERE day = $1 AND player = $2";
        let row =
            self.0.query(statement!(sql, day, player, LOWEST_RANK)).await?.first::<(Option<_>, u32)>()?;
        let is_used_up = row.is_some();
        let (own, rank) = row.and_then(|(place, rank)| place.map(|Json(place)| (place, rank))).unzip();
        Ok(FirstTries {
            places: places.into_iter().map(|(Json(place),)| place).collect(),
            entrants: entrants.map_or(0, |(entrants,)| entrants),
            own,
            rank: rank.filter(|&rank| rank <= LOWEST_RANK),
            is_used_up,
        })
    }
}
