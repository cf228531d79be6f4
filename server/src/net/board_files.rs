//! Reads and writes board files for the page, so that every format has one implementation.

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::StatusCode;
use axum::routing::post;
use sapper_games::minefield::Layout;
use sapper_games::minefield::formats::{
    BoardFile, Format, chat_warning, read_board_with_warning, write_board,
};
use sapper_protocol::Pos;
use serde::{Deserialize, Serialize};

use super::AppState;
use super::http::RateLimited;
use crate::json;

const MAX_BYTES: usize = 1 << 20;

type Refused = (StatusCode, String);

/// A board as the action `import` takes it.
#[derive(Serialize, Deserialize)]
struct Draft {
    rows: Layout,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<Pos>,
    /// About the file that it was read from.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

pub(super) fn routes() -> Router<Arc<AppState>> {
    Router::new()
        .route("/boards/read", post(read))
        .route("/boards/write/{format}", post(write))
        .layer(DefaultBodyLimit::max(MAX_BYTES))
}

async fn read(
    State(app): State<Arc<AppState>>,
    RateLimited(origin): RateLimited,
    file: Bytes,
) -> Result<String, Refused> {
    let (BoardFile { layout, start }, warning) = app
        .services
        .pools
        .replays
        .run(origin, move |_| read_board_with_warning(&file))
        .await
        .map_err(refuse)?;
    Ok(json(&Draft { start: start.map(|start| layout.size().pos(start)), rows: layout, warning }))
}

async fn write(Path(format): Path<String>, _: RateLimited, draft: Bytes) -> Result<Vec<u8>, Refused> {
    let Draft { rows: layout, start, .. } = serde_json::from_slice(&draft).map_err(refuse)?;
    let board = BoardFile { start: start.and_then(|start| layout.size().cell(start)), layout };
    let format = match format.as_str() {
        "file" if board.start.is_some() => Format::Tatham,
        "file" => Format::Grid,
        "spoilers" => {
            let text = String::from_utf8(write_board(&board, Format::Discord)).map_err(refuse)?;
            return Ok(json(&serde_json::json!({"warning": chat_warning(&text), "text": text})).into());
        }
        _ => return Err(refuse("there is no such format")),
    };
    Ok(write_board(&board, format))
}

fn refuse(cause: impl ToString) -> Refused {
    (StatusCode::UNPROCESSABLE_ENTITY, cause.to_string())
}
