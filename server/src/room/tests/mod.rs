//! Properties of a whole room.

mod absence;
mod any_requests;
mod compatibility;
mod guides;
mod secrecy;
mod secret_fleets;

use sapper_protocol::{ClientMessage, GameSettings};
use serde_json::Value;

use super::Request;
use super::harness::test_room::TestRoom;

/// Parses game settings. `kind` defaults to Minesweeper.
fn game(mut settings: Value) -> GameSettings {
    settings["kind"] = settings.get("kind").cloned().unwrap_or("minesweeper".into());
    serde_json::from_value(settings).unwrap()
}

fn new_room(settings: Value) -> TestRoom {
    TestRoom::try_new(&game(settings)).unwrap()
}

fn configure(settings: Value) -> Request {
    Request::try_from(ClientMessage::Configure { game: game(settings) }).unwrap()
}
