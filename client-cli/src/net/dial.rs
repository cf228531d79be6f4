//! Opens a WebSocket: over TCP, over TLS, or inside this process.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rustls::pki_types::ServerName;
use sapper_server::{Server, tls_client_config};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_tungstenite::tungstenite::ClientRequestBuilder;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config, tungstenite};

use super::NetError;
use crate::address::ServerUrl;
use crate::net::hosting::Host;

const OWN: &str = "your own server";
const TIMEOUT: Duration = Duration::from_secs(8);

/// Any byte stream that a WebSocket can run over.
pub(super) trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send> Stream for S {}

pub(super) type Socket = WebSocketStream<Box<dyn Stream>>;

/// How to connect to a server.
#[derive(Clone)]
pub(crate) enum Route {
    InProcess(Arc<Server>),
    Hosted(Arc<Host>),
    Remote { server: ServerUrl, ca: Option<PathBuf> },
}

impl Route {
    pub(super) async fn dial(&self) -> Result<Socket, NetError> {
        let in_process =
            async |server: &Server| handshake("ws://localhost/ws", Box::new(server.connect()), OWN).await;
        let remote = async |server: &ServerUrl, ca| {
            timeout(TIMEOUT, dial_remote(server, ca))
                .await
                .unwrap_or_else(|_| Err(unreachable(server, "no answer")))
        };
        match self {
            Self::InProcess(server) => in_process(server).await,
            Self::Remote { server, ca } => remote(server, ca.as_deref()).await,
            Self::Hosted(host) => match host.own_server().map_err(|error| unreachable(OWN, error))? {
                Some(server) => in_process(server).await,
                None => {
                    remote(
                        &ServerUrl::on_this_machine(host.listen())
                            .map_err(|error| unreachable(OWN, error))?,
                        None,
                    )
                    .await
                }
            },
        }
    }
}

/// Follows a redirect to https on the same host. Any other would hand the token to another server.
async fn dial_remote(server: &ServerUrl, ca: Option<&Path>) -> Result<Socket, NetError> {
    match dial_once(server, ca).await {
        Err(NetError::Moved { to, .. })
            if let Ok(to) = to.parse::<ServerUrl>()
                && to.is_secure()
                && !server.is_secure()
                && to.host() == server.host() =>
        {
            dial_once(&to, ca).await
        }
        outcome => outcome,
    }
}

async fn dial_once(server: &ServerUrl, ca: Option<&Path>) -> Result<Socket, NetError> {
    let tcp = TcpStream::connect((server.host(), server.port()))
        .await
        .map_err(|error| unreachable(server, error))?;
    tcp.set_nodelay(true).map_err(|error| unreachable(server, error))?;
    let stream: Box<dyn Stream> =
        if server.is_secure() { secure(tcp, server, ca).await? } else { Box::new(tcp) };
    handshake(&server.socket_url(), stream, &server.to_string()).await
}

async fn secure(tcp: TcpStream, server: &ServerUrl, ca: Option<&Path>) -> Result<Box<dyn Stream>, NetError> {
    let config = tls_client_config(ca)?;
    let name = ServerName::try_from(server.host().to_owned()).map_err(|error| unreachable(server, error))?;
    match TlsConnector::from(Arc::new(config)).connect(name, tcp).await {
        Ok(stream) => Ok(Box::new(stream)),
        Err(error) => Err(match error.get_ref().and_then(|inner| inner.downcast_ref()) {
            Some(rustls::Error::InvalidCertificate(_)) => {
                let advice = match ca {
                    Some(_) => {
                        "it needs a certificate for this name that is not marked as an authority, signed by the one given"
                    }
                    None => "for a private certificate, give its authority with --ca FILE",
                };
                NetError::Untrusted { server: server.to_string(), cause: error.to_string(), advice }
            }
            _ => unreachable(server, format_args!("TLS failed: {error}")),
        }),
    }
}

async fn handshake(url: &str, stream: Box<dyn Stream>, server: &str) -> Result<Socket, NetError> {
    let config = WebSocketConfig::default().read_buffer_size(4096).max_message_size(Some(8 << 20));
    let request = ClientRequestBuilder::new(url.parse().map_err(|error| unreachable(server, error))?)
        .with_header("user-agent", concat!("sapper/", env!("CARGO_PKG_VERSION")));
    match client_async_with_config(request, stream, Some(config)).await {
        Ok((socket, _)) => Ok(socket),
        Err(tungstenite::Error::Http(response))
            if response.status().is_redirection()
                && let Some(to) = response
                    .headers()
                    .get("location")
                    .and_then(|to| to.to_str().ok()?.parse::<ServerUrl>().ok()) =>
        {
            Err(NetError::Moved { server: server.into(), to: to.to_string() })
        }
        Err(tungstenite::Error::Http(response)) => {
            let body = String::from_utf8_lossy(response.body().as_deref().unwrap_or_default());
            Err(match (response.status().as_u16(), body.trim()) {
                (429 | 503, reason) if !reason.is_empty() && !reason.contains('<') => {
                    NetError::TurnedAway { server: server.into(), answer: reason.chars().take(200).collect() }
                }
                // A proxy or a tunnel with nothing behind it, or some other site.
                _ => unreachable(server, format_args!("no Sapper server answered: {}", response.status())),
            })
        }
        Err(tungstenite::Error::Protocol(tungstenite::error::ProtocolError::HttparseError(_))) => {
            Err(NetError::TurnedAway {
                server: server.into(),
                answer: "it does not speak plain HTTP; try https://".into(),
            })
        }
        Err(error) => Err(unreachable(server, error)),
    }
}

fn unreachable(server: &(impl ToString + ?Sized), cause: impl ToString) -> NetError {
    NetError::Unreachable { server: server.to_string(), cause: cause.to_string() }
}
