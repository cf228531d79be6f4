//! The network layer: accepts connections, enforces limits, and passes validated requests to rooms.

mod board_files;
mod entry;
mod headers;
mod http;
mod limiter;
mod listener;
mod lookups;
mod membership;
mod names;
mod pages;
mod replays;
mod session;

use std::sync::Arc;

pub(crate) use http::routes;
pub(crate) use limiter::ConnectionLimiter;
pub use listener::{ListenError, listen};
pub(crate) use listener::{Source, accept, accept_scrapes, admit};
pub(crate) use replays::ReplayCache;

use crate::cluster::RoomRouter;
use crate::services::Services;

/// The state that all HTTP handlers and sessions share.
pub(crate) struct AppState {
    pub(crate) services: Arc<Services>,
    pub(crate) limiter: Arc<ConnectionLimiter>,
    pub(crate) rooms: Arc<RoomRouter>,
    pub(crate) replays: ReplayCache,
}
