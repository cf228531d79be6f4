//! Properties of a whole room.

mod any_requests;
mod secrecy;

use super::stage::Stage;

fn stage(mut settings: serde_json::Value) -> Stage {
    settings["kind"] = "minesweeper".into();
    Stage::try_new(&serde_json::from_value(settings).unwrap()).unwrap()
}
