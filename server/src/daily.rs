//! The daily board. It is generated at random on the first request, so the date does not predict it.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use sapper_games::minefield::DealtBoard;
use sapper_games::minesweeper::DAILY_LIMIT_MS;
use sapper_games::{Entrant, Job, JobOutput};
use sapper_protocol::minesweeper::{DailyTry, Mode};
use sapper_protocol::{Daily, ErrorCode, Millis, Phase, PlayerId, Ranking, Refusal, RoomCode};

use crate::clock::DAY_MS;
use crate::json;
use crate::puzzles::no_such_puzzle;
use crate::services::Services;
use crate::store::{BoardAttempt, StoreError};

const PLACES_LISTED: u32 = 10;
/// A running attempt waits for its player, and so is near the top of their games.
const SEATS_SEARCHED: u32 = 50;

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

/// Runs a job that asks for the daily board or a puzzle. Receiving it uses up the player's first attempt.
pub(crate) async fn hand_out(
    services: &Services,
    job: Job,
    room: RoomCode,
    entrant: Entrant,
    name: &str,
) -> Result<JobOutput, Refusal> {
    let archive = services.store.archive();
    let wall_ms = services.clock.wall_ms();
    let day = entrant.puzzle.map_or_else(|| day_of(wall_ms), |code| code.to_string());
    let attempt = BoardAttempt { day: day.clone(), player: entrant.player, room, round: entrant.round };
    let refuse = |error| services.refusal(&error, Some(room));
    let (board, first) = match entrant.puzzle {
        Some(code) => archive
            .enter_puzzle(attempt, name, wall_ms)
            .await
            .map_err(refuse)?
            .ok_or_else(|| no_such_puzzle(code))?,
        None => {
            let board = match archive.shared_board(day.clone()).await.map_err(refuse)? {
                Some(board) => board,
                None => json(
                    &services
                        .pools
                        .moves
                        .run(Default::default(), move |budget| job.run(&mut rand::rng(), budget))
                        .await?,
                ),
            };
            archive.enter_daily(attempt, board).await.map_err(refuse)?
        }
    };
    Ok(JobOutput::SharedBoard { entry: DailyTry { day, first }, dealt: read_board(&board).map_err(refuse)? })
}

pub(crate) fn read_board(stored: &str) -> Result<DealtBoard, StoreError> {
    match serde_json::from_str(stored) {
        Ok(JobOutput::Dealt(dealt)) => Ok(dealt),
        _ => Err(StoreError::Damaged),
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
    let found = services.store.archive().first_tries(day.clone(), player, 0..PLACES_LISTED).await;
    let found = found.map_err(|error| services.refusal(&error, None))?;
    let seats = services
        .store
        .rooms_of(player, 0..SEATS_SEARCHED)
        .await
        .map_err(|error| services.refusal(&error, None))?;
    let running = seats
        .into_iter()
        .find(|(listing, _)| listing.game == Mode::Daily.name() && listing.phase == Phase::Playing);
    let day_before = day.parse().and_then(Date::yesterday).ok().map(|date| date.to_string());
    let ranked = (day == day_of(services.clock.wall_ms())).then_some(!found.is_used_up);
    let line = found.own.map(|own| {
        let place = found.rank.map(|rank| format!(", #{rank} of {}", found.entrants)).unwrap_or_default();
        format!("Sapper daily {day}: I {}{place}", own.feat)
    });
    Ok(Daily {
        ranking: Ranking { title: day, places: found.places },
        entrants: found.entrants,
        rank: found.rank,
        line,
        ranked,
        room: running.map(|(listing, _)| listing.room),
        day_before,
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
