//! The routes.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State, WebSocketUpgrade};
use axum::http::header::{CONNECTION, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use tokio::time::timeout;

use super::headers::{client_address, is_origin_allowed};
use super::limiter::{LimitReached, Peer};
use super::{AppState, pages, session};
use crate::cluster::{self, HOP_ROUTE};
use crate::services::Services;
use crate::socket::READ_BUFFER_BYTES;

const HEALTH_TIMEOUT: Duration = Duration::from_secs(3);

pub(crate) fn routes(app: Arc<AppState>) -> Router {
    Router::new()
        .merge(pages::routes())
        .route("/ws", get(upgrade))
        .route(HOP_ROUTE, get(upgrade_hop))
        .route("/healthz", get(health))
        .layer(middleware::from_fn(turn_away_if_busy))
        .with_state(app)
}

pub(super) fn metrics_route(services: Arc<Services>) -> Router {
    let format = [(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")];
    Router::new().route("/metrics", get(async move || (format, services.metrics.render())))
}

async fn turn_away_if_busy(Extension(peer): Extension<Peer>, request: Request, next: Next) -> Response {
    match peer.permit {
        Ok(_) => next.run(request).await,
        Err(busy) => busy.into_response(),
    }
}

impl IntoResponse for LimitReached {
    fn into_response(self) -> Response {
        let status = match self {
            Self::Server(_) => StatusCode::SERVICE_UNAVAILABLE,
            Self::Address(_) => StatusCode::TOO_MANY_REQUESTS,
        };
        (status, [(CONNECTION, "close")], format!("{self}\n")).into_response()
    }
}

async fn health(State(app): State<Arc<AppState>>) -> (StatusCode, String) {
    let services = &app.services;
    match timeout(HEALTH_TIMEOUT, services.mark_time()).await {
        Ok(Ok(())) => (StatusCode::OK, "ok\n".into()),
        Ok(Err(error)) => (StatusCode::SERVICE_UNAVAILABLE, format!("{error}\n")),
        Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "the server's store does not answer\n".into()),
    }
}

/// Accepts a hop from another node. Answers 404 unless the request carries this node's secret.
async fn upgrade_hop(
    State(app): State<Arc<AppState>>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    if !cluster::is_from_another_node(&app.services, &headers) {
        return StatusCode::NOT_FOUND.into_response();
    }
    // All of a node's players share its address, so a hop counts only against the server-wide limit.
    let slot = peer.slot;
    upgrade.read_buffer_size(READ_BUFFER_BYTES).on_upgrade(async move |socket| {
        cluster::serve(socket, &app.rooms).await;
        drop(slot);
    })
}

async fn upgrade(
    State(app): State<Arc<AppState>>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let config = &app.services.config;
    if !is_origin_allowed(config, &headers) {
        return (StatusCode::FORBIDDEN, "pages of that origin may not connect here\n").into_response();
    }
    let forwarded = || app.limiter.permit(client_address(config, peer.address, &headers)).map(Arc::new);
    let permit = match peer.permit.clone().and_then(|own| own.map_or_else(forwarded, Ok)) {
        Ok(permit) => permit,
        Err(busy) => {
            app.services.metrics.connections_refused.inc();
            return busy.into_response();
        }
    };
    let most = config.limits.max_message_bytes as usize;
    let slot = peer.slot;
    let awaited_at_shutdown = app.services.tasks.token();
    upgrade.read_buffer_size(READ_BUFFER_BYTES).max_message_size(most).max_frame_size(most).on_upgrade(
        move |socket| {
            let socket = Box::new(socket);
            async move {
                session::run(socket, &app, &permit).await;
                drop((slot, awaited_at_shutdown));
            }
        },
    )
}
