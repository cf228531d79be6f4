//! The owner's end of a hop: serves a player who is connected to another node.

use axum::extract::ws::WebSocket;
use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use serde::de::DeserializeOwned;
use subtle::ConstantTimeEq;

use super::{OwnerMessage, RoomRouter};
use crate::json;
use crate::room::NotEntered;
use crate::services::Services;
use crate::socket::{CloseReason, Socket, SocketEvent};

/// Whether the request carries this node's secret, which only the other nodes can have read.
pub(crate) fn is_from_another_node(services: &Services, headers: &HeaderMap) -> bool {
    let secret = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
    let secrets = secret.zip(services.store.cluster().address());
    secrets.is_some_and(|(given, own)| given.as_bytes().ct_eq(own.secret.as_bytes()).into())
}

pub(crate) async fn serve(socket: WebSocket, rooms: &RoomRouter) {
    let services = &rooms.services;
    services.metrics.hops.inc();
    let end = services.stopping.child_token().run_until_cancelled(Box::pin(relay(socket, rooms))).await;
    services.metrics.hops.dec();
    tracing::debug!(?end, "a hop ended");
}

async fn relay(socket: WebSocket, rooms: &RoomRouter) -> Result<(), CloseReason> {
    let mut socket = Socket::new(socket.into(), None);
    let join = loop {
        let heard = socket.listen(true).await?;
        if let Some(join) = read(&mut socket, heard).await? {
            break join;
        }
    };
    let (mut connection, snapshot) = match rooms.local.enter_here(&join).await {
        Ok(entered) => entered,
        Err(NotEntered::Refused(refusal)) => return tell(&mut socket, OwnerMessage::Refused(refusal)).await,
        // This node does not own the room. Closing makes the other node look up the owner again.
        Err(NotEntered::Elsewhere(_)) => return Ok(()),
    };
    tell(&mut socket, OwnerMessage::Entered(connection.recency(), snapshot)).await?;
    loop {
        tokio::select! {
            mail = connection.receive() => match mail {
                Ok(mail) => tell(&mut socket, OwnerMessage::Mail(mail)).await?,
                Err(cause) => return tell(&mut socket, OwnerMessage::Stopped(cause)).await,
            },
            heard = socket.listen(true) => {
                if let Some(request) = read(&mut socket, heard?).await? { connection.ask(request); }
            }
        }
    }
}

async fn read<T: DeserializeOwned>(
    socket: &mut Socket,
    heard: SocketEvent,
) -> Result<Option<T>, CloseReason> {
    match heard {
        SocketEvent::Message(incoming) => {
            incoming.text().and_then(|text| serde_json::from_str(text).ok()).ok_or(CloseReason::NotText)
        }
        SocketEvent::Silence => socket.keep_alive().await.map(|()| None),
    }
}

async fn tell(socket: &mut Socket, message: OwnerMessage) -> Result<(), CloseReason> {
    socket.send(json(&message).into(), None).await
}
