//! Finds rooms by their codes, and brings them into memory when they are entered.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use rand::RngExt;
use sapper_protocol::{ErrorCode, GameSettings, Refusal, RoomCode};
use serde::{Deserialize, Serialize};

use crate::lock;
use crate::room::actor::connection::{Command, Handle, Presence, fault};
use crate::room::actor::inbox::Inbox;
use crate::room::actor::loaded::Loaded;
use crate::room::actor::task;
use crate::room::live::{Arrival, Intent, Visitor};
use crate::room::publish::mail::{self, Frame, Mail};
use crate::room::state::data::Table;
use crate::room::state::journal::checkpoint;
use crate::room::state::seated::Seated;
use crate::services::Services;
use crate::store::Owner;

/// A wish to enter a room.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Knock {
    pub(crate) room: RoomCode,
    pub(crate) visitor: Visitor,
    pub(crate) intent: Intent,
    /// For someone whose room has stopped: the recency of their ticket, which yields to any issued since.
    pub(crate) earlier: Option<u64>,
}

/// Why a room was not entered on this node.
pub(crate) enum NotEntered {
    Refused(Refusal),
    Elsewhere(Owner),
}

/// A place in a room, and its first snapshot.
pub(crate) type Entered = (Presence, Frame);

pub(crate) struct Registry {
    services: Arc<Services>,
    loaded: Arc<Loaded>,
}

impl Registry {
    pub(crate) fn new(services: Arc<Services>) -> Self {
        Self { loaded: Arc::new(Loaded::new(services.clone())), services }
    }

    /// Stores a new room with `host` in its first seat.
    pub(crate) async fn create(
        &self,
        settings: &GameSettings,
        is_public: bool,
        host: &Visitor,
    ) -> Result<RoomCode, Refusal> {
        let Services { clock, store, metrics, .. } = &*self.services;
        let table = Table::new(settings, Seated::person(host.player, &host.name), is_public, clock.now())?;
        self.check_space(lock(&self.loaded.rooms).len())?;
        loop {
            let code = RoomCode::generate(|bound| rand::rng().random_range(..bound));
            let is_new = store.create(code, checkpoint(&table), table.card(code), clock.now()).await;
            if self.services.note_write(is_new).map_err(|error| self.services.refusal(&error, Some(code)))? {
                metrics.rooms_created.inc();
                tracing::info!(room = %code, "made a room");
                return Ok(code);
            }
        }
    }

    pub(crate) async fn enter_here(&self, knock: &Knock) -> Result<Entered, NotEntered> {
        let (code, ticket) = (knock.room, self.loaded.ticket(knock.visitor.player, knock.earlier));
        let (outbox, mailbox) = mail::channel();
        let arrival = Arrival { ticket, name: knock.visitor.name.clone(), intent: knock.intent, outbox };
        let room = match self.announce(code, arrival) {
            Ok(room) => room,
            // It takes no space to pass a player on.
            Err(full) => {
                let owner = self.services.store.cluster().owner(code).await.unwrap_or_default();
                return Err(owner.map_or(NotEntered::Refused(full), NotEntered::Elsewhere));
            }
        };
        let mut presence = Presence { code, ticket, mailbox, room };
        match (presence.receive().await, presence.room.owner.get()) {
            (_, Some(owner)) => Err(NotEntered::Elsewhere(Owner::clone(owner))),
            (Ok(Mail::Reply(Ok(Some(snapshot)))), _) => Ok((presence, snapshot)),
            (Ok(Mail::Reply(Err(refusal))) | Err(refusal), _) => Err(NotEntered::Refused(refusal)),
            _ => Err(NotEntered::Refused(fault())),
        }
    }

    /// Sends under the lock, so that a room cannot retire with an arrival on the way to it.
    fn announce(&self, code: RoomCode, arrival: Arrival) -> Result<Arc<Handle>, Refusal> {
        let mut loaded = lock(&self.loaded.rooms);
        if let Some(handle) = loaded.get(&code) {
            handle.send(Command::Arrive(arrival));
            return Ok(handle.clone());
        }
        self.check_space(loaded.len())?;
        if loaded.len() >= self.services.config.limits.max_rooms as usize {
            self.loaded.idleness.end_one();
        }
        let (handle, receiver) = Handle::new();
        handle.send(Command::Arrive(arrival));
        loaded.insert(code, handle.clone());
        drop(loaded);

        self.services.metrics.rooms.inc();
        let inbox = Inbox { code, receiver, handle: handle.clone(), loaded: self.loaded.clone() };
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
        (loaded.saturating_sub(self.loaded.idleness.rooms()) < most as usize).then_some(()).ok_or_else(full)
    }
}
