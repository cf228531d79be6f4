//! The task that owns one room: it loads the room, applies requests, and stores each change before
//! sending it.

use std::future::pending;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Fuse, FusedFuture, OptionFuture, join};
use sapper_protocol::{ErrorCode, PlayerId, Refusal, RoomCode};
use tokio::time::{Instant, sleep_until};

use super::bots::Bots;
use super::connection::Command;
use super::inbox::Inbox;
use super::jobs::{FinishedJob, Jobs};
use crate::finished_round::FinishedRound;
use crate::origin::Origin;
use crate::room::live::{Batch, Request, Room, RoomOrder, no_such_room};
use crate::room::publish::mail::{Mail, Outbox};
use crate::room::publish::subscribers::ConnectionId;
use crate::room::state::journal::Journal;
use crate::services::Services;
use crate::store::{JournalEntry, Lease, LobbyEntry, RoomUpdate, StoreError};

/// The most commands in one batch, so that a flood of them cannot keep the task from yielding.
const BATCH: usize = 64;

/// A round's records are kept for good, so they count for some twenty times their size.
const ROUND_CHARGE: usize = 16_000;

/// A loaded room with its I/O: the inbox, the running jobs and the write in flight.
struct RoomActor<'a> {
    /// Declared first so that it is dropped first: the room leaves the registry before anyone sees it stop.
    inbox: Inbox,
    services: &'a Services,
    code: RoomCode,
    room: Room,
    jobs: Jobs<'a>,
    /// Most rooms never have any.
    bots: Option<Box<Bots<'a>>>,
    /// At most one write is in flight, so a failure never leaves a gap in the journal. Moves that
    /// arrive meanwhile are batched into the next write.
    write: Fuse<BoxFuture<'a, Result<(), StoreError>>>,
    /// `None` if the write holds only a lobby entry, whose result says nothing about the disk's health.
    append_began: Option<Instant>,
    awaiting_write: Vec<(Outbox, Mail)>,
    /// The entry that was last posted to the lobby.
    lobby_entry: Option<Box<LobbyEntry>>,
    lease: Lease,
    is_closed: bool,
}

/// Runs a room until it has been idle for a while, or fails. After a failure its connections
/// rejoin, which reloads the room from the store, so unstored changes need no rollback code.
pub(crate) async fn run(code: RoomCode, services: &Services, inbox: Inbox) {
    let lease = services.store.cluster().lease();
    let loaded = services.store.load(code).await;
    let Some(actor) = &mut RoomActor::new(code, services, inbox, lease, loaded) else { return };
    if let Err(error) = actor.drive().await {
        actor.inbox.set_stop_reason(services.refusal(&error, Some(code)));
    }
}

fn restore(code: RoomCode, services: &Services, entries: &[JournalEntry]) -> Result<Room, Refusal> {
    let journal = Journal::restore(entries).map_err(|error| {
        tracing::error!(room = %code, error = error.to_string(), "cannot restore a room");
        ErrorCode::StoreFailed.because(format!("the stored journal of room {code} cannot be read"))
    })?;
    Ok(Room::new(code, journal, &services.config.limits, services.clock.last_stop_ms(), services.clock.now()))
}

impl<'a> RoomActor<'a> {
    /// Returns `None` if the room cannot be loaded, and leaves the reason with the inbox. Inlined
    /// in [`run`], it would make that future reserve space for a second room.
    fn new(
        code: RoomCode,
        services: &'a Services,
        inbox: Inbox,
        lease: Lease,
        loaded: Result<Vec<JournalEntry>, StoreError>,
    ) -> Option<Self> {
        let room = match loaded {
            Ok(entries) => restore(code, services, &entries),
            Err(StoreError::Elsewhere(owner)) => {
                inbox.redirect_to(owner);
                return None;
            }
            Err(StoreError::NoSuchRoom) => Err(no_such_room(code)),
            Err(error) => Err(services.refusal(&error, Some(code))),
        };
        Some(Self {
            room: room.map_err(|refusal| inbox.set_stop_reason(refusal)).ok()?,
            inbox,
            services,
            code,
            jobs: Jobs::new(services, code),
            bots: None,
            write: Fuse::terminated(),
            append_began: None,
            awaiting_write: Vec::new(),
            lobby_entry: None,
            is_closed: false,
            lease,
        })
    }

