//! Accepts connections and serves HTTP on them. `axum::serve` has no connection limits or timeouts.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::headers::is_trusted_proxy;
use super::limiter::Peer;
use super::{AppState, http};
use crate::services::Services;
use crate::tls::Tls;

/// A listen backlog large enough for everyone to reconnect at once after a restart.
const BACKLOG: u32 = 4096;
const MAX_HEADER_BYTES: usize = 32 * 1024;

/// Caps connections to the metrics port, so that they cannot use up the players' file descriptors.
const MAX_SCRAPERS: usize = 16;

/// How long a connection may stay open without upgrading to a WebSocket.
const HTTP_LIFETIME: Duration = Duration::from_secs(120);

/// A port cannot be listened on.
#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {address}: {}", if self.is_in_use() { "the port is in use".into() } else { cause.to_string() })]
pub struct ListenError {
    address: SocketAddr,
    cause: io::Error,
}

impl ListenError {
    fn is_in_use(&self) -> bool {
        self.cause.kind() == io::ErrorKind::AddrInUse
    }
}

/// Opens a port for [`crate::Server::serve`]. Needs a Tokio runtime.
pub fn listen(address: SocketAddr) -> Result<TcpListener, ListenError> {
    let open = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Windows, `SO_REUSEADDR` would let the server bind a port that another program is using.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    open().map_err(|cause| ListenError { address, cause })
}

/// Where a connection comes from.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub(crate) address: IpAddr,
    /// It is a tunnel program, which carries other people's connections.
    pub(crate) is_tunnel: bool,
}

pub(crate) async fn accept(listener: TcpListener, tls: Option<Tls>, is_tunnel: bool, app: Arc<AppState>) {
    let routes = http::routes(app.clone());
    if let Some(tls) = &tls {
        app.services.spawn(tls.clone().follow_renewals());
    }
    loop {
        let (stream, address) = next(&listener).await;
        admit(stream, Source { address: address.ip(), is_tunnel }, tls.clone(), &app, routes.clone());
    }
}

/// Serves one connection in its own task. One that is over a limit is served only a refusal.
pub(crate) fn admit(
    stream: impl Stream,
    Source { address, is_tunnel }: Source,
    tls: Option<Tls>,
    app: &AppState,
    routes: Router,
) {
    let AppState { services, limiter, .. } = app;
    let permit = (!is_tunnel && !is_trusted_proxy(&services.config, address))
        .then(|| limiter.permit(address).map(Arc::new));
    let (permit, slot) = match permit.transpose().and_then(|permit| Ok((permit, limiter.slot()?))) {
        Ok((permit, slot)) => (Ok(permit), slot),
        Err(busy) => {
            services.metrics.connections_refused.inc();
            app.access_log.refused(None, address, busy);
            let Some(slot) = limiter.refusal_slot() else { return };
            (Err(busy), slot)
        }
    };
    let peer = Peer { address, is_tunnel, permit, slot: Arc::new(slot) };
    let time_limit = header_time(services);
    match tls {
        None => services.spawn(serve_http(stream, routes, peer, time_limit)),
        Some(Tls { acceptor, .. }) => services.spawn(async move {
            if let Ok(Ok(stream)) = timeout(time_limit, acceptor.accept(stream)).await {
                serve_http(stream, routes, peer, time_limit).await;
            }
        }),
    }
}

pub(crate) async fn accept_scrapes(listener: TcpListener, services: Arc<Services>) {
    let routes = http::metrics_route(services.clone());
    let slots = Arc::new(Semaphore::new(MAX_SCRAPERS));
    loop {
        let (stream, _) = next(&listener).await;
        if let Ok(slot) = slots.clone().try_acquire_owned() {
            services.spawn(serve_http(stream, routes.clone(), Arc::new(slot), header_time(&services)));
        }
    }
}

/// A byte stream that HTTP is served on: TCP, TLS or an in-process pipe.
pub(crate) trait Stream: AsyncRead + AsyncWrite + Unpin + Send + 'static {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send + 'static> Stream for S {}

async fn next(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    loop {
        match listener.accept().await {
            Ok((stream, address)) if stream.set_nodelay(true).is_ok() => return (stream, address),
            Ok(_) => {}
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
            Err(error) => {
                // Most likely out of file descriptors, which an immediate retry would not fix.
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

fn header_time(services: &Services) -> Duration {
    Duration::from_secs(services.config.limits.header_seconds.into())
}

/// Adds `context` to every request's extensions, for its handler.
async fn serve_http(
    stream: impl Stream,
    routes: Router,
    context: impl Clone + Send + Sync + 'static,
    time_limit: Duration,
) {
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(context.clone());
        routes.call(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(time_limit)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    if let Ok(Err(error)) = timeout(time_limit + HTTP_LIFETIME, connection).await {
        tracing::debug!(%error, "an HTTP connection failed");
    }
}
