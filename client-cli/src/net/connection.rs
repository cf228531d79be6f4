//! One WebSocket connection to a server, with its handshake and keepalive.

use futures_util::{SinkExt, StreamExt};
use sapper_protocol::{
    ClientMessage, DEAD_AFTER, Envelope, PING_AFTER, PROTOCOL, Preferences, RoomCode, ServerMessage,
    Snapshot, Token, WatcherList,
};
use tokio::time::{Instant, timeout_at};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use super::dial::Socket;
use super::old_server::explain_old_server;
use super::{NetError, Route};
use crate::address::ServerUrl;

const GONE: NetError = NetError::Lost("closed the connection");
const SILENT: NetError = NetError::Lost("stopped answering");

/// A connection that has completed the `hello` handshake, with what is needed to reconnect.
pub(crate) struct Connection {
    wire: RawConnection,
    pub(super) route: Route,
    pub(super) name: String,
    pub(crate) token: Token,
    public_url: Option<String>,
    /// Which running server this is, where it was reached through its tunnel.
    pub(super) instance: Option<String>,
    /// The server runs release 1.0.
    pub(crate) is_old: bool,
}

/// A socket that carries JSON messages, and pings the server to detect a dead connection.
struct RawConnection {
    socket: Socket,
    last_heard: Instant,
    has_pinged: bool,
}

impl Connection {
    pub(crate) async fn open(route: Route, name: &str, token: Option<Token>) -> Result<Self, NetError> {
        let mut wire =
            RawConnection { socket: route.dial().await?, last_heard: Instant::now(), has_pinged: false };
        let hello = ClientMessage::Hello { protocol: PROTOCOL, name: name.into(), token };
        let ServerMessage::Welcome { token, public_url, version, instance, .. } = wire.ask(hello).await?
        else {
            return Err(NetError::Unreadable("no welcome".into()));
        };
        if version.is_some() {
            let message =
                ClientMessage::Prefer(Preferences { watchers: WatcherList::Few, ..Default::default() });
            wire.send(&Envelope { message, id: None }).await?;
        }
        Ok(Self { wire, route, name: name.into(), token, public_url, instance, is_old: version.is_none() })
    }

    /// The address that goes into links, if others can reach this server.
    pub(crate) fn public_address(&self) -> Option<ServerUrl> {
        self.public_url.as_ref().and_then(|url| url.parse().ok()).or_else(|| match &self.route {
            Route::Remote { server, .. } => Some(server.clone()),
            Route::Hosted(_) | Route::InProcess(_) => None,
        })
    }

    /// Sends a request and returns its reply, discarding any other messages.
    pub(crate) async fn ask(&mut self, request: ClientMessage) -> Result<ServerMessage, NetError> {
        match self.wire.ask(request).await {
            Err(NetError::Refused(refusal)) if self.is_old => Err(explain_old_server(refusal).into()),
            outcome => outcome,
        }
    }

    /// Sends a request that enters a room.
    pub(crate) async fn enter(&mut self, request: ClientMessage) -> Result<Snapshot, NetError> {
        match self.ask(request).await? {
            ServerMessage::Snapshot(snapshot) => Ok(snapshot),
            _ => Err(NetError::Unreadable("no snapshot".into())),
        }
    }

    /// Rejoins without taking a free seat, so a seat that we have lost meanwhile stays lost.
    pub(crate) async fn come_back(&mut self, room: RoomCode) -> Result<Snapshot, NetError> {
        self.enter(ClientMessage::Join { room: room.to_string(), watch: true }).await
    }

    pub(super) async fn send(&mut self, request: &Envelope<ClientMessage>) -> Result<(), NetError> {
        self.wire.send(request).await
    }

    /// Safe to cancel.
    pub(super) async fn receive(&mut self) -> Result<Envelope<ServerMessage>, NetError> {
        self.wire.receive().await
    }
}

impl RawConnection {
    async fn ask(&mut self, message: ClientMessage) -> Result<ServerMessage, NetError> {
        let is_hello = matches!(message, ClientMessage::Hello { .. });
        self.send(&Envelope { message, id: (!is_hello).then_some(0) }).await?;
        loop {
            match self.receive().await? {
                Envelope { message: ServerMessage::Error(refusal), .. } => return Err(refusal.into()),
                Envelope { message: welcome @ ServerMessage::Welcome { .. }, .. } => return Ok(welcome),
                Envelope { message, id: Some(_) } => return Ok(message),
                _ => {}
            }
        }
    }

    async fn send(&mut self, request: &Envelope<ClientMessage>) -> Result<(), NetError> {
        let json = serde_json::to_string(request).map_err(|error| NetError::Unreadable(error.to_string()))?;
        self.write(Message::text(json)).await
    }

    async fn receive(&mut self) -> Result<Envelope<ServerMessage>, NetError> {
        loop {
            let time_limit = if self.has_pinged { DEAD_AFTER } else { PING_AFTER };
            let Ok(frame) = timeout_at(self.last_heard + time_limit, self.socket.next()).await else {
                if std::mem::replace(&mut self.has_pinged, true) {
                    return Err(SILENT);
                }
                self.write(Message::Ping(Default::default())).await?;
                continue;
            };
            self.last_heard = Instant::now();
            self.has_pinged = false;
            match frame.and_then(Result::ok).ok_or(GONE)? {
                Message::Text(json) => {
                    return serde_json::from_str(&json)
                        .map_err(|error| NetError::Unreadable(error.to_string()));
                }
                Message::Close(Some(close)) if close.code == CloseCode::Away => {
                    return Err(NetError::Stopped);
                }
                _ => {}
            }
        }
    }

    async fn write(&mut self, message: Message) -> Result<(), NetError> {
        timeout_at(self.last_heard + DEAD_AFTER, self.socket.send(message))
            .await
            .or(Err(SILENT))?
            .or(Err(GONE))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tokio_tungstenite::WebSocketStream;
    use tokio_tungstenite::tungstenite::protocol::Role;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_quiet_server_is_pinged_and_a_dead_one_noticed_within_30_seconds() {
        let (ours, theirs) = tokio::io::duplex(1024);
        let socket = Socket::from_raw_socket(Box::new(ours), Role::Client, None).await;
        let mut wire = RawConnection { socket, last_heard: Instant::now(), has_pinged: false };
        let mut server = WebSocketStream::from_raw_socket(theirs, Role::Server, None).await;
        let answer_pings_for_a_while = async {
            for _ in 0..10 {
                assert!(server.next().await.unwrap().unwrap().is_ping());
                server.flush().await.unwrap();
            }
            Instant::now()
        };
        let (heard, died_at) = tokio::join!(wire.receive(), answer_pings_for_a_while);
        assert_eq!(heard.unwrap_err().to_string(), "the server stopped answering");
        assert!((PING_AFTER..Duration::from_secs(30)).contains(&died_at.elapsed()));
    }
}
