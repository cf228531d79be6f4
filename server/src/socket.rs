//! One WebSocket: framing, keep-alive pings, rate limiting and the closing handshake.

use std::pin::Pin;
use std::sync::LazyLock;
use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, Utf8Bytes, WebSocket, close_code};
use sapper_protocol::{ClientMessage, DEAD_AFTER, Envelope, ErrorCode, PING_AFTER, Refusal, RequestId};
use tokio::time::{Instant, Sleep, sleep, timeout};
use tokio_tungstenite::tungstenite;

use crate::Limits;
use crate::room::Frame;
use crate::token_bucket::TokenBucket;

/// Requests are small. The library's default would cost 128 KiB per connection, and it zeroes the
/// buffer before each read.
pub(crate) const READ_BUFFER_BYTES: usize = 256;

/// How long a closing socket lingers. Dropping it with unread input could lose the close frame.
const LINGER: Duration = Duration::from_secs(1);

/// Pings are aligned to this interval so that they are sent in batches: a wake-up costs more than a ping.
const PING_GRID: Duration = Duration::from_millis(100);

/// A connection is closed for flooding once its rate-limited messages add up to this many bursts.
const FLOOD_BURSTS: u32 = 4;

/// Why a connection ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CloseReason {
    Gone,
    Stopping,
    TooLong,
    NotText,
    Flood,
    NoHello,
    Replaced,
    TooSlow,
    RoomLost,
    Kicked,
    Renamed,
}

impl CloseReason {
    fn close_frame(self) -> Option<CloseFrame> {
        let (code, reason) = match self {
            Self::Gone => return None,
            Self::Stopping => (close_code::AWAY, "the server is stopping"),
            Self::TooLong => (close_code::SIZE, "the message is too long"),
            Self::NotText => (close_code::INVALID, "the text is not UTF-8"),
            Self::Flood => (close_code::POLICY, "too many messages"),
            Self::NoHello => (close_code::POLICY, "no valid hello"),
            Self::Replaced => (close_code::NORMAL, "replaced by another connection"),
            Self::TooSlow => (close_code::AGAIN, "too far behind the room"),
            Self::Kicked => (close_code::POLICY, "disconnected by the operator"),
            Self::Renamed => (close_code::AGAIN, "renamed by the operator"),
            Self::RoomLost => (close_code::AGAIN, "the room is unavailable"),
        };
        Some(CloseFrame { code, reason: reason.into() })
    }
}

/// What [`Socket::listen`] returns.
pub(crate) enum SocketEvent {
    Message(Incoming),
    Silence,
}

/// A received message that has not been decoded yet.
pub(crate) struct Incoming {
    /// `None` for a binary frame.
    text: Option<Utf8Bytes>,
    /// Whether the message is within the connection's rate limit.
    is_allowed: bool,
}

impl Incoming {
    pub(crate) fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    pub(crate) fn decode(self) -> Envelope<Result<ClientMessage, Refusal>> {
        let binary =
            || Envelope { message: Err(ErrorCode::BadMessage.because("send JSON in text frames")), id: None };
        let mut decoded = self.text().map_or_else(binary, ClientMessage::decode);
        if !self.is_allowed {
            decoded.message = Err(ErrorCode::RateLimited.because("too many messages; slow down"));
        }
        decoded
    }
}

/// A WebSocket with keep-alive pings and an optional rate limit.
pub(crate) struct Socket {
    /// Boxed, since every future that it is moved through would reserve space for it.
    inner: Box<WebSocket>,
    last_heard: Instant,
    ping_timer: Pin<Box<Sleep>>,
    /// Token buckets for messages and for refused messages. Emptying the second closes the connection.
    rate: Option<(TokenBucket, TokenBucket)>,
}

impl Socket {
    /// Without `limits`, the peer is not rate-limited.
    pub(crate) fn new(inner: Box<WebSocket>, limits: Option<&Limits>) -> Self {
        let rate = limits.map(|limits| {
            let allow = |burst| TokenBucket::new(limits.messages_per_second, Duration::from_secs(1), burst);
            (allow(limits.message_burst), allow(limits.message_burst.saturating_mul(FLOOD_BURSTS)))
        });
        Self { inner, last_heard: Instant::now(), ping_timer: Box::pin(sleep(PING_AFTER)), rate }
    }

