//! The three ways into a room (create, quick match, join), each rate-limited by the client's address.

use sapper_games::Game;
use sapper_protocol::minesweeper::{Mode, Settings};
use sapper_protocol::{ErrorCode, GameSettings, PlayerId, PuzzleListing, Refusal};

use super::AppState;
use super::limiter::{Permit, Rate};
use crate::puzzles;
use crate::room::{ClientInfo, Entered, JoinMode, Mail, Request};

pub(super) async fn create(
    app: &AppState,
    permit: &Permit,
    client: &ClientInfo,
    game: &GameSettings,
    is_public: bool,
) -> Result<Entered, Refusal> {
    allow_new_room(app, permit)?;
    let game = match puzzle_of(game) {
        Some(code) => Game::for_puzzle(&find_puzzle(app, permit, code, None).await?),
        None => Game::new(game, 1, app.services.clock.now())?,
    };
    app.rooms.create(game, is_public, client).await
}

/// The puzzle's code, if the settings hold just that. [`Game::new`] refuses a puzzle with other settings.
fn puzzle_of(game: &GameSettings) -> Option<&str> {
    let GameSettings::Minesweeper(settings) = game else { return None };
    let alone = Settings { mode: Some(Mode::Puzzle), puzzle: settings.puzzle.clone(), ..Settings::default() };
    settings.puzzle.as_deref().filter(|_| *settings == alone)
}

/// An address that has tried too many wrong codes cannot probe for more puzzles.
pub(super) async fn find_puzzle(
    app: &AppState,
    permit: &Permit,
    code: &str,
    asker: Option<PlayerId>,
) -> Result<PuzzleListing, Refusal> {
    permit.peek(Rate::WrongCodes)?;
    let found = puzzles::find(&app.services, code, asker).await;
    if found.as_ref().is_err_and(|refusal| refusal.code == ErrorCode::NoSuchPuzzle) {
        permit.spend(Rate::WrongCodes)?;
    }
    found
}

pub(super) async fn quick_match(
    app: &AppState,
    permit: &Permit,
    client: &ClientInfo,
    game: Option<GameSettings>,
) -> Result<Entered, Refusal> {
    app.rooms.quick_match(game, client, || allow_new_room(app, permit)).await
}

/// An address that has tried too many wrong codes cannot probe for more rooms, but its players can
/// still reconnect to their own seats.
pub(super) async fn join(
    app: &AppState,
    permit: &Permit,
    client: &ClientInfo,
    room: &str,
    watch: bool,
) -> Result<Entered, Refusal> {
    let may_try = permit.peek(Rate::WrongCodes).is_ok();
    let mode = match (may_try, watch) {
        (false, _) => JoinMode::OwnSeatOnly,
        (true, false) => JoinMode::Play,
        (true, true) => JoinMode::Watch,
    };
    let entered = match room.parse() {
        Ok(code) => app.rooms.enter(code, client, mode).await,
        Err(error) => Err(ErrorCode::NoSuchRoom.because(format!("there is no such room: {error}"))),
    };
    if let Ok((_, snapshot)) = &entered {
        puzzles::note_visitor(&app.services, snapshot, client.player).await;
    }
    entered.map_err(|refusal| match refusal.code {
        ErrorCode::NoSuchRoom if !(may_try && permit.spend(Rate::WrongCodes).is_ok()) => {
            Rate::WrongCodes.refusal(&app.services.config.limits)
        }
        _ => refusal,
    })
}

/// Gives up the client's seat in a room that this connection is not in. A seat that has gone is no error.
pub(super) async fn drop_game(app: &AppState, client: &ClientInfo, room: &str) -> Result<(), Refusal> {
    let code = room
        .parse()
        .map_err(|error| ErrorCode::NoSuchRoom.because(format!("there is no such room: {error}")))?;
    let (mut connection, _) = match app.rooms.enter(code, client, JoinMode::OwnSeatOnly).await {
        Err(refusal) if refusal.code == ErrorCode::NoSuchRoom => return Ok(()),
        entered => entered?,
    };
    connection.ask(Request::Leave);
    loop {
        if let Mail::Reply(reply) = connection.receive().await? {
            return reply.map(drop);
        }
    }
}

fn allow_new_room(app: &AppState, permit: &Permit) -> Result<(), Refusal> {
    if app.services.load.is_too_high(&app.services.share_of(permit.origin())) {
        return Err(
            ErrorCode::ServerFull.because("the server is overloaded, and makes no room just now; try later")
        );
    }
    permit.spend(Rate::Rooms)
}
