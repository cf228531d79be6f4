//! Finds rooms by their codes, and brings them into memory when they are entered.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use rand::RngExt;
use sapper_games::Game;
use sapper_protocol::{ErrorCode, Refusal, RoomCode};
use serde::{Deserialize, Serialize};

use crate::lock;
use crate::room::actor::connection::{Command, RoomConnection, RoomHandle, fault};
use crate::room::actor::inbox::Inbox;
use crate::room::actor::loaded::LoadedRooms;
use crate::room::actor::task;
use crate::room::live::{Arrival, ClientInfo, JoinMode, RoomOrder, RoomReport};
use crate::room::publish::mail::{self, Frame, Mail};
use crate::room::publish::subscribers::Subscriber;
use crate::room::state::data::RoomData;
use crate::room::state::journal::checkpoint;
use crate::room::state::seated::Seated;
use crate::services::Services;
use crate::store::Owner;

/// A request to join a room, on this node or over a hop.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct JoinRequest {
    pub(crate) room: RoomCode,
    #[serde(rename = "visitor")]
    pub(crate) client: ClientInfo,
    #[serde(rename = "intent")]
    pub(crate) mode: JoinMode,
    /// Set when rejoining a stopped room: the earlier connection's recency, so that any newer
    /// connection of the player takes precedence.
    pub(crate) earlier: Option<u64>,
}

/// Why a room was not entered on this node.
pub(crate) enum NotEntered {
    Refused(Refusal),
    Elsewhere(Owner),
}

/// A connection to a room, and its first snapshot.
pub(crate) type Entered = (RoomConnection, Frame);

/// Creates rooms, and joins them on this node, starting their actors as needed.
pub(crate) struct Registry {
    services: Arc<Services>,
    loaded: Arc<LoadedRooms>,
}

impl Registry {
    pub(crate) fn new(services: Arc<Services>) -> Self {
        Self { loaded: Arc::new(LoadedRooms::new(services.clone())), services }
    }

    /// Stores a new room with `host` in its first seat.
    pub(crate) async fn create(
        &self,
        game: Game,
        is_public: bool,
        host: &ClientInfo,
    ) -> Result<RoomCode, Refusal> {
        let Services { clock, store, metrics, storage, .. } = &*self.services;
        storage.check(host.origin)?;
        let data = RoomData::new(game, Seated::person(host.player, &host.name), is_public, clock.now())?;
        self.check_space(lock(&self.loaded.rooms).len())?;
        let checkpoint = checkpoint(&data);
        storage.charge(host.origin, checkpoint.body.len());
        loop {
            let code = RoomCode::generate(|bound| rand::rng().random_range(..bound));
            let is_new = store.create(code, checkpoint.clone(), data.summary(code), clock.now()).await;
            if self
                .services
                .record_write_result(is_new)
                .map_err(|error| self.services.refusal(&error, Some(code)))?
            {
                metrics.rooms_created.inc();
                tracing::info!(room = %code, "made a room");
                return Ok(code);
            }
        }
    }

    pub(crate) async fn enter_here(&self, join: &JoinRequest) -> Result<Entered, NotEntered> {
        let code = join.room;
        let connection_id = self.loaded.connection_id(join.client.player, join.earlier);
        let (outbox, mailbox) = mail::channel();
        let ClientInfo { name, preferences, origin, .. } = join.client.clone();
        let arrival = Arrival {
            subscriber: Subscriber::new(connection_id, name, origin, preferences, outbox),
            mode: join.mode,
        };
        let room = match self.send(code, Command::Arrive(arrival.into())) {
            Ok(room) => room,
            // A full node can still proxy the player to a room that another node owns.
            Err(full) => {
                let owner = self.services.store.cluster().owner(code).await.unwrap_or_default();
                return Err(owner.map_or(NotEntered::Refused(full), NotEntered::Elsewhere));
            }
        };
        let mut connection = RoomConnection { code, connection_id, mailbox, room };
        let mut answer = connection.receive().await;
        // Chat and cursors from before the first snapshot come again after it.
        while let Ok(Mail::News(_)) = answer {
            answer = connection.receive().await;
        }
        match (answer, connection.room.owner.get()) {
            (_, Some(owner)) => Err(NotEntered::Elsewhere(Owner::clone(owner))),
            (Ok(Mail::Reply(Ok(Some(snapshot)))), _) => Ok((connection, snapshot)),
            (Ok(Mail::Reply(Err(refusal)) | Mail::Evicted(refusal)) | Err(refusal), _) => {
                Err(NotEntered::Refused(refusal))
            }
            _ => Err(NotEntered::Refused(fault())),
        }
    }

    /// Loads the room, so that whatever is due in it happens. A full node leaves that for later.
    pub(crate) fn wake(&self, code: RoomCode) {
        drop(self.send(code, Command::Wake));
    }

    /// Has the room carry out `order`. `None` if another node owns the room, or if that failed.
    pub(crate) async fn order(&self, code: RoomCode, order: RoomOrder) -> Option<RoomReport> {
        let (outbox, mut mailbox) = mail::channel();
        let room = self.send(code, Command::Order((order, outbox).into())).ok()?;
        match mailbox.receive().await {
            Some(Mail::Reply(Ok(Some(report)))) => serde_json::from_str(&report).ok(),
            _ => room
                .stop_reason
                .get()
                .filter(|why| why.code == ErrorCode::NoSuchRoom)
                .map(|_| RoomReport::default()),
        }
    }

    /// Sends `command` to the room, loading it if needed. It sends under the lock, so that an idle
    /// room cannot unload with a join on its way.
    fn send(&self, code: RoomCode, command: Command) -> Result<Arc<RoomHandle>, Refusal> {
        let mut loaded = lock(&self.loaded.rooms);
        if let Some(handle) = loaded.get(&code) {
            handle.send(command);
            return Ok(handle.clone());
        }
        self.check_space(loaded.len())?;
        if loaded.len() >= self.services.config.limits.max_rooms as usize {
            self.loaded.idle.evict_oldest();
        }
        let (handle, receiver) = RoomHandle::new();
        handle.send(command);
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
        (loaded.saturating_sub(self.loaded.idle.rooms()) < most as usize).then_some(()).ok_or_else(full)
    }
}
