//! The SQL behind each question to the archive.

use async_trait::async_trait;
use sapper_protocol::{Place, PlayerId, Records, Rivalry, RoomCode, RoundSummary, Tally, duration};
use tokio_postgres::Row;

use super::reader::{Reader, counted, decoded, parsed};
use crate::store::archive::{LOWEST_RANK, PLACES_LISTED, ROUNDS_LISTED, TRIMMED_AT_ONCE};
use crate::store::{Archive, DailyEntry, DailyStanding, ReplayId, StoreError, StoredReplay};

#[async_trait]
impl Archive for Reader {
    async fn records(&self, player: PlayerId) -> Result<Records, StoreError> {
        let player = player.to_string();
        let sql = "
            SELECT category, played, won, streak, best_streak, best_ms, key
            FROM tallies LEFT JOIN rounds ON rounds.id = best_round WHERE player = $1 ORDER BY played DESC, category";
        let tallies = self.all(sql, &[&player], tally).await?;
        let sql = "SELECT rival, name, won, lost, drawn FROM rivalries WHERE player = $1 ORDER BY last_round DESC LIMIT $2";
        let rivals = self.all(sql, &[&player, &ROUNDS_LISTED], rivalry).await?;
        let sql = "SELECT summary FROM plays JOIN rounds ON rounds.id = round WHERE player = $1 ORDER BY round DESC LIMIT $2";
        let recent = self.all(sql, &[&player, &ROUNDS_LISTED], |row| decoded(row, 0)).await?;
        Ok(Records { tallies, rivals, recent })
    }

    async fn leaders(&self, category: String) -> Result<Vec<Place>, StoreError> {
        let sql = "
            SELECT player, best_name, best_ms, key FROM tallies JOIN rounds ON rounds.id = best_round
            WHERE category = $1 AND best_ms IS NOT NULL ORDER BY best_ms, best_round LIMIT $2";
        let place = |row: &Row| {
            let time_ms = row.try_get::<_, i64>(2)?.cast_unsigned();
            let player = parsed(row, 0)?;
            let name = row.try_get(1)?;
            let feat = duration(time_ms);
            Ok(Place { player, name, feat, time_ms: Some(time_ms), key: row.try_get(3)? })
        };
        self.all(sql, &[&category, &PLACES_LISTED], place).await
    }

    async fn last_round(&self, room: RoomCode) -> Result<Option<RoundSummary>, StoreError> {
        let sql = "SELECT summary FROM rounds WHERE room = $1 ORDER BY number DESC LIMIT 1";
        self.first(sql, &[&room.to_string()], |row| decoded(row, 0)).await
    }

    async fn replay(&self, name: ReplayId) -> Result<Option<StoredReplay>, StoreError> {
        const SELECT: &str =
            "SELECT room, opens_ms, body FROM rounds JOIN replays ON replays.id = replay WHERE";
        let kept = |row: &Row| {
            Ok(StoredReplay {
                room: parsed(row, 0)?,
                opens_ms: row.try_get::<_, i64>(1)?.cast_unsigned(),
                body: row.try_get(2)?,
            })
        };
        match name {
            // PostgreSQL refuses text that holds this character.
            ReplayId::Key(key) if key.contains('\0') => Ok(None),
            ReplayId::Key(key) => self.first(&format!("{SELECT} key = $1"), &[&key], kept).await,
            ReplayId::Round(room, number) => {
                let sql = format!(
                    "{SELECT} room = $1 AND number = coalesce($2, (SELECT max(number) FROM rounds WHERE room = $1))"
                );
                self.first(&sql, &[&room.to_string(), &number.map(i64::from)], kept).await
            }
        }
    }

    async fn trim_replays(&self, bytes: u64) -> Result<usize, StoreError> {
        let sql = "
            DELETE FROM replays WHERE id IN (
                SELECT id FROM replays WHERE id <= (SELECT max(id) FROM replays) - greatest($1::bigint, 1)
                ORDER BY id LIMIT $2 FOR UPDATE SKIP LOCKED)
            RETURNING id";
        self.count(sql, &[&bytes.cast_signed(), &TRIMMED_AT_ONCE]).await
    }

    async fn daily_board(&self, day: String) -> Result<Option<String>, StoreError> {
        self.first("SELECT board FROM days WHERE day = $1", &[&day], |row| Ok(row.try_get(0)?)).await
    }

    async fn enter_daily(&self, entry: DailyEntry, board: String) -> Result<(String, bool), StoreError> {
        let DailyEntry { day, player, room, round } = entry;
        let player = player.to_string();
        let room = room.to_string();
        let round = i64::from(round);
        self.count("INSERT INTO days VALUES ($1, $2) ON CONFLICT DO NOTHING", &[&day, &board]).await?;
        let sql = "INSERT INTO first_tries VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        self.count(sql, &[&day, &player, &room, &round]).await?;
        let sql = "SELECT board, (room, number) = ($3, $4) FROM days JOIN first_tries USING (day) WHERE day = $1 AND player = $2";
        let read = |row: &Row| Ok((row.try_get(0)?, row.try_get(1)?));
        self.first(sql, &[&day, &player, &room, &round], read).await?.ok_or(StoreError::Damaged)
    }

    async fn daily_standing(&self, day: String, player: PlayerId) -> Result<DailyStanding, StoreError> {
        let sql = "SELECT place FROM first_tries WHERE day = $1 AND demerit IS NOT NULL ORDER BY demerit, round LIMIT $2";
        let best = self.all(sql, &[&day, &PLACES_LISTED], |row| decoded(row, 0)).await?;
        let entrants =
            self.first("SELECT entrants FROM days WHERE day = $1", &[&day], |row| counted(row, 0)).await?;
        let sql = "
            SELECT place, 1 + (SELECT count(*) FROM (
                SELECT FROM first_tries AS other WHERE other.day = own.day AND other.demerit IS NOT NULL
                    AND (other.demerit, other.round) < (own.demerit, own.round) LIMIT $3) AS above)::integer
            FROM first_tries AS own WHERE day = $1 AND player = $2 AND place IS NOT NULL";
        let place = |row: &Row| Ok((decoded(row, 0)?, counted(row, 1)?));
        let (own, rank) =
            self.first(sql, &[&day, &player.to_string(), &i64::from(LOWEST_RANK)], place).await?.unzip();
        Ok(DailyStanding {
            best,
            entrants: entrants.unwrap_or(0),
            own,
            rank: rank.filter(|&rank| rank <= LOWEST_RANK),
        })
    }
}

fn tally(row: &Row) -> Result<Tally, StoreError> {
    Ok(Tally {
        category: row.try_get(0)?,
        played: counted(row, 1)?,
        won: counted(row, 2)?,
        streak: counted(row, 3)?,
        best_streak: counted(row, 4)?,
        best_ms: row.try_get::<_, Option<i64>>(5)?.map(i64::cast_unsigned),
        best_key: row.try_get(6)?,
    })
}

fn rivalry(row: &Row) -> Result<Rivalry, StoreError> {
    let player = parsed(row, 0)?;
    let name = row.try_get(1)?;
    Ok(Rivalry { player, name, won: counted(row, 2)?, lost: counted(row, 3)?, drawn: counted(row, 4)? })
}
