//! Reading puzzles: their lists, and the parts of one puzzle's page.

use std::ops::Range;

use sapper_protocol::{
    Millis, Place, PlayerId, Pos, PuzzleList, PuzzleListing, PuzzlePlayer, RoomCode, RoundSummary, Size,
};

use super::Archive;
use crate::store::StoreError;
use crate::store::sql::{Json, Statement, statement};

/// `$1` is the player who asks.
const LISTINGS: &str = "
    SELECT code, title, coalesce((SELECT name FROM players WHERE player = author), author_name),
        width, height, mines, difficulty, entrants, clears, public, closed,
        CASE WHEN author = $1 THEN (SELECT count(*) FROM rounds WHERE puzzle = code AND id > seen_round) END AS news
    FROM puzzles JOIN days ON day = code";

/// What a puzzle's page needs besides its listing. Some of it is secret.
pub(crate) struct PuzzleDetails {
    pub(crate) message: String,
    pub(crate) filler: Vec<Pos>,
    pub(crate) played_ms: Millis,
    /// The rest is about the player who asks.
    pub(crate) tries: u32,
    pub(crate) has_cleared: bool,
    pub(crate) running_in: Option<RoomCode>,
}

impl Archive<'_> {
    /// The listing has `news` only if `asker` is the author.
    pub(crate) async fn puzzle_listing(
        self,
        code: RoomCode,
        asker: Option<PlayerId>,
    ) -> Result<Option<PuzzleListing>, StoreError> {
        Ok(self.listings(statement!(format!("{LISTINGS} WHERE code = $2"), asker, code)).await?.pop())
    }

    pub(crate) async fn puzzle_list(
        self,
        list: PuzzleList,
        asker: PlayerId,
        rows: Range<u32>,
    ) -> Result<Vec<PuzzleListing>, StoreError> {
        let sql = match list {
            PuzzleList::Mine => format!(
                "SELECT * FROM ({LISTINGS} WHERE author = $1) AS own ORDER BY news > 0 DESC, (SELECT made_ms FROM puzzles WHERE code = own.code) DESC"
            ),
            PuzzleList::Newest => format!("{LISTINGS} WHERE public = 1 ORDER BY made_ms DESC"),
            PuzzleList::Popular => format!("{LISTINGS} WHERE public = 1 ORDER BY players DESC, made_ms DESC"),
        };
        self.listings(statement!(format!("{sql} LIMIT $2 OFFSET $3"), asker, rows.len(), rows.start)).await
    }

    pub(crate) async fn puzzle_details(
        self,
        code: RoomCode,
        asker: PlayerId,
    ) -> Result<Option<PuzzleDetails>, StoreError> {
        let sql = "
            SELECT message, filler, played_ms, coalesce(tries, 0), coalesce(cleared, 0), room
            FROM puzzles LEFT JOIN puzzle_players ON puzzle = code AND player = $2 WHERE code = $1";
        let row = self.0.query(statement!(sql, code, asker)).await?.first::<(_, _, _, _, u8, _)>()?;
        Ok(row.map(|(message, Json(filler), played_ms, tries, cleared, running_in)| PuzzleDetails {
            message,
            filler,
            played_ms,
            tries,
            has_cleared: cleared == 1,
            running_in,
        }))
    }

    /// Those who have cleared the puzzle or those who have not, the latest first.
    pub(crate) async fn puzzle_players(
        self,
        code: RoomCode,
        have_cleared: bool,
        rows: Range<u32>,
    ) -> Result<Vec<PuzzlePlayer>, StoreError> {
        let sql = "
            SELECT player, name, tries FROM puzzle_players WHERE puzzle = $1 AND cleared = $2
            ORDER BY tried_ms DESC LIMIT $3 OFFSET $4";
        let found = self
            .0
            .query(statement!(sql, code, u8::from(have_cleared), rows.len(), rows.start))
            .await?
            .all()?;
        Ok(found.into_iter().map(|(player, name, tries)| PuzzlePlayer { player, name, tries }).collect())
    }

    /// The finished attempts, the latest first.
    pub(crate) async fn puzzle_attempts(
        self,
        code: RoomCode,
        rows: Range<u32>,
    ) -> Result<Vec<Place>, StoreError> {
        let sql = "SELECT summary FROM rounds WHERE puzzle = $1 ORDER BY id DESC LIMIT $2 OFFSET $3";
        let found = self.0.query(statement!(sql, code, rows.len(), rows.start)).await?.all()?;
        let place = |(Json(RoundSummary { key, outcome, players, .. }),)| {
            let entrant = players.into_iter().next()?;
            Some(Place {
                player: entrant.player,
                name: entrant.name,
                feat: entrant.feat,
                time_ms: None,
                key,
                outcome: Some(outcome),
            })
        };
        Ok(found.into_iter().filter_map(place).collect())
    }

    /// The number of each cell whose mine has been hit, and how often.
    pub(crate) async fn puzzle_deaths(self, code: RoomCode) -> Result<Vec<(usize, u32)>, StoreError> {
        let sql = "SELECT mine_hit, count(*) FROM rounds WHERE puzzle = $1 AND mine_hit IS NOT NULL GROUP BY mine_hit ORDER BY mine_hit";
        self.0.query(statement!(sql, code)).await?.all()
    }

    /// Whether the replay with this `key` would show `asker` the mines of a puzzle that they have yet to clear,
    /// or that was deleted while it was being played.
    pub(crate) async fn spoils_puzzle(self, key: &str, asker: PlayerId) -> Result<bool, StoreError> {
        let sql = "
            SELECT 1 FROM rounds WHERE key = $1 AND puzzle IS NOT NULL AND NOT EXISTS (SELECT 1 FROM puzzles WHERE code = puzzle)
            UNION ALL SELECT 1 FROM rounds JOIN puzzles ON code = rounds.puzzle OR (rounds.puzzle IS NULL AND source_room = room AND source_round = number)
            WHERE key = $1 AND closed = 0 AND author <> $2
                AND NOT EXISTS (SELECT 1 FROM puzzle_players AS p WHERE p.puzzle = code AND player = $2 AND cleared = 1)
                AND (rounds.puzzle = code OR NOT EXISTS (SELECT 1 FROM first_tries AS f WHERE day = code AND player = $2 AND f.room = ''))";
        Ok(!self.0.query(statement!(sql, key, asker)).await?.0.is_empty())
    }

    async fn listings(self, query: Statement) -> Result<Vec<PuzzleListing>, StoreError> {
        let rows = self.0.query(query).await?.all::<(_, _, _, _, _, _, Option<u32>, _, _, u8, u8, _)>()?;
        let listings = rows.into_iter().map(
            |(
                puzzle,
                title,
                author,
                width,
                height,
                mines,
                difficulty,
                entrants,
                clears,
                public,
                closed,
                news,
            )| PuzzleListing {
                puzzle,
                title,
                author,
                size: Size::new(width, height),
                mines,
                fair: difficulty.is_some(),
                difficulty,
                entrants,
                clears,
                public: public == 1,
                closed: closed == 1,
                news,
            },
        );
        Ok(listings.collect())
    }
}
