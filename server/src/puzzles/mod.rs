//! Puzzles: who may see and change what. They are read from the archive, without loading a room.

mod publish;
mod starters;

use std::ops::Range;

pub(crate) use publish::{Publication, PuzzleTexts, publish};
use sapper_protocol::{
    AuthorReport, ErrorCode, PUZZLE_PAGE_ROWS, PlayerId, Puzzle, PuzzleChange, PuzzleList, PuzzleListing,
    Refusal, RoomCode, ServerMessage, Snapshot,
};

use crate::clock::DAY_MS;
use crate::daily::read_board;
use crate::services::Services;
use crate::store::StoreError;

const LISTED: u32 = 20;

pub(crate) fn no_such_puzzle(code: RoomCode) -> Refusal {
    ErrorCode::NoSuchPuzzle.because(format!(
        "there is no puzzle {code}; the link may be cut short, or its author has deleted it"
    ))
}

fn rows_of(page: u32, length: u32) -> Range<u32> {
    let first = page.saturating_mul(length);
    first..first.saturating_add(length)
}

/// Finds a puzzle by its code, however that was typed.
pub(crate) async fn find(
    services: &Services,
    code: &str,
    asker: Option<PlayerId>,
) -> Result<PuzzleListing, Refusal> {
    let code = code.parse().map_err(|_| {
        ErrorCode::NoSuchPuzzle.because("there is no such puzzle: a code has 8 letters and digits")
    })?;
    starters::add_once(services).await;
    let found = services.store.archive().puzzle_listing(code, asker).await;
    found.map_err(|error| services.refusal(&error, None))?.ok_or_else(|| no_such_puzzle(code))
}

/// A finished round shows its mines to whoever enters the room, also after its board has been published.
pub(crate) async fn note_visitor(services: &Services, snapshot: &str, player: PlayerId) {
    // Searching the text spares most joins the parsing.
    if snapshot.contains(r#""phase":"over""#)
        && let Ok(ServerMessage::Snapshot(Snapshot { room, state, .. })) = serde_json::from_str(snapshot)
        && let Err(error) = services.store.archive().add_witness(room, state.game.round, player).await
    {
        services.report(&error, Some(room));
    }
}

pub(crate) async fn list(
    services: &Services,
    list: PuzzleList,
    page: u32,
    asker: PlayerId,
) -> Result<ServerMessage, Refusal> {
    starters::add_once(services).await;
    let rows = rows_of(page, LISTED);
    // One row more tells whether there is another page.
    let found =
        services.store.archive().puzzle_list(list, asker, rows.start..rows.end.saturating_add(1)).await;
    let mut puzzles = found.map_err(|error| services.refusal(&error, None))?;
    let more = puzzles.len() > LISTED as usize;
    puzzles.truncate(LISTED as usize);
    Ok(ServerMessage::Puzzles { list, page, puzzles, more })
}

pub(crate) async fn change(
    services: &Services,
    listing: PuzzleListing,
    change: PuzzleChange,
    asker: PlayerId,
) -> Result<ServerMessage, Refusal> {
    if !is_own(&listing) {
        return Err(ErrorCode::NotAllowed.because("only its author can change a puzzle"));
    }
    let changed = services.store.archive().change_puzzle(listing.puzzle, change).await;
    changed.map_err(|error| services.refusal(&error, None))?;
    match change {
        PuzzleChange::Delete => list(services, PuzzleList::Mine, 0, asker).await,
        _ => show(services, find(services, &listing.puzzle.to_string(), Some(asker)).await?, 0, asker).await,
    }
}

/// The puzzle as `asker` may see it. `listing` must have been found for them.
pub(crate) async fn show(
    services: &Services,
    listing: PuzzleListing,
    page: u32,
    asker: PlayerId,
) -> Result<ServerMessage, Refusal> {
    let code = listing.puzzle;
    let puzzle =
        read(services, listing, page, asker).await.map_err(|error| services.refusal(&error, None))?;
    Ok(ServerMessage::Puzzle(puzzle.ok_or_else(|| no_such_puzzle(code))?.into()))
}

fn is_own(listing: &PuzzleListing) -> bool {
    listing.news.is_some()
}

async fn read(
    services: &Services,
    listing: PuzzleListing,
    page: u32,
    asker: PlayerId,
) -> Result<Option<Puzzle>, StoreError> {
    let archive = services.store.archive();
    let code = listing.puzzle;
    let rows = rows_of(page, PUZZLE_PAGE_ROWS);
    let Some(details) = archive.puzzle_details(code, asker).await? else { return Ok(None) };
    let first_tries = archive.first_tries(code.to_string(), asker, rows.clone()).await?;
    let mut puzzle = Puzzle {
        page,
        places: first_tries.places,
        cleared_by: archive.puzzle_players(code, true, rows.clone()).await?,
        rank: first_tries.rank,
        own: first_tries.own,
        tries: details.tries,
        cleared: details.has_cleared,
        ranked: !first_tries.is_used_up && !listing.closed,
        room: details.running_in,
        rows: None,
        start: None,
        filler: Vec::new(),
        message: None,
        report: None,
        listing,
    };
    if is_own(&puzzle.listing) || puzzle.cleared || puzzle.listing.closed {
        let Some(board) = archive.shared_board(code.to_string()).await? else { return Ok(None) };
        let board = read_board(&board)?;
        puzzle.rows = Some(board.layout().rows());
        puzzle.start = board.start();
        puzzle.filler = details.filler;
        puzzle.message = Some(details.message);
    }
    if is_own(&puzzle.listing) {
        let deaths = archive.puzzle_deaths(code).await?;
        puzzle.report = Some(AuthorReport {
            trying: archive.puzzle_players(code, false, rows.clone()).await?,
            attempts: archive.puzzle_attempts(code, rows).await?,
            deaths: deaths.into_iter().map(|(cell, count)| (puzzle.listing.size.pos(cell), count)).collect(),
            expires_ms: details.played_ms + u64::from(services.config.limits.keep_puzzle_days) * DAY_MS,
        });
    }
    if puzzle.listing.news > Some(0) {
        archive.mark_puzzle_seen(code).await?;
    }
    Ok(Some(puzzle))
}
