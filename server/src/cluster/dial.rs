//! The socket to another node.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use rustls::ClientConfig;
use sapper_protocol::DEAD_AFTER;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::client::ClientRequestBuilder;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{Connector, MaybeTlsStream, WebSocketStream, connect_async_tls_with_config};

use super::{HOP_ROUTE, OwnerMessage};
use crate::room::JoinRequest;
use crate::services::Services;
use crate::store::{NodeAddress, Owner};
use crate::{json, tls_client_config};

const READ_BUFFER_BYTES: usize = 512;
pub(super) const JOIN_TIMEOUT: Duration = Duration::from_secs(5);

static TLS: LazyLock<Option<Arc<ClientConfig>>> =
    LazyLock::new(|| tls_client_config(None).ok().map(Arc::new));

pub(super) type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Why a room's owner did not answer.
#[derive(Debug, thiserror::Error)]
pub(super) enum HopError {
    #[error(transparent)]
    Socket(#[from] Error),
    #[error("it has closed the connection, or does not answer")]
    Silent,
    #[error("its message cannot be read: {0}")]
    Unreadable(#[from] serde_json::Error),
}

/// Dials this node's advertised address, so that a wrong one is logged here before it fails the
/// players of other nodes.
pub(crate) async fn check_own_address(services: Arc<Services>) {
    let Some(own) = services.store.cluster().address() else { return };
    match timeout(JOIN_TIMEOUT, connect(own)).await.unwrap_or(Err(HopError::Silent)) {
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

pub(super) async fn dial(owner: &Owner, join: &JoinRequest) -> Result<(Socket, OwnerMessage), HopError> {
    let mut socket = connect(&owner.address).await?;
    socket.send(json(join).into()).await?;
    let answer = hear(&mut socket).await?;
    Ok((socket, answer))
}

/// Receives the next message. The owner pings an idle socket, so a timeout means that the link is down.
pub(super) async fn hear(socket: &mut Socket) -> Result<OwnerMessage, HopError> {
    loop {
        let heard = timeout(DEAD_AFTER, socket.next()).await.ok().flatten().ok_or(HopError::Silent)?;
        if let Message::Text(text) = heard? {
            return Ok(serde_json::from_str(&text)?);
        }
    }
}
