//! One WebSocket: its frames, its pulse, its rate and its close.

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

/// Requests are small. The library's default would cost 128 KiB a connection, and it clears
/// the buffer before each read.
pub(crate) const READ_BUFFER_BYTES: usize = 256;

/// How long a closed socket is kept. Dropping it with input unread could destroy the close frame.
const LINGER: Duration = Duration::from_secs(1);

/// Quiet connections are pinged together this often, since waking costs more than a ping.
const PING_GRID: Duration = Duration::from_millis(100);

/// How many bursts' worth of refusals make a sustained flood.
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
            Self::RoomLost => (close_code::AGAIN, "the room is unavailable"),
        };
        Some(CloseFrame { code, reason: reason.into() })
    }
}

/// What [`Socket::listen`] woke for.
pub(crate) enum SocketEvent {
    Message(Incoming),
    Silence,
}

pub(crate) struct Incoming {
    /// Unless the frame is binary.
    text: Option<Utf8Bytes>,
    /// Whether it is within the connection's rate.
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

pub(crate) struct Socket {
    /// Boxed, since each future that it passes through keeps space for it.
    inner: Box<WebSocket>,
    last_heard: Instant,
    ping_timer: Pin<Box<Sleep>>,
    /// For messages, and for refusals before the connection is closed.
    rate: Option<(TokenBucket, TokenBucket)>,
}

impl Socket {
    /// Without `limits` it may send at any rate.
    pub(crate) fn new(inner: Box<WebSocket>, limits: Option<&Limits>) -> Self {
        let rate = limits.map(|limits| {
            let allow = |burst| TokenBucket::new(limits.messages_per_second, Duration::from_secs(1), burst);
            (allow(limits.message_burst), allow(limits.message_burst.saturating_mul(FLOOD_BURSTS)))
        });
        Self { inner, last_heard: Instant::now(), ping_timer: Box::pin(sleep(PING_AFTER)), rate }
    }

    /// Safe to cancel. Unless `reading`, input is left in the socket, which slows its sender down.
    pub(crate) async fn listen(&mut self, reading: bool) -> Result<SocketEvent, CloseReason> {
        loop {
            let message = tokio::select! {
                biased;
                message = self.inner.recv(), if reading => message.ok_or(CloseReason::Gone)?.map_err(end_of)?,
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

    /// Answers [`SocketEvent::Silence`]: pings a quiet peer, and gives up on a dead one.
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

    /// A frame is shared by all who get it, so the id of the one who asked is spliced in here.
    pub(crate) async fn send(&mut self, frame: Frame, id: Option<RequestId>) -> Result<(), CloseReason> {
        let frame = id.map_or(frame.clone(), |id| frame.with_field("id", &id.to_string()));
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
            // After an error the library reads no more, so the peer's answer cannot be awaited.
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

/// The first beat after `time`.
fn on_ping_grid(time: Instant) -> Instant {
    static FIRST: LazyLock<Instant> = LazyLock::new(Instant::now);
    let past_a_beat = time.duration_since(*FIRST).as_nanos() % PING_GRID.as_nanos();
    time + PING_GRID - Duration::from_nanos(past_a_beat as u64)
}

fn end_of(error: axum::Error) -> CloseReason {
    match error.into_inner().downcast_ref() {
        Some(tungstenite::Error::Capacity(_)) => CloseReason::TooLong,
        Some(tungstenite::Error::Utf8(_)) => CloseReason::NotText,
        _ => CloseReason::Gone,
    }
}
