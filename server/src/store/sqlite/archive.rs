//! The SQL behind each question to the archive.

use async_trait::async_trait;
use rusqlite::{Connection, OptionalExtension, Result, Row};
use sapper_protocol::{Place, PlayerId, Records, Rivalry, RoomCode, RoundSummary, Tally, duration};

use super::columns::{decoded, parsed};
use super::writer::Writer;
use crate::store::archive::{LOWEST_RANK, PLACES_LISTED, ROUNDS_LISTED, TRIMMED_AT_ONCE};
use crate::store::{Archive, DailyEntry, DailyStanding, ReplayId, StoreError, StoredReplay};

#[async_trait]
impl Archive for Writer {
    async fn records(&self, player: PlayerId) -> Result<Records, StoreError> {
        self.read(move |db| records(db, &player.to_string())).await
    }

    async fn leaders(&self, category: String) -> Result<Vec<Place>, StoreError> {
        let sql = "
            SELECT player, best_name, best_ms, key FROM tallies JOIN rounds ON rounds.id = best_round
            WHERE category = ? AND best_ms IS NOT NULL ORDER BY best_ms, best_round LIMIT ?";
        let place = |row: &Row| {
            let time_ms = row.get::<_, i64>(2)?.cast_unsigned();
            let player = parsed(row, 0)?;
            let name = row.get(1)?;
            let feat = duration(time_ms);
            Ok(Place { player, name, feat, time_ms: Some(time_ms), key: row.get(3)? })
        };
        self.read(move |db| db.prepare_cached(sql)?.query_map((&category, PLACES_LISTED), place)?.collect())
            .await
    }

    async fn last_round(&self, room: RoomCode) -> Result<Option<RoundSummary>, StoreError> {
        let sql = "SELECT summary FROM rounds WHERE room = ? ORDER BY number DESC LIMIT 1";
        self.read(move |db| {
            db.prepare_cached(sql)?.query_row([room.to_string()], |row| decoded(row, 0)).optional()
        })
        .await
    }

    async fn replay(&self, name: ReplayId) -> Result<Option<StoredReplay>, StoreError> {
        self.read(move |db| replay(db, &name).optional()).await
    }

    async fn trim_replays(&self, bytes: u64) -> Result<usize, StoreError> {
        // The newest always stays, since the next id is counted on from it.
        let sql = "
            DELETE FROM replays WHERE id IN
                (SELECT id FROM replays WHERE id <= (SELECT max(id) FROM replays) - max(?, 1) LIMIT ?)";
        self.write(0, move |db| db.prepare_cached(sql)?.execute([bytes.cast_signed(), TRIMMED_AT_ONCE])).await
    }

    async fn daily_board(&self, day: String) -> Result<Option<String>, StoreError> {
        self.read(move |db| daily_board(db, &day).optional()).await
    }

    async fn enter_daily(&self, entry: DailyEntry, board: String) -> Result<(String, bool), StoreError> {
        self.write(0, move |db| {
            let DailyEntry { day, player, room, round } = &entry;
            db.prepare_cached("INSERT OR IGNORE INTO days (day, board) VALUES (?, ?)")?
                .execute((day, &board))?;
            let row = (day, player.to_string(), room.to_string(), round);
            let sql = "INSERT OR IGNORE INTO first_tries (day, player, room, number) VALUES (?, ?, ?, ?)";
            db.prepare_cached(sql)?.execute(row.clone())?;
            let sql = "SELECT 1 FROM first_tries WHERE (day, player, room, number) = (?, ?, ?, ?)";
            Ok((daily_board(db, day)?, db.prepare_cached(sql)?.exists(row)?))
        })
        .await
    }

    async fn daily_standing(&self, day: String, player: PlayerId) -> Result<DailyStanding, StoreError> {
        self.read(move |db| daily_standing(db, &day, &player.to_string())).await
    }
}

