//! Properties of a whole room.

mod absence;
mod any_requests;
mod secrecy;

use sapper_protocol::{ClientMessage, GameSettings};
use serde_json::Value;

use super::Request;
use super::stage::Stage;

fn minesweeper(mut settings: Value) -> GameSettings {
    settings["kind"] = "minesweeper".into();
    serde_json::from_value(settings).unwrap()
}

fn stage(settings: Value) -> Stage {
    Stage::try_new(&minesweeper(settings)).unwrap()
}

fn configure(settings: Value) -> Request {
    Request::read(ClientMessage::Configure { game: minesweeper(settings) }).unwrap()
}
