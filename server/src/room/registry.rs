//! Finds rooms by their codes, and brings them into memory when they are entered.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use futures_util::FutureExt;
use rand::RngExt;
use sapper_games::Bot;
use sapper_protocol::{ErrorCode, GameSettings, PlayerId, Refusal, RoomCode};
use tokio::sync::mpsc;

use super::audience::Ticket;
use super::bot;
use super::idleness::Idleness;
use super::live::{Arrival, Intent, Request, Visitor};
use super::mail::{self, Frame, Mail, Mailbox};
use super::record::checkpoint;
use super::table::{Seated, Table};
use super::task::{self, Command, store_refusal};
use crate::lock;
use crate::server::Services;

pub(crate) struct Registry {
    services: Arc<Services>,
    loaded: Mutex<HashMap<RoomCode, Arc<Handle>>>,
    idleness: Arc<Idleness>,
    tickets: AtomicU64,
}

struct Handle {
    /// Bounded by the connections: each has one request under way at most.
    commands: mpsc::UnboundedSender<Command>,
    stopped_by: OnceLock<Refusal>,
}

impl Registry {
    pub(crate) fn new(services: Arc<Services>) -> Arc<Self> {
        Arc::new(Self {
            services,
            loaded: Mutex::default(),
            idleness: Arc::default(),
            tickets: AtomicU64::new(0),
        })
    }

    /// Stores a new room with `host` in its first seat.
    pub(crate) async fn create(&self, settings: &GameSettings, host: &Visitor) -> Result<RoomCode, Refusal> {
        let Services { clock, store, metrics, .. } = &*self.services;
        let table = Table::new(settings, Seated::person(host.player, &host.name), clock.now())?;
        self.check_space(lock(&self.loaded).len())?;
        loop {
            let code = RoomCode::generate(|bound| rand::rng().random_range(..bound));
            let is_new = self.services.note_write(store.create(code, checkpoint(&table), clock.now()).await);
            if is_new.map_err(|error| store_refusal(&self.services, code, &error))? {
                metrics.rooms_created.inc();
                tracing::info!(room = %code, "made a room");
                return Ok(code);
            }
        }
    }

    /// A place in the room, and its first snapshot.
    pub(crate) async fn enter(
        self: &Arc<Self>,
        code: RoomCode,
        visitor: &Visitor,
        intent: Intent,
    ) -> Result<(Presence, Frame), Refusal> {
        self.enter_with(self.ticket(visitor.player), code, visitor, intent).await
    }

    /// Enters a room again that has stopped. The old ticket yields to any connection made since.
    pub(crate) async fn reenter(
        self: &Arc<Self>,
        earlier: &Presence,
        visitor: &Visitor,
    ) -> Result<(Presence, Frame), Refusal> {
        self.enter_with(earlier.ticket, earlier.code, visitor, Intent::Watch).await
    }

    fn ticket(&self, player: PlayerId) -> Ticket {
        Ticket { player, number: self.tickets.fetch_add(1, Ordering::Relaxed) }
    }

    async fn enter_with(
        self: &Arc<Self>,
        ticket: Ticket,
        code: RoomCode,
        visitor: &Visitor,
        intent: Intent,
    ) -> Result<(Presence, Frame), Refusal> {
        let (outbox, mailbox) = mail::channel();
        let arrival = Arrival { ticket, name: visitor.name.clone(), intent, outbox };
        let mut presence = Presence { code, ticket, mailbox, room: self.announce(code, arrival)? };
        match presence.receive().await? {
            Mail::Reply(Ok(Some(snapshot))) => Ok((presence, snapshot)),
            Mail::Reply(Err(refusal)) => Err(refusal),
            _ => Err(fault()),
        }
    }

    /// Sends under the lock, so that a room cannot retire with an arrival on the way to it.
    fn announce(self: &Arc<Self>, code: RoomCode, arrival: Arrival) -> Result<Arc<Handle>, Refusal> {
        let mut loaded = lock(&self.loaded);
        if let Some(handle) = loaded.get(&code) {
            handle.send(Command::Arrive(arrival));
            return Ok(handle.clone());
        }
        self.check_space(loaded.len())?;
        if loaded.len() >= self.services.config.limits.max_rooms as usize {
            self.idleness.end_one();
        }
        let (commands, receiver) = mpsc::unbounded_channel();
        let handle = Arc::new(Handle { commands, stopped_by: OnceLock::new() });
        handle.send(Command::Arrive(arrival));
        loaded.insert(code, handle.clone());
        drop(loaded);

        self.services.metrics.rooms.inc();
        let inbox = Inbox { code, receiver, handle: handle.clone(), registry: self.clone() };
        let services = self.services.clone();
        self.services.spawn(async move {
            if AssertUnwindSafe(task::run(code, &services, inbox)).catch_unwind().await.is_err() {
                services.metrics.room_panics.inc();
                tracing::error!(room = %code, "a room panicked, and will be loaded again from the store");
            }
        });
        Ok(handle)
    }

    fn check_space(&self, loaded: usize) -> Result<(), Refusal> {
        let most = self.services.config.limits.max_rooms;
        let full =
            || ErrorCode::ServerFull.because(format!("this server has its {most} rooms open; try later"));
        (loaded.saturating_sub(self.idleness.rooms()) < most as usize).then_some(()).ok_or_else(full)
    }
}

impl Handle {
    fn send(&self, command: Command) {
        // A room that has stopped closes its mailboxes, which tells the sender.
        let _ = self.commands.send(command);
    }
}

fn fault() -> Refusal {
    ErrorCode::Internal.because("the server ran into a fault in this room")
}

/// A room's end of its queue. The room is in the registry for as long as this lives.
pub(super) struct Inbox {
    code: RoomCode,
    receiver: mpsc::UnboundedReceiver<Command>,
    handle: Arc<Handle>,
    registry: Arc<Registry>,
}

impl Inbox {
    pub(super) async fn receive(&mut self) -> Option<Command> {
        self.receiver.recv().await
    }

    pub(super) fn idleness(&self) -> Arc<Idleness> {
        self.registry.idleness.clone()
    }

    /// Starts the task that plays `bot`, and returns its arrival for the room to take.
    pub(super) fn start_bot(&self, bot: Bot, name: String) -> Arrival {
        let (ticket, (outbox, mailbox)) = (self.registry.ticket(bot.player), mail::channel());
        let presence = Presence { code: self.code, ticket, room: self.handle.clone(), mailbox };
        self.registry.services.spawn(bot::play(bot, presence, self.registry.services.clone()));
        Arrival { ticket, name, intent: Intent::OwnSeatOnly, outbox }
    }

    /// Says what the room's connections are to be told when it stops.
    pub(super) fn blame(&self, cause: Refusal) {
        self.handle.stopped_by.get_or_init(|| cause);
    }

    /// Leaves the registry, unless someone is just arriving.
    pub(super) fn retire(&self) -> bool {
        let mut loaded = lock(&self.registry.loaded);
        self.receiver.is_empty() && loaded.remove(&self.code).is_some()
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
    code: RoomCode,
    ticket: Ticket,
    room: Arc<Handle>,
    mailbox: Mailbox,
}

impl Presence {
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
