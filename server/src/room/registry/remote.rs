//! A place in a room that another node drives. To its connection it is like any other.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use rustls::ClientConfig;
use sapper_protocol::{DEAD_AFTER, ErrorCode, Refusal};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::client::ClientRequestBuilder;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{Connector, MaybeTlsStream, WebSocketStream, connect_async_tls_with_config};

use super::ends::{Commands, Handle};
use super::{Entered, Presence};
use crate::room::Intent;
use crate::room::audience::Ticket;
use crate::room::hop::{HOP_ROUTE, Knock, Relayed};
use crate::room::mail::{self, Outbox};
use crate::room::task::Command;
use crate::server::Services;
use crate::store::{NodeAddress, Owner};
use crate::{json, trust};

const READ_BUFFER_BYTES: usize = 512;
const KNOCK_PATIENCE: Duration = Duration::from_secs(5);

/// Other quick matches wait meanwhile, and there are other rooms.
const MATCH_PATIENCE: Duration = Duration::from_secs(1);

static TLS: LazyLock<Option<Arc<ClientConfig>>> =
    LazyLock::new(|| trust::client_config(None).ok().map(Arc::new));

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Why there is no word from a room's owner.
#[derive(Debug, thiserror::Error)]
pub(super) enum HopError {
    #[error(transparent)]
    Socket(#[from] Error),
    #[error("it has closed the connection, or does not answer")]
    Silent,
    #[error("its message cannot be read: {0}")]
    Unreadable(#[from] serde_json::Error),
}

/// The inner result is the owner's answer.
pub(super) async fn enter(
    services: &Arc<Services>,
    owner: &Owner,
    knock: &Knock,
) -> Result<Result<Entered, Refusal>, HopError> {
    let patience = if knock.intent == Intent::PlayOnly { MATCH_PATIENCE } else { KNOCK_PATIENCE };
    let (socket, number, snapshot) = tokio::select! {
        answer = timeout(patience, dial(owner, knock)) => match answer.map_err(|_| HopError::Silent)?? {
            (socket, Relayed::Entered(number, snapshot)) => (socket, number, snapshot),
            (_, Relayed::Refused(refusal)) => return Ok(Err(refusal)),
            _ => return Err(HopError::Silent),
        },
        () = services.store.cluster().departure(owner) => return Err(HopError::Silent),
    };
    let ((room, commands), (outbox, mailbox)) = (Handle::new(), mail::channel());
    let ticket = Ticket { player: knock.visitor.player, number, serial: 0 };
    let presence = Presence { code: knock.room, ticket, room: room.clone(), mailbox };
    let (shared, owner) = (services.clone(), owner.clone());
    services.spawn(async move {
        let cause = tokio::select! {
            biased;
            stopped = pass_on(socket, commands, &outbox) => stopped.ok().flatten(),
            () = shared.store.cluster().departure(&owner) => None,
        };
        let lost =
            "the room is moving to another server; the snapshot that follows shows whether that counted";
        room.stopped_by.get_or_init(|| cause.unwrap_or_else(|| ErrorCode::Internal.because(lost)));
    });
    Ok(Ok((presence, snapshot)))
}

/// Dials this node as the others will. Otherwise only their players would find out that they cannot.
pub(crate) async fn check_own_address(services: Arc<Services>) {
    let Some(own) = services.store.cluster().address() else { return };
    match timeout(KNOCK_PATIENCE, connect(own)).await.unwrap_or(Err(HopError::Silent)) {
        Ok(_) => tracing::info!(advertise = own.url, "this node answers at its address"),
        Err(error) => tracing::error!(
            advertise = own.url,
            %error,
            "this node does not reach itself at its address; unless the others do, correct --advertise"
        ),
    }
}

async fn connect(node: &NodeAddress) -> Result<Socket, HopError> {
    let url = format!("{}{HOP_ROUTE}", node.url.replacen("http", "ws", 1));
    let request = ClientRequestBuilder::new(url.parse().map_err(Error::from)?)
        .with_header("authorization", format!("Bearer {}", node.secret));
    let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
    let tls = TLS.clone().map(Connector::Rustls);
    Ok(connect_async_tls_with_config(request, Some(config), true, tls).await?.0)
}

async fn dial(owner: &Owner, knock: &Knock) -> Result<(Socket, Relayed), HopError> {
    let mut socket = connect(&owner.address).await?;
    socket.send(json(knock).into()).await?;
    let answer = hear(&mut socket).await?;
    Ok((socket, answer))
}

/// Returns why the room has stopped, or nothing once the player has gone.
async fn pass_on(
    mut socket: Socket,
    mut commands: Commands,
    outbox: &Outbox,
) -> Result<Option<Refusal>, HopError> {
    loop {
        tokio::select! {
            command = commands.next() => match command {
                Some(Command::Request(_, request)) => socket.send(json(&request).into()).await?,
                _ => return Ok(None),
            },
            relayed = hear(&mut socket) => match relayed? {
                Relayed::Mail(mail) => outbox.send(mail),
                Relayed::Stopped(cause) => return Ok(Some(cause)),
                Relayed::Entered(..) | Relayed::Refused(_) => return Err(HopError::Silent),
            },
        }
    }
}

/// The owner pings a quiet socket, so a long silence means that the way there is cut.
async fn hear(socket: &mut Socket) -> Result<Relayed, HopError> {
    loop {
        let heard = timeout(DEAD_AFTER, socket.next()).await.ok().flatten().ok_or(HopError::Silent)?;
        if let Message::Text(text) = heard? {
            return Ok(serde_json::from_str(&text)?);
        }
    }
}
