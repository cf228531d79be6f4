//! Queries that are answered from the store, without loading a room.

use sapper_games::{annotate, gives_away, timed_categories};
use sapper_guide::{Reader, sheet};
use sapper_protocol::{
    ClientMessage, ErrorCode, MyGame, PlayerId, Ranking, Refusal, Replay, RoomCode, ServerMessage, count,
};

use super::entry::find_puzzle;
use super::limiter::Permit;
use super::{AppState, names};
use crate::room::{ClientInfo, Frame, frame};
use crate::services::Services;
use crate::store::{ReplayId, StoreError};
use crate::{daily, json, puzzles};

const GAMES_LISTED: u32 = 20;
const MINUTE_MS: u64 = 60 * 1000;

/// `room` is the connection's current room, if any.
pub(super) async fn answer(
    app: &AppState,
    permit: &Permit,
    question: ClientMessage,
    player: PlayerId,
    room: Option<RoomCode>,
) -> Result<ServerMessage, Refusal> {
    let services = &*app.services;
    let found = match question {
        ClientMessage::Rooms => {
            services.store.cluster().public_rooms(None).await.map(|rooms| ServerMessage::Rooms { rooms })
        }
        ClientMessage::MyGames => my_games(services, player, 0).await,
        ClientMessage::MoreGames { page } => my_games(services, player, page).await,
        ClientMessage::Profile => services
            .store
            .archive()
            .names([player].into())
            .await
            .map(|mut names| ServerMessage::Profile { name: names.remove(&player) }),
        ClientMessage::Records => services.store.archive().records(player).await.map(ServerMessage::Records),
        ClientMessage::Rounds { category, page } => services
            .store
            .archive()
            .rounds(player, category, page.unwrap_or(0))
            .await
            .map(|rounds| ServerMessage::Rounds(rounds.into())),
        ClientMessage::Leaderboard => leaderboard(services).await,
        ClientMessage::Daily { day } => {
            Ok(ServerMessage::Daily(daily::standing(services, day, player).await?))
        }
        ClientMessage::Replay { key, round } => Ok(replay(services, key, round, room, player).await?),
        ClientMessage::Puzzles { list, page } => {
            Ok(puzzles::list(services, list, page.unwrap_or(0), player).await?)
        }
        ClientMessage::Puzzle { puzzle, page } => {
            let listing = find_puzzle(app, permit, &puzzle, Some(player)).await?;
            Ok(puzzles::show(services, listing, page.unwrap_or(0), player).await?)
        }
        ClientMessage::ChangePuzzle { puzzle, change } => {
            let listing = find_puzzle(app, permit, &puzzle, Some(player)).await?;
            Ok(puzzles::change(services, listing, change, player).await?)
        }
        _ => return Err(ErrorCode::BadMessage.because("this server does not answer that")),
    };
    let refuse = |error| services.refusal(&error, None);
    let mut answer = found.map_err(refuse)?;
    names::update(services.store.archive(), &mut answer).await.map_err(refuse)?;
    Ok(answer)
}

async fn my_games(services: &Services, player: PlayerId, page: u32) -> Result<ServerMessage, StoreError> {
    let mut games = Vec::new();
    let first = page.saturating_mul(GAMES_LISTED);
    // One row more tells whether there is another page.
    let rooms = services.store.rooms_of(player, first..first.saturating_add(GAMES_LISTED + 1)).await?;
    let more = rooms.len() > GAMES_LISTED as usize;
    for (listing, waits_for_me) in rooms.into_iter().take(GAMES_LISTED as usize) {
        let last = services.store.archive().last_round(listing.room).await?;
        games.push(MyGame { listing, waits_for_me, last });
    }
    Ok(ServerMessage::MyGames { games, page, more })
}

async fn leaderboard(services: &Services) -> Result<ServerMessage, StoreError> {
    let mut rankings = Vec::new();
    for title in timed_categories() {
        let places = services.store.archive().leaders(title.clone()).await?;
        if !places.is_empty() {
            rankings.push(Ranking { title, places });
        }
    }
    Ok(ServerMessage::Leaderboard { rankings })
}

async fn replay(
    services: &Services,
    key: Option<String>,
    round: Option<u32>,
    room: Option<RoomCode>,
    asker: PlayerId,
) -> Result<ServerMessage, Refusal> {
    let name = key.map(ReplayId::Key).or(room.map(|room| ReplayId::Round(room, round)));
    let name =
        name.ok_or_else(|| ErrorCode::NotInRoom.because("give a replay's key, or join its room first"))?;
    let refuse = |error| services.refusal(&error, None);
    let kept = services.store.archive().replay(name).await.map_err(refuse)?;
    let kept = kept.ok_or_else(|| ErrorCode::NoSuchReplay.because("no replay of such a round is kept"))?;

    if services.store.archive().spoils_puzzle(&kept.key, asker).await.map_err(refuse)? {
        return Err(ErrorCode::NotAllowed.because("that would give a puzzle away; clear it first"));
    }
    if let (None, wait_ms @ 1..) = (kept.puzzle, kept.opens_ms.saturating_sub(services.clock.wall_ms())) {
        let minutes = wait_ms.div_ceil(MINUTE_MS) as usize;
        let wait = if minutes > 90 { count(minutes.div_ceil(60), "hour") } else { count(minutes, "minute") };
        return Err(ErrorCode::NotAllowed
            .because(format!("others still play this board; its replays open in {wait}")));
    }
    let guarded = services.store.guarded_board(kept.room).await.map_err(refuse)?;
    let judged = services.pools.replays.run(move |budget| {
        let mut replay: Box<Replay> = serde_json::from_str(&kept.body).ok()?;
        if guarded.as_ref().is_some_and(|board| gives_away(&replay, board)) {
            return Some(Err(
                ErrorCode::NotAllowed.because("this board is being played again; wait for that round to end")
            ));
        }
        annotate(&mut replay, budget);
        Some(Ok(ServerMessage::Replay { replay }))
    });
    judged.await.unwrap_or_else(|| Err(refuse(StoreError::Damaged)))
}

/// The answer as a frame. For a client that wants the guide, it says how to show the answer too.
pub(super) fn frame_for(client: &ClientInfo, answer: &ServerMessage, services: &Services) -> Frame {
    let reader = Reader { me: client.player, wall_ms: services.clock.wall_ms() };
    match client.preferences.guide.then(|| sheet(answer, reader)).flatten() {
        Some(sheet) => frame(answer).with_field("guide", &json(&sheet)),
        None => frame(answer),
    }
}
