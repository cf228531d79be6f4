//! Properties of a whole room.

mod absence;
mod any_requests;
mod compatibility;
mod costs;
mod guides;
mod results;
mod secrecy;
mod secret_fleets;

use sapper_games::Game;
use sapper_protocol::{ClientMessage, GameSettings, Size};
use serde_json::{Value, json};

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

/// A room for a puzzle, whose board the harness deals.
fn puzzle_room(size: Size, mines: usize) -> TestRoom {
    let listing = json!({"puzzle": "PZZ22222", "title": "", "author": "", "width": size.width, "height": size.height, "mines": mines, "fair": true, "entrants": 0, "clears": 0});
    TestRoom::playing(Game::for_puzzle(&serde_json::from_value(listing).unwrap())).unwrap()
}

fn configure(settings: Value) -> Request {
    Request::try_from(ClientMessage::Configure { game: game(settings) }).unwrap()
}
