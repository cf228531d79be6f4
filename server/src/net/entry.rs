//! The three ways into a room (create, quick match, join), each rate-limited by the client's address.

use sapper_protocol::{ErrorCode, GameSettings, Refusal};

use super::AppState;
use super::limiter::Permit;
use crate::room::{ClientInfo, Entered, JoinMode};

pub(super) async fn create(
    app: &AppState,
    permit: &Permit,
    client: &ClientInfo,
    game: &GameSettings,
    is_public: bool,
) -> Result<Entered, Refusal> {
    allow_new_room(app, permit)?;
    app.rooms.create(game, is_public, client).await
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
    let may_try = permit.may_try_codes();
    let mode = match (may_try, watch) {
        (false, _) => JoinMode::OwnSeatOnly,
        (true, false) => JoinMode::Play,
        (true, true) => JoinMode::Watch,
    };
    let entered = match room.parse() {
        Ok(code) => app.rooms.enter(code, client, mode).await,
        Err(error) => Err(ErrorCode::NoSuchRoom.because(format!("there is no such room: {error}"))),
    };
    entered.map_err(|refusal| match refusal.code {
        ErrorCode::NoSuchRoom if !(may_try && permit.spend_wrong_code()) => {
            ErrorCode::RateLimited.because("too many wrong codes from your address; wait a minute")
        }
        _ => refusal,
    })
}

fn allow_new_room(app: &AppState, permit: &Permit) -> Result<(), Refusal> {
    if app.load.is_too_high() {
        return Err(
            ErrorCode::ServerFull.because("the server is overloaded, and makes no room just now; try later")
        );
    }
    permit.spend_room()
}
