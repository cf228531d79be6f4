//! The browser client, which is embedded from `web/`.

use std::hash::{DefaultHasher, Hash, Hasher};

use axum::Router;
use axum::extract::{Path, RawQuery};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG, IF_NONE_MATCH, REFERRER_POLICY,
    X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use qrcode::QrCode;
use qrcode::render::svg;
use sapper_protocol::RoomCode;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";
const MAX_LINK_BYTES: usize = 300;
const PAGE: &str = include_str!("../../web/index.html");

macro_rules! embedded {
    ($($name:literal)+) => { &[$(($name, include_str!(concat!("../../web/", $name)))),+] };
}

const ASSETS: &[(&str, &str)] = embedded!(
    "actions.js" "analysis.js" "battleship.js" "board.js" "chat.js" "dom.js" "games.js" "headline.js" "home.js"
    "invite.js" "keyboard.js" "link.js" "lookup.js" "main.js" "moves.js" "notes.js" "options.js" "people.js"
    "pointer.js" "preferences.js" "proof.js" "records.js" "replay.js" "replay-file.js" "room.js" "seats.js"
    "seen.js" "session.js" "sha256.js" "snake.js" "sound.js" "steering.js" "storage.js" "story.js" "tictactoe.js"
    "tiles.js"
    "base.css" "board.css" "games.css" "pages.css" "sheets.css" "flag.svg" "icon.svg" "mine.svg"
);

pub(super) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    Router::new()
        .route("/", get(async || page("./", "Sapper: Minesweeper with someone")))
        .route("/r/{code}", get(invite))
        .route("/r/{code}/", get(without_slash))
        .route("/assets/{name}", get(asset))
        .route("/qr.svg", get(qr_code))
        .layer(axum::middleware::map_response(async |response: Response| {
            let headers = [
                (CONTENT_SECURITY_POLICY, POLICY),
                (REFERRER_POLICY, "no-referrer"),
                (X_CONTENT_TYPE_OPTIONS, "nosniff"),
                (CACHE_CONTROL, "no-cache"),
            ];
            (headers, response)
        }))
}

/// Every address in it is relative, so it works under any path that a proxy gives it.
fn page(root: &str, title: &str) -> Html<String> {
    Html(PAGE.replace("{{root}}", root).replace("{{title}}", title))
}

/// It neither takes a seat nor says whether the room exists: only the page's socket does.
async fn invite(Path(code): Path<String>) -> (StatusCode, Html<String>) {
    match code.parse::<RoomCode>() {
        Ok(code) => (StatusCode::OK, page("../", &format!("Play Minesweeper with me: Sapper room {code}"))),
        Err(_) => (StatusCode::NOT_FOUND, page("../", "Sapper: no such room")),
    }
}

async fn without_slash(Path(code): Path<String>) -> Redirect {
    Redirect::permanent(&format!(
        "../{}",
        code.parse::<RoomCode>().map_or_else(|_| "-".into(), |code| code.to_string())
    ))
}

async fn asset(Path(name): Path<String>, request: HeaderMap) -> Response {
    let Some(&(_, content)) = ASSETS.iter().find(|(known, _)| *known == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    let tag = format!("\"{:x}\"", hasher.finish());
    // A proxy that compresses puts `W/` before the tag.
    if request.get(IF_NONE_MATCH).is_some_and(|known| known.as_bytes().ends_with(tag.as_bytes())) {
        return (StatusCode::NOT_MODIFIED, [(ETAG, tag)]).into_response();
    }
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "image/svg+xml",
    };
    ([(ETAG, tag)], [(CONTENT_TYPE, kind)], content).into_response()
}

/// The page says which link, since only it knows the address that it was reached by.
async fn qr_code(RawQuery(query): RawQuery) -> Result<impl IntoResponse, StatusCode> {
    let query = query.unwrap_or_default();
    let link =
        url::form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == "link").map(|(_, link)| link);
    let is_invite =
        |link: &str| link.rsplit_once("/r/").is_some_and(|(_, code)| code.parse::<RoomCode>().is_ok());
    let link = link.filter(|link| link.len() <= MAX_LINK_BYTES && is_invite(link));
    let code = link.and_then(|link| QrCode::new(link.as_bytes()).ok()).ok_or(StatusCode::BAD_REQUEST)?;
    Ok(([(CONTENT_TYPE, "image/svg+xml")], code.render::<svg::Color>().build()))
}

#[cfg(test)]
mod tests {
    use super::ASSETS;

    #[test]
    fn every_file_of_the_client_is_embedded() {
        let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web")).unwrap();
        for name in files.map(|file| file.unwrap().file_name().into_string().unwrap()) {
            let is_served = [".js", ".css", ".svg"].iter().any(|ending| name.ends_with(ending));
            assert_eq!(ASSETS.iter().any(|(embedded, _)| *embedded == name), is_served, "{name}");
        }
    }
}
