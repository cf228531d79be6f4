//! Finds rooms by their codes, and brings them into memory when they are entered.

mod ends;
mod matching;
mod remote;

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub(super) use ends::Inbox;
pub(crate) use ends::Presence;
use ends::{Handle, fault};
use futures_util::FutureExt;
use rand::RngExt;
use sapper_protocol::{ErrorCode, GameSettings, PlayerId, Refusal, RoomCode};
use tokio::time::{Instant, sleep};

use super::audience::Ticket;
use super::hop::Knock;
use super::idleness::Idleness;
use super::live::{Arrival, Intent, Visitor};
use super::mail::{self, Frame, Mail};
use super::record::checkpoint;
use super::table::{Seated, Table};
use super::task::{self, Command};
use crate::lock;
use crate::services::Services;
use crate::store::Owner;

/// Someone who enters a room whose node has died waits for another to take it over.
const FAILOVER_TIME: Duration = Duration::from_secs(8);
const FAILOVER_PAUSE: Duration = Duration::from_millis(400);

/// Why a room was not entered on this node.
pub(crate) enum NotEntered {
    Refused(Refusal),
    Elsewhere(Owner),
}

/// A place in a room, and its first snapshot.
pub(crate) type Entered = (Presence, Frame);

pub(crate) struct Registry {
    services: Arc<Services>,
    loaded: Mutex<HashMap<RoomCode, Arc<Handle>>>,
    idleness: Arc<Idleness>,
    tickets: AtomicU64,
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

    /// Stores a new room, and enters it in its first seat.
    pub(crate) async fn create(
        self: &Arc<Self>,
        settings: &GameSettings,
        is_public: bool,
        host: &Visitor,
    ) -> Result<Entered, Refusal> {
        let Services { clock, store, metrics, .. } = &*self.services;
        let table = Table::new(settings, Seated::person(host.player, &host.name), is_public, clock.now())?;
        self.check_space(lock(&self.loaded).len())?;
        loop {
            let code = RoomCode::generate(|bound| rand::rng().random_range(..bound));
            let is_new = store.create(code, checkpoint(&table), table.card(code), clock.now()).await;
            if self.services.note_write(is_new).map_err(|error| self.services.refusal(&error, Some(code)))? {
                metrics.rooms_created.inc();
                tracing::info!(room = %code, "made a room");
                return self.enter(code, host, Intent::Play).await;
            }
        }
    }

    pub(crate) async fn enter(
        self: &Arc<Self>,
        room: RoomCode,
        visitor: &Visitor,
        intent: Intent,
    ) -> Result<Entered, Refusal> {
        self.enter_anywhere(Knock { room, visitor: visitor.clone(), intent, earlier: None }).await
    }

    /// Enters a room again that has stopped.
    pub(crate) async fn reenter(
        self: &Arc<Self>,
        room: RoomCode,
        number: u64,
        visitor: &Visitor,
    ) -> Result<Entered, Refusal> {
        self.enter_anywhere(Knock {
            room,
            visitor: visitor.clone(),
            intent: Intent::Watch,
            earlier: Some(number),
        })
        .await
    }

    pub(crate) async fn enter_here(self: &Arc<Self>, knock: &Knock) -> Result<Entered, NotEntered> {
        let (code, ticket) = (knock.room, self.ticket(knock.visitor.player, knock.earlier));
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

    async fn enter_anywhere(self: &Arc<Self>, knock: Knock) -> Result<Entered, Refusal> {
        // A quick match goes on to the next room instead.
        let deadline =
            Instant::now() + if knock.intent == Intent::PlayOnly { Duration::ZERO } else { FAILOVER_TIME };
        loop {
            let owner = match self.enter_here(&knock).await {
                Ok(entered) => return Ok(entered),
                Err(NotEntered::Refused(refusal)) => return Err(refusal),
                Err(NotEntered::Elsewhere(owner)) => owner,
            };
            match Box::pin(remote::enter(&self.services, &owner, &knock)).await {
                Ok(answer) => return answer,
                Err(_) if Instant::now() < deadline => sleep(FAILOVER_PAUSE).await,
                Err(error) => {
                    tracing::warn!(room = %knock.room, owner = owner.address.url, %error, "cannot reach another node");
                    return Err(ErrorCode::StoreFailed
                        .because("the server that has this room cannot be reached; try again soon"));
                }
            }
        }
    }

    /// Numbers follow the clock that the nodes share, so they still compare once a room has moved.
    fn ticket(&self, player: PlayerId, earlier: Option<u64>) -> Ticket {
        self.tickets.fetch_max(
            (self.services.clock.now() << 16).max(earlier.map_or(0, |number| number + 1)),
            Ordering::Relaxed,
        );
        let serial = self.tickets.fetch_add(1, Ordering::Relaxed);
        Ticket { player, number: earlier.unwrap_or(serial), serial }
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
        let (handle, receiver) = Handle::new();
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
