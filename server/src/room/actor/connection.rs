//! The sending side of a room actor's command queue.

use std::sync::{Arc, OnceLock};

use futures_channel::mpsc;
use sapper_protocol::{ErrorCode, Refusal, RoomCode};

use crate::room::live::{Arrival, Request, RoomOrder};
use crate::room::publish::mail::{Mail, Mailbox, Outbox};
use crate::room::publish::subscribers::ConnectionId;
use crate::store::Owner;

/// A message from a connection to a room's actor.
pub(crate) enum Command {
    Arrive(Box<Arrival>),
    Request(ConnectionId, Request),
    Disconnect(ConnectionId),
    /// Only has the room look at its clock.
    Wake,
    /// Its report goes to the outbox as a reply, once the change is stored.
    Order(Box<(RoomOrder, Outbox)>),
}

pub(crate) type Commands = mpsc::UnboundedReceiver<Command>;

/// Sends commands to a room's actor, and records why the actor stopped.
pub(crate) struct RoomHandle {
    /// Bounded in practice: each connection has at most one request in flight.
    commands: mpsc::UnboundedSender<Command>,
    pub(crate) stop_reason: OnceLock<Refusal>,
    /// Set if the room was not loaded because another node owns it.
    pub(crate) owner: OnceLock<Box<Owner>>,
}

impl RoomHandle {
    pub(crate) fn new() -> (Arc<Self>, Commands) {
        let (commands, receiver) = mpsc::unbounded();
        (Arc::new(Self { commands, stop_reason: OnceLock::new(), owner: OnceLock::new() }), receiver)
    }

    pub(crate) fn has_commands(&self) -> bool {
        !self.commands.is_empty()
    }

    pub(crate) fn send(&self, command: Command) {
        // If the room has stopped, the sender finds out when its mailbox closes.
        let _ = self.commands.unbounded_send(command);
    }
}

pub(crate) fn fault() -> Refusal {
    ErrorCode::Internal.because("the server ran into a fault in this room")
}

/// A member's connection to a room. Dropping it disconnects them, and they keep their seat.
pub(crate) struct RoomConnection {
    pub(crate) code: RoomCode,
    pub(crate) connection_id: ConnectionId,
    pub(crate) room: Arc<RoomHandle>,
    pub(crate) mailbox: Mailbox,
}

impl RoomConnection {
    pub(crate) fn code(&self) -> RoomCode {
        self.code
    }

    pub(crate) fn recency(&self) -> u64 {
        self.connection_id.recency
    }

    /// Sends a request. The caller must wait for the [`Mail::Reply`] before sending the next.
    pub(crate) fn ask(&self, request: Request) {
        self.room.send(Command::Request(self.connection_id, request));
    }

    /// The next mail, or why the room has stopped.
    pub(crate) async fn receive(&mut self) -> Result<Mail, Refusal> {
        let mail = self.mailbox.receive().await;
        mail.ok_or_else(|| self.room.stop_reason.get().cloned().unwrap_or_else(fault))
    }
}

impl Drop for RoomConnection {
    fn drop(&mut self) {
        self.room.send(Command::Disconnect(self.connection_id));
    }
}