    async fn drive(&mut self) -> Result<(), StoreError> {
        let Services { clock, config, .. } = self.services;
        let idle_time = Duration::from_secs(config.limits.idle_room_seconds.into());
        let loaded = self.inbox.loaded.clone();
        // Whoever had the room loaded gets their snapshot before any job can change it.
        self.handle_queued();
        while !self.is_closed {
            self.jobs.set_background(self.room.data().rules().background_job(), self.room.origin());
            if self.write.is_terminated() {
                self.begin_write()?;
                self.update_bots();
            }
            let deadline = self.room.deadline().map(|deadline| clock.instant(deadline));
            // An idle room stays loaded until its next deadline has passed, unless it is evicted.
            let idle_time = idle_time + deadline.map_or(Duration::ZERO, |deadline| deadline - Instant::now());
            let is_idle = self.room.is_deserted() && self.write.is_terminated();
            tokio::select! {
                Some(command) = self.inbox.receive() => {
                    self.handle(command);
                    self.handle_queued();
                }
                Some(asked) = OptionFuture::from(self.bots.as_mut().map(|bots| bots.next())) => {
                    if let Some((player, request)) = asked {
                        self.handle(Command::Request(ConnectionId { player, recency: 0, id: 0 }, request));
                    }
                }
                done = self.jobs.next() => self.handle_job(done),
                written = &mut self.write => {
                    self.end_write(written)?;
                    deliver(std::mem::take(&mut self.awaiting_write));
                }
                () = self.lease.end(), if self.write.is_terminated() => {}
                // Deadlines wait for the write. Otherwise snakes would move on unseen while the store stalls.
                () = at(deadline), if self.write.is_terminated() => self.room.pass_time(clock.now()),
                () = loaded.idle.wait_idle(idle_time), if is_idle => {
                    if self.inbox.retire() {
                        return Ok(());
                    }
                }
            }
        }
        self.inbox.set_stop_reason(no_such_room(self.code));
        Ok(())
    }

    fn handle_queued(&mut self) {
        for _ in 1..BATCH {
            let Some(command) = self.inbox.try_receive() else { break };
            self.handle(command);
        }
    }

    /// Refuses what would cost a server that is at one of its limits.
    fn check_limits(&self, player: PlayerId, request: &Request) -> Result<(), Refusal> {
        let Services { bot_slots, storage, .. } = self.services;
        let Some(origin) = self.room.origin_of(player) else { return Ok(()) };
        let are_bots_busy = || {
            bot_slots.available_permits() == 0
                || self.services.share_of(origin).bot_slots.available_permits() == 0
        };
        match request {
            Request::Cursor(_) | Request::Leave => Ok(()),
            _ if request.adds_bot() && are_bots_busy() => Err(ErrorCode::ServerFull
                .because("too many bots are playing, on this server or for your address; try later")),
            _ => storage.check(origin),
        }
    }

    fn handle(&mut self, command: Command) {
        let now = self.services.clock.now();
        self.room.pass_time(now);
        match command {
            Command::Wake => {}
            Command::Order(order) => {
                let (order, asker) = *order;
                self.is_closed |= matches!(order, RoomOrder::Close);
                self.room.obey(&order, asker, now);
            }
            Command::Arrive(arrival) => self.room.arrive(*arrival, now),
            Command::Disconnect(connection_id) => self.room.disconnect(connection_id, now),
            Command::Request(connection_id, request) => {
                let origin = self.room.origin_of(connection_id.player);
                match self.check_limits(connection_id.player, &request) {
                    Ok(()) => self.jobs.extend(self.room.request(connection_id, request, now)),
                    Err(refusal) => self.room.answer(connection_id, Err(refusal)),
                }
                self.charge(origin, 0);
            }
        }
    }

