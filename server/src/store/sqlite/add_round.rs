//! The SQL that adds a finished round to the archive and updates the totals.

use rusqlite::{Connection, Result};
use sapper_protocol::{Place, RoomCode};

use crate::json;
use crate::store::archive::Lead;
use crate::store::{ArchivedRound, PlayerResult};

pub(super) fn insert(db: &Connection, room: RoomCode, round: &ArchivedRound) -> Result<()> {
    let room = room.to_string();
    if db
        .prepare_cached("SELECT 1 FROM rounds WHERE room = ? AND number = ?")?
        .exists((&room, round.number))?
    {
        return Ok(());
    }
    let sql = "INSERT INTO replays VALUES ((SELECT coalesce(max(id), 0) FROM replays) + ?, ?)";
    let bytes = round.replay.len() as i64;
    let replay = db.prepare_cached(sql)?.insert((bytes, &round.replay))?;
    db.prepare_cached("INSERT INTO replay_sizes VALUES (?, ?, ?)")?.execute([round.origin, replay, bytes])?;
    db.prepare_cached(
        "INSERT INTO replay_usage VALUES (?1, ?2) ON CONFLICT DO UPDATE SET bytes = bytes + ?2",
    )?
    .execute([round.origin, bytes])?;
    let sql = "INSERT INTO rounds (key, room, number, opens_ms, replay, summary, puzzle, mine_hit) VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    let puzzle = round.puzzle.map(|code| code.to_string());
    let row = (
        &round.summary.key,
        &room,
        round.number,
        round.opens_ms.cast_signed(),
        replay,
        json(&round.summary),
        &puzzle,
        round.mine_hit,
    );
    let id = db.prepare_cached(sql)?.insert(row)?;

    for result in round.people() {
        let player = result.entrant.player.to_string();
        db.prepare_cached("INSERT INTO plays VALUES (?, ?)")?.execute((&player, id))?;
        if let Some(category) = &round.category {
            tally(db, &player, category, result, id)?;
        }
        for (rival, lead) in round.rivals(result) {
            count_against(db, &player, rival, lead, id)?;
        }
        if let Some(puzzle) = &puzzle {
            end_attempt(db, puzzle, &player, &room, result.entrant.won)?;
        }
        if let Some(day) = &round.ranked_on {
            rank(db, day, &round.place(result), result.rank_key, id)?;
        }
    }
    Ok(())
}

fn tally(db: &Connection, player: &str, category: &str, result: &PlayerResult, round: i64) -> Result<()> {
    let sql = "
        INSERT INTO tallies (player, category, played, won, streak, best_streak) VALUES (?1, ?2, 1, ?3, ?3, ?3)
        ON CONFLICT DO UPDATE SET played = played + 1, won = won + ?3, streak = (streak + 1) * ?3,
                                  best_streak = max(best_streak, (streak + 1) * ?3)";
    db.prepare_cached(sql)?.execute((player, category, result.entrant.won))?;
    let row = (player, category, round, result.time_ms.map(u64::cast_signed), result.bv3);
    db.prepare_cached("INSERT INTO results VALUES (?, ?, ?, ?, ?)")?.execute(row)?;
    if let Some(time_ms) = result.time_ms {
        let sql = "
            UPDATE tallies SET best_ms = ?3, best_round = ?4, best_name = ?5
            WHERE player = ?1 AND category = ?2 AND (best_ms IS NULL OR ?3 < best_ms)";
        db.prepare_cached(sql)?.execute((
            player,
            category,
            time_ms.cast_signed(),
            round,
            &result.entrant.name,
        ))?;
    }
    Ok(())
}

fn count_against(db: &Connection, player: &str, rival: &PlayerResult, lead: Lead, round: i64) -> Result<()> {
    let sql = "
        INSERT INTO rivalries VALUES (?1, ?2, ?3, ?4 > 0, ?4 < 0, ?4 = 0, ?5, ?6 > 0, ?6 < 0)
        ON CONFLICT DO UPDATE SET name = ?3, won = won + (?4 > 0), lost = lost + (?4 < 0),
                                  drawn = drawn + (?4 = 0), last_round = ?5,
                                  points_won = points_won + (?6 > 0), points_lost = points_lost + (?6 < 0)";
    db.prepare_cached(sql)?
        .execute((
            player,
            rival.entrant.player.to_string(),
            &rival.entrant.name,
            lead.round,
            round,
            lead.point,
        ))
        .map(drop)
}

fn rank(db: &Connection, day: &str, place: &Place, rank_key: u64, round: i64) -> Result<()> {
    let sql = "UPDATE first_tries SET demerit = ?, round = ?, place = ? WHERE day = ? AND player = ? AND round IS NULL";
    let row = (rank_key.cast_signed(), round, json(&place), day, place.player.to_string());
    let ranked = db.prepare_cached(sql)?.execute(row)? as i64;
    db.prepare_cached("UPDATE days SET entrants = entrants + ? WHERE day = ?")?
        .execute((ranked, day))
        .map(drop)
}

fn end_attempt(db: &Connection, puzzle: &str, player: &str, room: &str, is_cleared: bool) -> Result<()> {
    let sql = "
        UPDATE puzzles SET clears = clears + 1 WHERE code = ?1 AND ?3
            AND EXISTS (SELECT 1 FROM puzzle_players WHERE puzzle = ?1 AND player = ?2 AND cleared = 0)";
    db.prepare_cached(sql)?.execute((puzzle, player, is_cleared))?;
    let sql = "UPDATE puzzle_players SET cleared = max(cleared, ?), room = nullif(room, ?) WHERE puzzle = ? AND player = ?";
    db.prepare_cached(sql)?.execute((is_cleared, room, puzzle, player)).map(drop)
}
