//! Adding, entering, changing and deleting puzzles.

use sapper_protocol::{Millis, PlayerId, Pos, PuzzleChange, PuzzleListing, RoomCode};

use super::{Archive, BoardAttempt};
use crate::json;
use crate::store::StoreError;
use crate::store::sql::{Statement, statement};

/// The author of the puzzles that come with the server. No token proves this player.
pub(crate) const STARTER_AUTHOR: PlayerId = PlayerId::from_number(0);
/// A row of `days` under this name says that they have been added, so that a removed one stays away.
pub(in crate::store) const STARTERS_ADDED: &str = "starters";

/// Bounds how long one expiry blocks the writes of moves.
const EXPIRED_AT_ONCE: u32 = 5;

/// A puzzle that is being published.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewPuzzle {
    /// What lists will show. Its counts are passed over.
    pub listing: PuzzleListing,
    /// Who publishes it.
    pub author: PlayerId,
    /// What clearing it reveals.
    pub message: String,
    /// The board, as [`Archive::shared_board`] returns it.
    pub board: String,
    /// The mines that are no part of the picture.
    pub filler: Vec<Pos>,
    /// The room and the finished round that it is the board of.
    pub source: Option<(RoomCode, u32)>,
    /// Those who have seen the board, besides the author. They are never ranked.
    pub witnesses: Vec<PlayerId>,
    /// The Unix time.
    pub made_ms: Millis,
}

impl NewPuzzle {
    fn statements(&self) -> Vec<Statement> {
        let Self { listing, author, message, board, filler, source, witnesses, made_ms } = self;
        let PuzzleListing { puzzle: code, title, author: name, size, mines, difficulty, public, .. } =
            listing;
        let (room, round) = source.unzip();
        let add = "
            INSERT INTO puzzles (code, author, author_name, title, message, width, height, mines, difficulty,
                filler, public, made_ms, played_ms, source_room, source_round)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $12, $13, $14) ON CONFLICT DO NOTHING";
        let mut statements = vec![
            statement!("INSERT INTO days (day, board) VALUES ($1, $2) ON CONFLICT DO NOTHING", code, board),
            statement!(
                add,
                code,
                author,
                name,
                title,
                message,
                size.width,
                size.height,
                mines,
                difficulty,
                json(filler),
                u8::from(*public),
                made_ms,
                room,
                round
            ),
        ];
        statements.extend(witnesses.iter().chain([author]).map(|&player| use_up_first_try(*code, player)));
        statements
    }
}

/// An attempt that has been begun in no room can never be finished.
fn use_up_first_try(code: RoomCode, player: PlayerId) -> Statement {
    statement!(
        "INSERT INTO first_tries (day, player, room, number) VALUES ($1, $2, '', 0) ON CONFLICT DO NOTHING",
        code,
        player
    )
}

