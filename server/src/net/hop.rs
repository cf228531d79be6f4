//! Serves a player who is connected to another node, in a room that this node drives.

use std::sync::Arc;

use axum::Extension;
use axum::extract::ws::WebSocket;
use axum::extract::{State, WebSocketUpgrade};
use axum::http::header::AUTHORIZATION;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use subtle::ConstantTimeEq;

use super::Site;
use super::gate::Peer;
use super::socket::{End, Heard, READ_BUFFER_BYTES, Socket};
use crate::json;
use crate::room::{NotEntered, Relayed};

/// Without the secret the route does not exist.
pub(super) async fn upgrade(
    State(site): State<Arc<Site>>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let secret = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
    let secrets = secret.zip(site.services.store.cluster().address());
    if !secrets.is_some_and(|(given, own)| given.as_bytes().ct_eq(own.secret.as_bytes()).into()) {
        return StatusCode::NOT_FOUND.into_response();
    }
    // All of a node's players come from its one address, so this counts against the whole only.
    let place = peer.place;
    upgrade.read_buffer_size(READ_BUFFER_BYTES).on_upgrade(async move |socket| {
        site.services.metrics.hops.inc();
        let end =
            site.services.stopping.child_token().run_until_cancelled(Box::pin(serve(socket, &site))).await;
        site.services.metrics.hops.dec();
        tracing::debug!(?end, "a hop ended");
        drop(place);
    })
}

async fn serve(socket: WebSocket, site: &Site) -> Result<(), End> {
    let mut socket = Socket::new(socket.into(), None);
    let knock = loop {
        let heard = socket.listen(true).await?;
        if let Some(knock) = read(&mut socket, heard).await? {
            break knock;
        }
    };
    let (mut presence, snapshot) = match site.rooms.enter_here(&knock).await {
        Ok(entered) => entered,
        Err(NotEntered::Refused(refusal)) => return tell(&mut socket, Relayed::Refused(refusal)).await,
        // The other node looks the owner up again.
        Err(NotEntered::Elsewhere(_)) => return Ok(()),
    };
    tell(&mut socket, Relayed::Entered(presence.recency(), snapshot)).await?;
    loop {
        tokio::select! {
            mail = presence.receive() => match mail {
                Ok(mail) => tell(&mut socket, Relayed::Mail(mail)).await?,
                Err(cause) => return tell(&mut socket, Relayed::Stopped(cause)).await,
            },
            heard = socket.listen(true) => {
                read(&mut socket, heard?).await?.into_iter().for_each(|request| presence.ask(request));
            }
        }
    }
}

async fn read<T: DeserializeOwned>(socket: &mut Socket, heard: Heard) -> Result<Option<T>, End> {
    match heard {
        Heard::Message(incoming) => {
            incoming.text().and_then(|text| serde_json::from_str(text).ok()).ok_or(End::NotText)
        }
        Heard::Silence => socket.check_pulse().await.map(|()| None),
    }
}

async fn tell(socket: &mut Socket, relayed: Relayed) -> Result<(), End> {
    socket.send(json(&relayed).into(), None).await
}
