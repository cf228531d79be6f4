//! Finds rooms by their codes, and brings them into memory when they are entered.

mod ends;

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

pub(super) use ends::Inbox;
pub(crate) use ends::Presence;
use ends::{Handle, fault};
use futures_channel::mpsc;
use futures_util::FutureExt;
use rand::RngExt;
use sapper_games::Game;
use sapper_protocol::{ErrorCode, GameSettings, Listing, PlayerId, Refusal, RoomCode};

use super::audience::Ticket;
use super::idleness::Idleness;
use super::live::{Arrival, Intent, Visitor};
use super::lobby::{Lobby, Notice};
use super::mail::{self, Frame, Mail};
use super::record::checkpoint;
use super::table::{Seated, Table};
use super::task::{self, Command};
use crate::lock;
use crate::server::Services;

/// A place in a room, and its first snapshot.
pub(crate) type Entered = (Presence, Frame);

pub(crate) struct Registry {
    services: Arc<Services>,
    loaded: Mutex<HashMap<RoomCode, Arc<Handle>>>,
    idleness: Arc<Idleness>,
    lobby: Lobby,
    tickets: AtomicU64,
}

impl Registry {
    pub(crate) fn new(services: Arc<Services>) -> Arc<Self> {
        Arc::new(Self {
            services,
            loaded: Mutex::default(),
            idleness: Arc::default(),
            lobby: Lobby::default(),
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

    pub(crate) fn public_rooms(&self) -> Vec<Listing> {
        self.lobby.find(|_| true)
    }

    /// A seat in the public room that has waited longest or, if `may_create` allows, in a new one.
    pub(crate) async fn quick_match(
        self: &Arc<Self>,
        settings: Option<GameSettings>,
        visitor: &Visitor,
        may_create: impl FnOnce() -> Result<(), Refusal>,
    ) -> Result<Entered, Refusal> {
        let about =
            settings.as_ref().map(|settings| Game::new(settings, 1, 0).map(|game| game.rules().about()));
        let about = about.transpose()?;
        if about.as_ref().is_some_and(|about| !about.has_company) {
            return Err(ErrorCode::BadSettings.because("a quick match needs a game with more than one seat"));
        }
        let suits = |Notice { listing, is_given, not_for }: &Notice| {
            let is_wanted = about.as_ref().is_none_or(|about| about.game == listing.game);
            is_wanted && listing.free_seat && !is_given && !not_for.contains(&visitor.player)
        };
        let _alone = self.lobby.matching.lock().await;
        for listing in self.lobby.find(suits) {
            if let Ok(entered) = self.enter(listing.room, visitor, Intent::PlayOnly).await {
                return Ok(entered);
            }
        }
        may_create()?;
        self.create(&settings.unwrap_or_default(), true, visitor).await
    }

    pub(crate) async fn enter(
        self: &Arc<Self>,
        code: RoomCode,
        visitor: &Visitor,
        intent: Intent,
    ) -> Result<Entered, Refusal> {
        self.enter_with(self.ticket(visitor.player), code, visitor, intent).await
    }

    /// Enters a room again that has stopped. The old ticket yields to any connection made since.
    pub(crate) async fn reenter(
        self: &Arc<Self>,
        earlier: &Presence,
        visitor: &Visitor,
    ) -> Result<Entered, Refusal> {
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
    ) -> Result<Entered, Refusal> {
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
        let (commands, receiver) = mpsc::unbounded();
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