fn records(db: &Connection, player: &str) -> Result<Records> {
    let sql = "
        SELECT category, played, won, streak, best_streak, best_ms, key
        FROM tallies LEFT JOIN rounds ON rounds.id = best_round WHERE player = ? ORDER BY played DESC, category";
    let tally = |row: &Row| {
        let (category, played, won, streak, best_streak, best_ms, best_key) = row.try_into()?;
        let best_ms = Option::map(best_ms, i64::cast_unsigned);
        Ok(Tally { category, played, won, streak, best_streak, best_ms, best_key })
    };
    let tallies = db.prepare_cached(sql)?.query_map([player], tally)?.collect::<Result<_>>()?;

    let sql = "SELECT rival, name, won, lost, drawn FROM rivalries WHERE player = ? ORDER BY last_round DESC LIMIT ?";
    let rivalry = |row: &Row| {
        let player = parsed(row, 0)?;
        let name = row.get(1)?;
        Ok(Rivalry { player, name, won: row.get(2)?, lost: row.get(3)?, drawn: row.get(4)? })
    };
    let rivals =
        db.prepare_cached(sql)?.query_map((player, ROUNDS_LISTED), rivalry)?.collect::<Result<_>>()?;

    let sql = "SELECT summary FROM plays JOIN rounds ON rounds.id = round WHERE player = ? ORDER BY round DESC LIMIT ?";
    let recent = db
        .prepare_cached(sql)?
        .query_map((player, ROUNDS_LISTED), |row| decoded(row, 0))?
        .collect::<Result<_>>()?;
    Ok(Records { tallies, rivals, recent })
}

fn replay(db: &Connection, name: &ReplayId) -> Result<StoredReplay> {
    const SELECT: &str = "SELECT room, opens_ms, body FROM rounds JOIN replays ON replays.id = replay WHERE";
    let kept = |row: &Row| {
        Ok(StoredReplay {
            room: parsed(row, 0)?,
            opens_ms: row.get::<_, i64>(1)?.cast_unsigned(),
            body: row.get(2)?,
        })
    };
    match name {
        ReplayId::Key(key) => db.prepare_cached(&format!("{SELECT} key = ?"))?.query_row([key], kept),
        ReplayId::Round(room, number) => {
            let last = "SELECT max(number) FROM rounds WHERE room = ?1";
            let sql = format!("{SELECT} room = ?1 AND number = coalesce(?2, ({last}))");
            db.prepare_cached(&sql)?.query_row((room.to_string(), number), kept)
        }
    }
}

fn daily_board(db: &Connection, day: &str) -> Result<String> {
    db.prepare_cached("SELECT board FROM days WHERE day = ?")?.query_row([day], |row| row.get(0))
}

fn daily_standing(db: &Connection, day: &str, player: &str) -> Result<DailyStanding> {
    let sql =
        "SELECT place FROM first_tries WHERE day = ? AND demerit IS NOT NULL ORDER BY demerit, round LIMIT ?";
    let best = db
        .prepare_cached(sql)?
        .query_map((day, PLACES_LISTED), |row| decoded(row, 0))?
        .collect::<Result<_>>()?;
    let sql = "SELECT coalesce((SELECT entrants FROM days WHERE day = ?), 0)";
    let entrants = db.prepare_cached(sql)?.query_row([day], |row| row.get(0))?;
    let sql = "
        SELECT place, 1 + (SELECT count(*) FROM (
            SELECT 1 FROM first_tries AS other WHERE other.day = own.day AND other.demerit IS NOT NULL
                AND (other.demerit, other.round) < (own.demerit, own.round) LIMIT ?3))
        FROM first_tries AS own WHERE day = ?1 AND player = ?2 AND place IS NOT NULL";
    let own = db
        .prepare_cached(sql)?
        .query_row((day, player, LOWEST_RANK), |row| Ok((decoded(row, 0)?, row.get(1)?)));
    let (own, rank) = own.optional()?.unzip();
    Ok(DailyStanding { best, entrants, own, rank: rank.filter(|&rank| rank <= LOWEST_RANK) })
}
