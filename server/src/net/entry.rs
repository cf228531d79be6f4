//! The three ways into a room, each within the limits of the visitor's address.

use sapper_protocol::{ErrorCode, GameSettings, Refusal};

use super::Site;
use super::limiter::Pass;
use crate::room::{Entered, Intent, Visitor};

pub(super) async fn create(
    site: &Site,
    pass: &Pass,
    visitor: &Visitor,
    game: &GameSettings,
    is_public: bool,
) -> Result<Entered, Refusal> {
    allow_new_room(site, pass)?;
    site.rooms.create(game, is_public, visitor).await
}

pub(super) async fn quick_match(
    site: &Site,
    pass: &Pass,
    visitor: &Visitor,
    game: Option<GameSettings>,
) -> Result<Entered, Refusal> {
    site.rooms.quick_match(game, visitor, || allow_new_room(site, pass)).await
}

/// An address that has used up its wrong codes learns of no more rooms, but players behind it
/// still get back to their own seats.
pub(super) async fn join(
    site: &Site,
    pass: &Pass,
    visitor: &Visitor,
    room: &str,
    watch: bool,
) -> Result<Entered, Refusal> {
    let may_try = pass.may_try_codes();
    let intent = match (may_try, watch) {
        (false, _) => Intent::OwnSeatOnly,
        (true, false) => Intent::Play,
        (true, true) => Intent::Watch,
    };
    let entered = match room.parse() {
        Ok(code) => site.rooms.enter(code, visitor, intent).await,
        Err(error) => Err(ErrorCode::NoSuchRoom.because(format!("there is no such room: {error}"))),
    };
    entered.map_err(|refusal| match refusal.code {
        ErrorCode::NoSuchRoom if !(may_try && pass.spend_wrong_code()) => {
            ErrorCode::RateLimited.because("too many wrong codes from your address; wait a minute")
        }
        _ => refusal,
    })
}

fn allow_new_room(site: &Site, pass: &Pass) -> Result<(), Refusal> {
    if site.load.is_too_high() {
        return Err(
            ErrorCode::ServerFull.because("the server is overloaded, and makes no room just now; try later")
        );
    }
    pass.spend_room()
}
