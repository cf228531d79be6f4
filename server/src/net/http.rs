//! The routes.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{FromRequestParts, Request, State, WebSocketUpgrade};
use axum::http::header::{CONNECTION, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use tokio::time::timeout;

use super::headers::{client_address, is_origin_allowed, tunnelled_address};
use super::limiter::{LimitReached, Peer, Permit, Rate};
use super::{AppState, board_files, pages, session};
use crate::cluster::{self, HOP_ROUTE};
use crate::origin::Origin;
use crate::services::Services;
use crate::socket::READ_BUFFER_BYTES;

const HEALTH_TIMEOUT: Duration = Duration::from_secs(3);

pub(crate) fn routes(app: Arc<AppState>) -> Router {
    Router::new()
        .merge(pages::routes())
        .merge(board_files::routes())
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

/// Extracts the permit of whoever makes the request, be they behind a trusted proxy or not.
pub(super) struct Client(pub(super) Arc<Permit>);

impl FromRequestParts<Arc<AppState>> for Client {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<AppState>) -> Result<Self, Response> {
        let Extension(peer) =
            Extension::<Peer>::from_request_parts(parts, app).await.map_err(IntoResponse::into_response)?;
        let forwarded = || {
            let address = if peer.is_tunnel {
                tunnelled_address(&parts.headers)
            } else {
                client_address(&app.services.config, peer.address, &parts.headers)
            };
            app.limiter
                .permit(address)
                .map(Arc::new)
                .inspect_err(|busy| app.access_log.refused(None, address, busy))
        };
        peer.permit.and_then(|own| own.map_or_else(forwarded, Ok)).map(Self).map_err(|busy| {
            app.services.metrics.connections_refused.inc();
            busy.into_response()
        })
    }
}

/// An extractor that counts a request against its address's limit for utility routes.
pub(super) struct RateLimited(pub(super) Origin);

impl FromRequestParts<Arc<AppState>> for RateLimited {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<AppState>) -> Result<Self, Response> {
        let Client(permit) = Client::from_request_parts(parts, app).await?;
        permit
            .spend(Rate::Utilities)
            .map(|()| Self(permit.origin()))
            .map_err(|refusal| (StatusCode::TOO_MANY_REQUESTS, refusal.message).into_response())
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

async fn health(State(app): State<Arc<AppState>>, _: RateLimited) -> (StatusCode, String) {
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
    Client(permit): Client,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let config = &app.services.config;
    if !is_origin_allowed(config, app.services.public_url().as_ref(), &headers) {
        return (StatusCode::FORBIDDEN, "pages of that origin may not connect here\n").into_response();
    }
    // A load balancer then tries another node.
    if !app.services.store.cluster().lease().is_live() {
        return (StatusCode::SERVICE_UNAVAILABLE, "the server cannot reach its database\n").into_response();
    }
    let most = config.limits.max_message_bytes as usize;
    let slot = peer.slot;
    let awaited_at_shutdown = app.services.tasks.token();
    upgrade.read_buffer_size(READ_BUFFER_BYTES).max_message_size(most).max_frame_size(most).on_upgrade(
        async move |socket| {
            let socket = Box::new(socket);
            // A task of its own, since axum's would hold the handshake's memory for as long as the session.
            tokio::spawn(async move {
                session::run(socket, &app, &permit, peer.is_tunnel).await;
                drop((slot, awaited_at_shutdown));
            });
        },
    )
}
