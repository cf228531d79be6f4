//! The queue from a room to one connection. It avoids Tokio's channel, which takes 3 KiB per connection.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::extract::ws::Utf8Bytes;
use futures_channel::mpsc;
use futures_util::StreamExt;
use sapper_protocol::{Refusal, ServerMessage};
use serde::{Deserialize, Serialize};
use serde_with::SerializeDisplay;

use crate::json;

/// A connection with this many bytes queued is dropped. It gets a snapshot when it reconnects.
const BACKLOG_BYTES: usize = 1 << 20;

/// Added to the backlog on overflow. It is so large that draining the queue never brings the
/// backlog back under the limit.
const OVERFLOWED: usize = usize::MAX / 2;

/// A message as JSON. Clones share the text, so a view is serialised once for all who see it.
#[derive(Clone, Debug, SerializeDisplay, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Frame(pub(crate) Utf8Bytes);

impl Frame {
    /// A copy with one more key. `value` must already be JSON.
    pub(crate) fn with_field(&self, key: &str, value: &str) -> Self {
        [self.strip_suffix('}').unwrap_or(self), ",\"", key, "\":", value, "}"].concat().into()
    }
}

impl From<String> for Frame {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl Deref for Frame {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

pub(crate) fn frame(message: &ServerMessage) -> Frame {
    json(message).into()
}

/// A message from a room to one connection.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mail {
    /// Something that the connection did not ask for.
    News(Frame),
    /// The answer to its request. `None` is a plain `ok`.
    Reply(Result<Option<Frame>, Refusal>),
    /// The connection is no longer in the room.
    Evicted(Refusal),
    /// The connection fell too far behind, and mail was dropped.
    Overflowed,
}

impl Mail {
    fn bytes(&self) -> usize {
        match self {
            Self::News(frame) | Self::Reply(Ok(Some(frame))) => frame.len(),
            _ => 0,
        }
    }
}

/// The room's end of the queue. Sending never blocks.
#[derive(Clone, Debug)]
pub(crate) struct Outbox {
    sender: mpsc::UnboundedSender<Mail>,
    backlog: Arc<AtomicUsize>,
}

/// The connection's end of the queue.
#[derive(Debug)]
pub(crate) struct Mailbox {
    receiver: mpsc::UnboundedReceiver<Mail>,
    backlog: Arc<AtomicUsize>,
}

pub(crate) fn channel() -> (Outbox, Mailbox) {
    let (sender, receiver) = mpsc::unbounded();
    let backlog = Arc::<AtomicUsize>::default();
    (Outbox { sender, backlog: backlog.clone() }, Mailbox { receiver, backlog })
}

impl Outbox {
    pub(crate) fn send(&self, mail: Mail) {
        let (mail, bytes) = match self.backlog.load(Ordering::Relaxed) {
            ..BACKLOG_BYTES => {
                let bytes = mail.bytes();
                (mail, bytes)
            }
            backlog if backlog < OVERFLOWED => (Mail::Overflowed, OVERFLOWED),
            _ => return,
        };
        self.backlog.fetch_add(bytes, Ordering::Relaxed);
        // A closed mailbox needs no handling here: its connection sends the room a disconnect.
        let _ = self.sender.unbounded_send(mail);
    }
}

impl Mailbox {
    /// `None` once the room has stopped.
    pub(crate) async fn receive(&mut self) -> Option<Mail> {
        let mail = self.receiver.next().await?;
        self.backlog.fetch_sub(mail.bytes(), Ordering::Relaxed);
        Some(mail)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_reader_that_keeps_up_gets_everything_and_one_that_stalls_is_cut_off() {
        let news = || Mail::News("x".repeat(BACKLOG_BYTES / 4).into());
        let (outbox, mut mailbox) = channel();
        for _ in 0..20 {
            outbox.send(news());
            assert!(matches!(mailbox.receive().await, Some(Mail::News(_))));
        }
        (0..20).for_each(|_| outbox.send(news()));
        for _ in 0..4 {
            assert!(matches!(mailbox.receive().await, Some(Mail::News(_))));
        }
        outbox.send(news());
        drop(outbox);
        assert!(matches!(mailbox.receive().await, Some(Mail::Overflowed)));
        assert!(mailbox.receive().await.is_none());
    }
}
