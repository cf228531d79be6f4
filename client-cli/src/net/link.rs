//! The task that keeps a client in its room, reconnecting with backoff whenever the connection drops.

use std::time::Duration;

use rand::RngExt;
use sapper_protocol::{ClientMessage, Envelope, ErrorCode, RoomCode, ServerMessage, Snapshot};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};

use super::old_server::explain_old_server;
use super::{Connection, NetError};

const QUEUE: usize = 256;
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(4);

/// What the link's task reports to the session.
#[expect(clippy::large_enum_variant, reason = "the large one is by far the most common")]
pub(super) enum Event {
    Received(Envelope<ServerMessage>),
    /// The connection dropped and the task is reconnecting. The next message is a fresh snapshot.
    Lost(NetError),
    /// Connecting again would not help.
    Ended(NetError),
}

/// A handle to the task that owns the connection. Dropping it ends the task.
pub(crate) struct Link {
    pub(super) requests: mpsc::Sender<Envelope<ClientMessage>>,
    pub(super) events: mpsc::Receiver<Event>,
    task: JoinHandle<Option<()>>,
}

impl Link {
    /// Takes over a connection that has just entered a room.
    pub(crate) fn start(connection: Connection, room: RoomCode) -> Self {
        let (requests, outgoing) = mpsc::channel(QUEUE);
        let (incoming, events) = mpsc::channel(QUEUE);
        Self { task: tokio::spawn(stay_connected(connection, room, outgoing, incoming)), requests, events }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn stay_connected(
    mut connection: Connection,
    room: RoomCode,
    mut requests: mpsc::Receiver<Envelope<ClientMessage>>,
    events: mpsc::Sender<Event>,
) -> Option<()> {
    let mut pause = FIRST_PAUSE;
    loop {
        let connected_at = Instant::now();
        let mut error = relay(&mut connection, &mut requests, &events).await?;
        // Reset the backoff only after a connection that lasted, so a server that drops
        // us at once is not hammered.
        if connected_at.elapsed() > LONGEST_PAUSE {
            pause = FIRST_PAUSE;
        }
        let snapshot = loop {
            if is_final(&error) {
                return events.send(Event::Ended(error)).await.ok();
            }
            events.send(Event::Lost(error)).await.ok()?;
            // The jitter spreads out the clients of a server that has just restarted.
            let jittered = pause.mul_f64(rand::rng().random_range(0.5..1.0));
            sleep(jittered).await;
            pause = (pause * 3 / 2).min(LONGEST_PAUSE);
            match reconnect(&mut connection, room).await {
                Ok(snapshot) => break snapshot,
                Err(next) => error = next,
            }
        };
        // The snapshot is authoritative, so discard queued moves, which were made on an older view.
        while requests.try_recv().is_ok() {}
        events
            .send(Event::Received(Envelope { message: ServerMessage::Snapshot(snapshot), id: None }))
            .await
            .ok()?;
    }
}

/// Returns what ended the connection, or `None` once nobody is listening.
async fn relay(
    connection: &mut Connection,
    requests: &mut mpsc::Receiver<Envelope<ClientMessage>>,
    events: &mpsc::Sender<Event>,
) -> Option<NetError> {
    loop {
        tokio::select! {
            heard = connection.receive() => match heard {
                Ok(Envelope { message: ServerMessage::Error(refusal), .. }) if is_eviction(refusal.code) => {
                    return Some(refusal.into());
                }
                Ok(Envelope { message: ServerMessage::Error(refusal), id }) if connection.is_old => {
                    let message = ServerMessage::Error(explain_old_server(refusal));
                    events.send(Event::Received(Envelope { message, id })).await.ok()?;
                }
                Ok(heard) => events.send(Event::Received(heard)).await.ok()?,
                Err(error) => return Some(error),
            },
            request = requests.recv() => {
                if let Err(error) = connection.send(&request?).await {
                    return Some(error);
                }
            }
        }
    }
}

async fn reconnect(connection: &mut Connection, room: RoomCode) -> Result<Snapshot, NetError> {
    let token = Some(connection.token.clone());
    *connection = Connection::open(connection.route.clone(), &connection.name, token).await?;
    connection.come_back(room).await
}

fn is_eviction(code: ErrorCode) -> bool {
    matches!(code, ErrorCode::Replaced | ErrorCode::Removed | ErrorCode::Banned)
}

fn is_final(error: &NetError) -> bool {
    use ErrorCode::{BadMessage, NoSuchRoom, NotAllowed, UnsupportedProtocol};
    match error {
        NetError::Refused(refusal) => {
            is_eviction(refusal.code)
                || matches!(refusal.code, NoSuchRoom | NotAllowed | UnsupportedProtocol | BadMessage)
        }
        _ => false,
    }
}