impl Archive<'_> {
    /// Stores a puzzle, whose code must be free.
    pub async fn add_puzzle(self, puzzle: &NewPuzzle) -> Result<(), StoreError> {
        self.0.transact(puzzle.statements()).await.map(drop)
    }

    pub(crate) async fn has_starters(self) -> Result<bool, StoreError> {
        Ok(self.shared_board(STARTERS_ADDED.into()).await?.is_some())
    }

    pub(crate) async fn add_starters(self, puzzles: &[NewPuzzle]) -> Result<(), StoreError> {
        let mark = statement!(
            "INSERT INTO days (day, board) VALUES ($1, '') ON CONFLICT DO NOTHING",
            STARTERS_ADDED
        );
        self.0
            .transact([mark].into_iter().chain(puzzles.iter().flat_map(NewPuzzle::statements)).collect())
            .await
            .map(drop)
    }

    pub(crate) async fn count_puzzles_of(self, author: PlayerId) -> Result<u32, StoreError> {
        let row = self
            .0
            .query(statement!("SELECT count(*) FROM puzzles WHERE author = $1", author))
            .await?
            .first()?;
        Ok(row.map_or(0, |(count,)| count))
    }

    /// Like [`Archive::enter_daily`], for a puzzle. `None` if it has been deleted.
    pub async fn enter_puzzle(
        self,
        attempt: BoardAttempt,
        name: &str,
        wall_ms: Millis,
    ) -> Result<Option<(String, bool)>, StoreError> {
        let BoardAttempt { day: code, player, room, round } = &attempt;
        let count = "
            UPDATE puzzles SET played_ms = $3, players = players + CASE WHEN author = $2
                OR EXISTS (SELECT 1 FROM puzzle_players WHERE puzzle = $1 AND player = $2) THEN 0 ELSE 1 END
            WHERE code = $1";
        let add = "
            INSERT INTO puzzle_players AS p (puzzle, player, name, tries, cleared, tried_ms, room, number)
            SELECT code, $2, $3, 1, 0, CAST($4 AS bigint), $5, CAST($6 AS bigint) FROM puzzles WHERE code = $1 AND author <> $2
            ON CONFLICT (puzzle, player) DO UPDATE SET name = $3, room = $5, number = $6,
                tries = p.tries + CASE WHEN p.cleared = 1 OR (p.room = $5 AND p.number = $6) THEN 0 ELSE 1 END,
                tried_ms = CASE WHEN p.cleared = 1 THEN p.tried_ms ELSE $4 END";
        // What a second attempt shows could be used in the first, so beginning it forfeits a first that is running.
        let forfeit = "UPDATE first_tries SET round = 0 WHERE day = $1 AND player = $2 AND round IS NULL AND (room, number) <> ($3, $4)";
        let statements = vec![
            statement!(count, code, player, wall_ms),
            statement!(forfeit, code, player, room, round),
            statement!(add, code, player, name, wall_ms, room, round),
        ];
        self.enter(statements, attempt).await
    }

    pub(crate) async fn change_puzzle(self, code: RoomCode, change: PuzzleChange) -> Result<(), StoreError> {
        let statements: &[&str] = match change {
            PuzzleChange::List => &["UPDATE puzzles SET public = 1 WHERE code = $1"],
            PuzzleChange::Unlist => &["UPDATE puzzles SET public = 0 WHERE code = $1"],
            // An attempt that is running could now look at the mines, so it is no longer ranked.
            PuzzleChange::Close => &[
                "UPDATE puzzles SET closed = 1 WHERE code = $1",
                "DELETE FROM first_tries WHERE day = $1 AND round IS NULL",
            ],
            PuzzleChange::Delete => &[
                "DELETE FROM puzzles WHERE code = $1",
                "DELETE FROM first_tries WHERE day = $1",
                "DELETE FROM days WHERE day = $1",
                // The rows stay, since the next replay's id is computed from the newest.
                "UPDATE replays SET body = '' WHERE id IN (SELECT replay FROM rounds WHERE puzzle = $1)",
                "UPDATE rounds SET puzzle = NULL, mine_hit = NULL WHERE puzzle = $1",
            ],
        };
        self.0.transact(statements.iter().map(|&sql| statement!(sql, code)).collect()).await.map(drop)
    }

    /// Notes that `player` is being shown the mines of that round, and so cannot rank on a puzzle made of it.
    pub(crate) async fn add_witness(
        self,
        room: RoomCode,
        round: u32,
        player: PlayerId,
    ) -> Result<(), StoreError> {
        let sql = "SELECT code FROM puzzles WHERE source_room = $1 AND source_round = $2";
        for (code,) in self.0.query(statement!(sql, room, round)).await?.all()? {
            self.0.transact(vec![use_up_first_try(code, player)]).await?;
        }
        Ok(())
    }

    /// Notes that the author has looked at every attempt so far.
    pub(crate) async fn mark_puzzle_seen(self, code: RoomCode) -> Result<(), StoreError> {
        let sql = "UPDATE puzzles SET seen_round = (SELECT coalesce(max(id), 0) FROM rounds WHERE puzzle = $1) WHERE code = $1";
        self.0.transact(vec![statement!(sql, code)]).await.map(drop)
    }

    /// Deletes a few of the puzzles that were last played before that Unix time, and returns how many.
    pub async fn expire_puzzles(self, before_ms: Millis) -> Result<usize, StoreError> {
        let sql = "SELECT code FROM puzzles WHERE played_ms < $1 AND author <> $2 LIMIT $3";
        let expired =
            self.0.query(statement!(sql, before_ms, STARTER_AUTHOR, EXPIRED_AT_ONCE)).await?.all()?;
        for &(code,) in &expired {
            self.change_puzzle(code, PuzzleChange::Delete).await?;
        }
        Ok(expired.len())
    }
}
