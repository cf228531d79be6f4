//! Queries that are answered from the store, without loading a room.

use sapper_games::timed_categories;
use sapper_guide::{Reader, sheet};
use sapper_protocol::{
    ClientMessage, ErrorCode, MyGame, PlayerId, Ranking, Refusal, RoomCode, ServerMessage,
};

use super::entry::find_puzzle;
use super::limiter::Permit;
use super::{AppState, names, own_data, replays};
use crate::room::{ClientInfo, Frame, frame};
use crate::services::Services;
use crate::store::StoreError;
use crate::{daily, json, puzzles};

const GAMES_LISTED: u32 = 20;

/// `room` is the connection's current room, if any.
pub(super) async fn answer(
    app: &AppState,
    permit: &Permit,
    question: ClientMessage,
    client: &ClientInfo,
    room: Option<RoomCode>,
) -> Result<Frame, Refusal> {
    let player = client.player;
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
        ClientMessage::Replay { key, round } => {
            return replays::find(app, permit, key, round, room, player).await;
        }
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
        ClientMessage::ExportMe => Ok(own_data::export(app, permit, player).await?),
        ClientMessage::Report { kind, target } => {
            Ok(own_data::report(app, permit, kind, &target, player).await.map(|()| ServerMessage::Ok)?)
        }
        _ => return Err(ErrorCode::BadMessage.because("this server does not answer that")),
    };
    let refuse = |error| services.refusal(&error, None);
    let mut answer = found.map_err(refuse)?;
    names::update(services.store.archive(), &mut answer).await.map_err(refuse)?;
    Ok(frame_for(client, &answer, services))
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

/// The answer as a frame. For a client that wants the guide, it says how to show the answer too.
pub(super) fn frame_for(client: &ClientInfo, answer: &ServerMessage, services: &Services) -> Frame {
    let reader = Reader { me: client.player, wall_ms: services.clock.wall_ms() };
    match client.preferences.guide.then(|| sheet(answer, reader)).flatten() {
        Some(sheet) => frame(answer).with_field("guide", &json(&sheet)),
        None => frame(answer),
    }
}
