//! The two ends of a room's queue: the room's own, and that of each connection.

use std::sync::{Arc, OnceLock};

use futures_channel::mpsc;
use futures_util::StreamExt;
use sapper_games::Bot;
use sapper_protocol::{ErrorCode, Refusal, RoomCode};

use super::Registry;
use crate::lock;
use crate::room::audience::Ticket;
use crate::room::bot;
use crate::room::idleness::Idleness;
use crate::room::live::{Arrival, Intent, Request};
use crate::room::mail::{self, Mail, Mailbox};
use crate::room::task::Command;
use crate::store::Owner;

pub(super) type Commands = mpsc::UnboundedReceiver<Command>;

pub(super) struct Handle {
    /// Bounded by the connections: each has one request under way at most.
    commands: mpsc::UnboundedSender<Command>,
    pub(super) stopped_by: OnceLock<Refusal>,
    /// Set where the room was not loaded because another node has it.
    pub(super) owner: OnceLock<Box<Owner>>,
}

impl Handle {
    pub(super) fn new() -> (Arc<Self>, Commands) {
        let (commands, receiver) = mpsc::unbounded();
        (Arc::new(Self { commands, stopped_by: OnceLock::new(), owner: OnceLock::new() }), receiver)
    }

    pub(super) fn send(&self, command: Command) {
        // A room that has stopped closes its mailboxes, which tells the sender.
        let _ = self.commands.unbounded_send(command);
    }
}

pub(super) fn fault() -> Refusal {
    ErrorCode::Internal.because("the server ran into a fault in this room")
}

/// A room's end of its queue. The room is in the registry for as long as this lives.
pub(in crate::room) struct Inbox {
    pub(super) code: RoomCode,
    pub(super) receiver: Commands,
    pub(super) handle: Arc<Handle>,
    pub(super) registry: Arc<Registry>,
}

impl Inbox {
    pub(in crate::room) async fn receive(&mut self) -> Option<Command> {
        self.receiver.next().await
    }

    pub(in crate::room) fn idleness(&self) -> Arc<Idleness> {
        self.registry.idleness.clone()
    }

    /// Starts the task that plays `bot`, and returns its arrival for the room to take.
    pub(in crate::room) fn start_bot(&self, bot: Bot, name: String) -> Arrival {
        let (ticket, (outbox, mailbox)) = (self.registry.ticket(bot.player, None), mail::channel());
        let presence = Presence { code: self.code, ticket, room: self.handle.clone(), mailbox };
        self.registry.services.spawn(bot::play(bot, presence, self.registry.services.clone()));
        Arrival { ticket, name, intent: Intent::OwnSeatOnly, outbox }
    }

    pub(in crate::room) fn refer_to(&self, owner: Owner) {
        self.handle.owner.get_or_init(|| owner.into());
    }

    /// Says what the room's connections are to be told when it stops.
    pub(in crate::room) fn blame(&self, cause: Refusal) {
        self.handle.stopped_by.get_or_init(|| cause);
    }

    /// Leaves the registry, unless someone is just arriving.
    pub(in crate::room) fn retire(&self) -> bool {
        let mut loaded = lock(&self.registry.loaded);
        self.handle.commands.is_empty() && loaded.remove(&self.code).is_some()
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.registry.services.metrics.rooms.dec();
        let mut loaded = lock(&self.registry.loaded);
        if loaded.get(&self.code).is_some_and(|current| Arc::ptr_eq(current, &self.handle)) {
            loaded.remove(&self.code);
        }
    }
}

/// A connection's place in a room. Dropping it counts as a dropped connection, and keeps the seat.
pub(crate) struct Presence {
    pub(super) code: RoomCode,
    pub(super) ticket: Ticket,
    pub(super) room: Arc<Handle>,
    pub(super) mailbox: Mailbox,
}

impl Presence {
    pub(crate) fn code(&self) -> RoomCode {
        self.code
    }

    pub(crate) fn number(&self) -> u64 {
        self.ticket.number
    }

    /// The caller waits for the [`Mail::Reply`] before it asks again.
    pub(crate) fn ask(&self, request: Request) {
        self.room.send(Command::Request(self.ticket, request));
    }

    /// The next mail, or why the room has stopped.
    pub(crate) async fn receive(&mut self) -> Result<Mail, Refusal> {
        let mail = self.mailbox.receive().await;
        mail.ok_or_else(|| self.room.stopped_by.get().cloned().unwrap_or_else(fault))
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        self.room.send(Command::Disconnect(self.ticket));
    }
}