    /// Charges what the journal has grown by, and `more`, to `origin` or else to the host.
    fn charge(&mut self, origin: Option<Origin>, more: usize) {
        if let bytes @ 1.. = self.room.take_new_bytes() + more {
            self.services.storage.charge(origin.unwrap_or(self.room.origin()), bytes);
        }
    }

    fn handle_job(&mut self, done: FinishedJob) {
        let now = self.services.clock.now();
        match done {
            // Time is not advanced first, since that could change which job the game wants.
            FinishedJob::Background(output) => self.room.on_job_done(output, now),
            FinishedJob::PendingMove(pending, outcome) => {
                self.room.pass_time(now);
                self.jobs.extend(self.room.resume(pending, outcome, now));
            }
        }
    }

    fn update_bots(&mut self) {
        if self.bots.is_some() || self.room.awake_bots().next().is_some() {
            let is_waiting = |player| self.jobs.has_move_of(player);
            self.bots.get_or_insert_default().update(
                &mut self.room,
                self.services,
                is_waiting,
                self.services.clock.now(),
            );
        }
    }

    /// Starts storing the next batch, or delivers its mail at once if there is nothing to store.
    /// Fails without doing either if the node's lease has expired.
    fn begin_write(&mut self) -> Result<(), StoreError> {
        if !self.lease.is_live() {
            return Err(StoreError::Unavailable);
        }
        let Services { store, clock, config, .. } = self.services;
        let now = clock.now();
        let Batch { entries, summary, lobby_entry, mut finished, mail } = self.room.take_batch(now);
        if !config.no_rate_limits {
            finished.iter_mut().for_each(FinishedRound::unrank_inhuman_times);
        }
        let origin = self.room.origin();
        let rounds: Vec<_> =
            finished.into_iter().map(|round| round.into_archived(origin, clock.wall_ms())).collect();
        self.charge(None, rounds.iter().map(|round| round.replay.len() + ROUND_CHARGE).sum());
        let append = (!entries.is_empty())
            .then(|| store.append(self.code, RoomUpdate { entries, summary, rounds }, now));
        self.append_began = append.is_some().then(Instant::now);
        let post = lobby_entry.filter(|entry| entry.as_ref() != self.lobby_entry.as_deref()).map(|entry| {
            self.lobby_entry = entry.clone().map(Box::new);
            store.cluster().post(self.code, entry)
        });
        self.write = match (append, post) {
            (None, None) => {
                deliver(mail);
                return Ok(());
            }
            (Some(only), None) | (None, Some(only)) => only,
            // A stored move counts even if the lobby update fails.
            (Some(append), Some(post)) => join(append, post).map(|(appended, _)| appended).boxed(),
        }
        .fuse();
        self.awaiting_write = mail;
        Ok(())
    }

    fn end_write(&mut self, written: Result<(), StoreError>) -> Result<(), StoreError> {
        let Some(began) = self.append_began else { return written };
        self.services.record_write_result(written)?;
        self.services.metrics.store_seconds.observe(began.elapsed().as_secs_f64());
        Ok(())
    }
}

impl Drop for RoomActor<'_> {
    fn drop(&mut self) {
        if self.lobby_entry.is_some() {
            drop(self.services.store.cluster().post(self.code, None));
        }
    }
}

fn deliver(mail: Vec<(Outbox, Mail)>) {
    for (outbox, mail) in mail {
        outbox.send(mail);
    }
}

async fn at(instant: Option<Instant>) {
    match instant {
        Some(instant) => sleep_until(instant).await,
        None => pending().await,
    }
}
