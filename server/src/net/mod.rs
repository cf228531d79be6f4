//! The network layer: accepts connections, enforces limits, and passes validated requests to rooms.

mod access_log;
mod board_files;
mod entry;
mod headers;
mod http;
mod limiter;
mod listener;
mod lookups;
mod membership;
mod names;
mod own_data;
mod pages;
mod replays;
mod session;
mod sessions;

use std::sync::{Arc, Mutex};

use access_log::AccessLog;
pub(crate) use http::routes;
pub(crate) use limiter::ConnectionLimiter;
pub use listener::{ListenError, listen};
pub(crate) use listener::{Source, accept, accept_scrapes, admit};
use replays::ReplayCache;
use sessions::Sessions;
pub(crate) use sessions::{Connected, Kick};

use crate::admin::Restrictions;
use crate::cluster::RoomRouter;
use crate::lock;
use crate::services::Services;
use crate::store::StoreError;

/// The state that all HTTP handlers and sessions share.
pub(crate) struct AppState {
    pub(crate) services: Arc<Services>,
    pub(crate) limiter: Arc<ConnectionLimiter>,
    pub(crate) rooms: Arc<RoomRouter>,
    pub(crate) replays: ReplayCache,
    pub(crate) sessions: Sessions,
    pub(crate) access_log: AccessLog,
    /// `None` until they have been read from the store.
    restrictions: Mutex<Option<Arc<Restrictions>>>,
    /// Held while they are read, so that an older reading never replaces a newer one.
    reloading: tokio::sync::Mutex<()>,
    /// Exports and erasures go through whole tables, and so take turns.
    scans: tokio::sync::Mutex<()>,
}

impl AppState {
    pub(crate) fn new(services: Arc<Services>) -> Self {
        Self {
            limiter: Arc::new(ConnectionLimiter::new(&services.config)),
            rooms: RoomRouter::new(services.clone()),
            replays: ReplayCache::default(),
            sessions: Sessions::default(),
            access_log: AccessLog::new(&services.config),
            restrictions: Mutex::default(),
            reloading: Default::default(),
            scans: Default::default(),
            services,
        }
    }

    /// Reads the restrictions anew, and disconnects whoever is now banned.
    pub(crate) async fn reload_restrictions(&self) -> Result<(), StoreError> {
        let _turn = self.reloading.lock().await;
        let restrictions = Arc::new(Restrictions::load(self.services.store.admin()).await?);
        *lock(&self.restrictions) = Some(restrictions.clone());
        self.sessions.kick(Kick::Banned, |session| restrictions.bans(session.player, session.address));
        Ok(())
    }

    /// A store that has never answered bans nobody.
    async fn restrictions(&self) -> Arc<Restrictions> {
        if lock(&self.restrictions).is_none() {
            drop(self.reload_restrictions().await);
        }
        lock(&self.restrictions).clone().unwrap_or_default()
    }
}
