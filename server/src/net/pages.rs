//! The browser client, which is embedded from `web/`.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, RawQuery, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG, IF_NONE_MATCH, REFERRER_POLICY,
    X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use qrcode::QrCode;
use qrcode::render::svg;
use sapper_guide::{puzzle_facts, puzzle_title};
use sapper_protocol::{ErrorCode, RoomCode};
use tower_http::compression::CompressionLayer;

use super::AppState;
use super::entry::find_puzzle;
use super::http::{Client, RateLimited};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";
const ABOUT: &str = "One of you hides the mines, the other finds them. No install, no account.";
const MAX_LINK_BYTES: usize = 300;
const PAGE: &str = include_str!("../../web/index.html");

/// The files of the browser client.
#[derive(rust_embed::Embed)]
#[folder = "web"]
struct Assets;

pub(super) fn routes() -> Router<Arc<AppState>> {
    Router::new()
        .route("/", get(async || page("./", "Sapper: Minesweeper with someone", ABOUT)))
        .route("/r/{code}", get(invite))
        .route("/r/{code}/", get(without_slash))
        .route("/p/{code}", get(puzzle))
        .route("/p/{code}/", get(without_slash))
        .route("/replay/{key}", get(async || page("../", "A replay on Sapper", ABOUT)))
        .route("/assets/{*name}", get(asset))
        .route("/qr.svg", get(qr_code).post(personal_qr_code))
        .layer(CompressionLayer::new())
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

/// Renders the page. All its URLs are relative, so it works under any path prefix of a proxy.
fn page(root: &str, title: &str, about: &str) -> Html<String> {
    let phrases = sapper_guide::phrases::for_page().to_string();
    // A title is a player's text. With its braces escaped too, it cannot pass for another placeholder.
    let escaped = |text| html_escape::encode_quoted_attribute(text).replace('{', "&#123;");
    Html(
        PAGE.replace("{{phrases}}", &phrases)
            .replace("{{root}}", root)
            .replace("{{title}}", &escaped(title))
            .replace("{{about}}", &escaped(about)),
    )
}

/// Serves an invite link. It takes no seat and does not reveal whether the room exists: the page's
/// WebSocket does both.
async fn invite(Path(code): Path<String>) -> (StatusCode, Html<String>) {
    match RoomCode::leading(&code).parse::<RoomCode>() {
        Ok(code) => {
            (StatusCode::OK, page("../", &format!("Play Minesweeper with me: Sapper room {code}"), ABOUT))
        }
        Err(_) => (StatusCode::NOT_FOUND, page("../", "Sapper: no such room", ABOUT)),
    }
}

/// Serves a puzzle's link, with a preview for chat programs that gives nothing of the board away.
async fn puzzle(
    State(app): State<Arc<AppState>>,
    Client(permit): Client,
    Path(code): Path<String>,
) -> (StatusCode, Html<String>) {
    match find_puzzle(&app, &permit, RoomCode::leading(&code), None).await {
        Ok(listing) => (StatusCode::OK, page("../", &puzzle_title(&listing), &puzzle_facts(&listing))),
        Err(refusal) if refusal.code == ErrorCode::NoSuchPuzzle => {
            (StatusCode::NOT_FOUND, page("../", "Sapper: no such puzzle", ABOUT))
        }
        Err(_) => (StatusCode::OK, page("../", "A Minesweeper puzzle", ABOUT)),
    }
}

async fn without_slash(Path(code): Path<String>) -> Redirect {
    Redirect::permanent(&format!(
        "../{}",
        code.parse::<RoomCode>().map_or_else(|_| "-".into(), |code| code.to_string())
    ))
}

async fn asset(Path(name): Path<String>, request: HeaderMap) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("js") => Some("text/javascript; charset=utf-8"),
        Some("css") => Some("text/css; charset=utf-8"),
        Some("svg") => Some("image/svg+xml"),
        _ => None,
    };
    let Some((kind, file)) = kind.zip(Assets::get(&name)) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let tag = format!("\"{}\"", hex::encode(file.metadata.sha256_hash()));
    // A proxy that compresses puts `W/` before the tag.
    if request.get(IF_NONE_MATCH).is_some_and(|known| known.as_bytes().ends_with(tag.as_bytes())) {
        return (StatusCode::NOT_MODIFIED, [(ETAG, tag)]).into_response();
    }
    ([(ETAG, tag)], [(CONTENT_TYPE, kind)], file.data).into_response()
}

/// The page passes the link in the query, since only the browser knows the URL that it used.
async fn qr_code(_: RateLimited, RawQuery(query): RawQuery) -> Result<impl IntoResponse, StatusCode> {
    let query = query.unwrap_or_default();
    let link =
        url::form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == "link").map(|(_, link)| link);
    let is_invite = |link: &str| {
        ["/r/", "/p/"]
            .iter()
            .any(|route| link.rsplit_once(route).is_some_and(|(_, code)| code.parse::<RoomCode>().is_ok()))
    };
    draw_qr_code(link.as_deref().filter(|link| is_invite(link)))
}

/// A personal link holds a token, so it comes in the body and never in the request line.
async fn personal_qr_code(_: RateLimited, link: String) -> Result<impl IntoResponse, StatusCode> {
    draw_qr_code(Some(link.as_str()).filter(|link| link.contains("/#me=")))
}

fn draw_qr_code(link: Option<&str>) -> Result<impl IntoResponse + use<>, StatusCode> {
    let code = link
        .filter(|link| link.len() <= MAX_LINK_BYTES)
        .and_then(|link| QrCode::new(link.as_bytes()).ok())
        .ok_or(StatusCode::BAD_REQUEST)?;
    Ok(([(CONTENT_TYPE, "image/svg+xml")], code.render::<svg::Color>().build()))
}
