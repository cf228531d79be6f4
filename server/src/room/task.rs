//! The task that drives one room: it loads it, feeds it requests, and stores before it sends.

use std::future::pending;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Fuse, FusedFuture};
use sapper_protocol::{ErrorCode, Refusal, RoomCode};
use tokio::time::{Instant, sleep_until};

use super::audience::Ticket;
use super::live::{Arrival, Batch, Errand, Request, Room, no_such_room};
use super::mail::{Mail, Outbox};
use super::record::Record;
use super::registry::Inbox;
use crate::server::Services;
use crate::store::StoreError;

#[derive(Debug)]
pub(super) enum Command {
    Arrive(Arrival),
    Request(Ticket, Request),
    Disconnect(Ticket),
}

struct Driver<'a> {
    /// First, so that it is dropped first: whoever sees the room stop finds it out of the registry.
    inbox: Inbox,
    services: &'a Services,
    code: RoomCode,
    room: Room,
    /// A room has one write under way at most, so a failure never leaves a gap in its record.
    /// It goes on taking moves meanwhile, and they share the next write.
    write: Fuse<BoxFuture<'a, Result<(), StoreError>>>,
    write_began: Instant,
    awaiting_write: Vec<(Outbox, Mail)>,
}

/// Returns when the room has been idle for a while, or cannot go on. Its connections then enter
/// again, which loads it anew, so whatever was not stored is undone without any code to undo it.
pub(super) async fn run(code: RoomCode, services: &Services, inbox: Inbox) {
    let room = match load(code, services).await {
        Ok(room) => room,
        Err(refusal) => return inbox.blame(refusal),
    };
    let (write, write_began) = (Fuse::terminated(), Instant::now());
    let mut driver = Driver { inbox, services, code, room, write, write_began, awaiting_write: Vec::new() };
    if let Err(error) = driver.drive().await {
        driver.inbox.blame(store_refusal(services, &error));
    }
}

pub(super) fn store_refusal(services: &Services, error: &StoreError) -> Refusal {
    services.report(error);
    ErrorCode::StoreFailed.because(format!("{error}; nothing was changed, so try again later"))
}

async fn load(code: RoomCode, services: &Services) -> Result<Room, Refusal> {
    let entries = services.store.load(code).await.map_err(|error| match error {
        StoreError::NoSuchRoom => no_such_room(code),
        error => store_refusal(services, &error),
    })?;
    let record = Record::restore(&entries).map_err(|error| {
        tracing::error!(room = %code, error = error.to_string(), "cannot restore a room");
        ErrorCode::StoreFailed.because(format!("the stored record of room {code} cannot be read"))
    })?;
    Ok(Room::new(code, record, &services.config.limits, services.clock.now()))
}

impl Driver<'_> {
    async fn drive(&mut self) -> Result<(), StoreError> {
        let Services { clock, config, metrics, .. } = self.services;
        let idle_time = Duration::from_secs(config.limits.idle_room_seconds.into());
        loop {
            let deadline = self.room.table().rules().deadline().map(|deadline| clock.instant(deadline));
            let is_idle = self.room.is_deserted() && self.write.is_terminated();
            tokio::select! {
                Some(command) = self.inbox.receive() => self.obey(command),
                written = &mut self.write => {
                    written?;
                    metrics.store_seconds.observe(self.write_began.elapsed().as_secs_f64());
                    deliver(std::mem::take(&mut self.awaiting_write));
                }
                () = at(deadline) => self.room.pass_time(clock.now()),
                () = at(is_idle.then(|| Instant::now() + idle_time)) => {
                    if self.inbox.retire() {
                        return Ok(());
                    }
                }
            }
            if self.write.is_terminated() {
                self.begin_write();
            }
        }
    }

    fn obey(&mut self, command: Command) {
        let now = self.services.clock.now();
        self.room.pass_time(now);
        match command {
            Command::Arrive(arrival) => self.room.arrive(arrival, now),
            Command::Disconnect(ticket) => self.room.disconnect(ticket, now),
            Command::Request(ticket, request) => {
                let errand = self.room.request(ticket, request, now);
                self.run_errand(errand);
            }
        }
    }

    fn run_errand(&mut self, mut errand: Option<Errand>) {
        while let Some(due) = errand {
            let result = due.job.run(&mut rand::rng());
            errand = self.room.resume(due, result, self.services.clock.now());
        }
    }

    fn begin_write(&mut self) {
        let Batch { entries, mail } = self.room.take_batch();
        if entries.is_empty() {
            return deliver(mail);
        }
        self.write = self.services.store.append(self.code, entries, self.services.clock.now()).fuse();
        self.write_began = Instant::now();
        self.awaiting_write = mail;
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