    /// Waits for a message or the ping timer. Cancel-safe. Unless `reading`, input stays in the
    /// socket, which applies TCP backpressure to the sender.
    pub(crate) async fn listen(&mut self, reading: bool) -> Result<SocketEvent, CloseReason> {
        loop {
            let message = tokio::select! {
                biased;
                message = self.inner.recv(), if reading => message.ok_or(CloseReason::Gone)?.map_err(close_reason_of)?,
                () = &mut self.ping_timer => return Ok(SocketEvent::Silence),
            };
            self.last_heard = Instant::now();
            let is_allowed = self.spend()?;
            let text = match message {
                Message::Text(text) => Some(text),
                Message::Binary(_) => None,
                Message::Ping(_) | Message::Pong(_) | Message::Close(_) => continue,
            };
            return Ok(SocketEvent::Message(Incoming { text, is_allowed }));
        }
    }

    /// Handles [`SocketEvent::Silence`]: pings a quiet peer, and gives up on a dead one.
    pub(crate) async fn keep_alive(&mut self) -> Result<(), CloseReason> {
        let silence = self.last_heard.elapsed();
        if silence >= DEAD_AFTER {
            return Err(CloseReason::Gone);
        }
        let is_quiet = silence >= PING_AFTER;
        let next = if is_quiet { Instant::now() + PING_AFTER } else { self.last_heard + PING_AFTER };
        self.ping_timer.as_mut().reset(on_ping_grid(next).min(self.last_heard + DEAD_AFTER));
        if is_quiet { self.write(Message::Ping(Default::default())).await } else { Ok(()) }
    }

    /// All recipients share one frame, so a reply's request id is spliced in here.
    pub(crate) async fn send(&mut self, frame: Frame, id: Option<RequestId>) -> Result<(), CloseReason> {
        let frame = id.map(|id| frame.with_field("id", &id.to_string())).unwrap_or(frame);
        self.write(Message::Text(frame.0)).await
    }

    pub(crate) async fn close(&mut self, end: CloseReason) {
        let Some(frame) = end.close_frame() else { return };
        let farewell = async {
            self.inner.send(Message::Close(Some(frame))).await.ok()?;
            while self.inner.recv().await?.is_ok() {}
            Some(())
        };
        let _ = timeout(LINGER, farewell).await;
        if matches!(end, CloseReason::TooLong | CloseReason::NotText) {
            // The library stops reading after an error, so sleep instead of awaiting the peer's close frame.
            sleep(LINGER).await;
        }
    }

    async fn write(&mut self, message: Message) -> Result<(), CloseReason> {
        let sent = tokio::time::timeout_at(self.last_heard + DEAD_AFTER, self.inner.send(message)).await;
        sent.ok().and_then(Result::ok).ok_or(CloseReason::Gone)
    }

    fn spend(&mut self) -> Result<bool, CloseReason> {
        let Some((messages, refusals)) = &mut self.rate else { return Ok(true) };
        if messages.spend() { Ok(true) } else { refusals.spend().then_some(false).ok_or(CloseReason::Flood) }
    }
}

/// Rounds `time` up to the next multiple of [`PING_GRID`].
fn on_ping_grid(time: Instant) -> Instant {
    static FIRST: LazyLock<Instant> = LazyLock::new(Instant::now);
    let past_grid = time.duration_since(*FIRST).as_nanos() % PING_GRID.as_nanos();
    time + PING_GRID - Duration::from_nanos(past_grid as u64)
}

fn close_reason_of(error: axum::Error) -> CloseReason {
    match error.into_inner().downcast_ref() {
        Some(tungstenite::Error::Capacity(_)) => CloseReason::TooLong,
        Some(tungstenite::Error::Utf8(_)) => CloseReason::NotText,
        _ => CloseReason::Gone,
    }
}
