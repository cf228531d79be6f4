//! The daily board. It is generated at random on the first request, so the date does not predict it.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use sapper_games::minesweeper::DAILY_LIMIT_MS;
use sapper_games::{Job, JobOutput};
use sapper_protocol::minesweeper::DailyTry;
use sapper_protocol::{Daily, ErrorCode, Millis, PlayerId, Ranking, Refusal, RoomCode};

use crate::clock::DAY_MS;
use crate::json;
use crate::services::Services;
use crate::store::{DailyEntry, StoreError};

/// The date in UTC.
fn day_of(wall_ms: Millis) -> String {
    let time = Timestamp::from_millisecond(wall_ms.cast_signed()).unwrap_or(Timestamp::MAX);
    TimeZone::UTC.to_datetime(time).date().to_string()
}

/// The time by which every attempt begun on `day` has timed out. From then on the ranking is final,
/// and replays can no longer help anyone.
pub(crate) fn closes_ms(day: &str) -> Millis {
    let midnight = day.parse().and_then(|date: Date| TimeZone::UTC.to_timestamp(date.into()));
    midnight.map_or(0, |time| time.as_millisecond().max(0).cast_unsigned() + DAY_MS + DAILY_LIMIT_MS)
}

/// Runs a job that asks for the daily board. Receiving the board uses up the player's first attempt.
pub(crate) async fn hand_out(
    services: &Services,
    job: Job,
    room: RoomCode,
    (player, round): (PlayerId, u32),
) -> Result<JobOutput, Refusal> {
    let archive = services.store.archive();
    let day = day_of(services.clock.wall_ms());
    let refuse = |error| services.refusal(&error, Some(room));
    let board = match archive.daily_board(day.clone()).await.map_err(refuse)? {
        Some(board) => board,
        None => json(&services.pools.moves.run(move |budget| job.run(&mut rand::rng(), budget)).await?),
    };
    let entry = DailyEntry { day: day.clone(), player, room, round };
    let (board, first) = archive.enter_daily(entry, board).await.map_err(refuse)?;
    match serde_json::from_str(&board) {
        Ok(JobOutput::Dealt(dealt)) => Ok(JobOutput::DailyBoard { entry: DailyTry { day, first }, dealt }),
        _ => Err(refuse(StoreError::Damaged)),
    }
}

pub(crate) async fn standing(
    services: &Services,
    day: Option<String>,
    player: PlayerId,
) -> Result<Daily, Refusal> {
    let day = match day.map(|day| day.parse::<Date>()) {
        None => day_of(services.clock.wall_ms()),
        Some(Ok(date)) => date.to_string(),
        Some(Err(_)) => return Err(ErrorCode::BadMessage.because("a day is a date such as 2026-03-14")),
    };
    let found = services.store.archive().daily_standing(day.clone(), player).await;
    let found = found.map_err(|error| services.refusal(&error, None))?;
    let line = found.own.map(|own| {
        let place = found.rank.map(|rank| format!(", #{rank} of {}", found.entrants)).unwrap_or_default();
        format!("Sapper daily {day}: I {}{place}", own.feat)
    });
    Ok(Daily {
        ranking: Ranking { title: day, places: found.best },
        entrants: found.entrants,
        rank: found.rank,
        line,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_runs_from_midnight_in_utc_and_closes_an_hour_after_the_next() {
        let midnight = 1_709_251_200_000;
        assert_eq!([day_of(midnight - 1), day_of(midnight)], ["2024-02-29", "2024-03-01"]);
        assert_eq!(closes_ms("2024-02-29"), midnight + 3_600_000);
    }
}
