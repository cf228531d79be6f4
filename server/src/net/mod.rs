//! From a listening port to requests that a room can trust.

mod allowance;
mod entrance;
mod gate;
mod headers;
mod hop;
mod http;
mod listener;
mod load;
mod lookups;
mod pages;
mod session;
mod socket;
mod stay;

use std::sync::Arc;

pub(crate) use gate::Gate;
pub(crate) use http::routes;
pub use listener::{ListenError, listen};
pub(crate) use listener::{accept, accept_scrapes, admit};
pub(crate) use load::Load;

use crate::room::Registry;
use crate::services::Services;

/// What a connection needs of its server.
pub(crate) struct Site {
    pub(crate) services: Arc<Services>,
    pub(crate) gate: Arc<Gate>,
    pub(crate) load: Load,
    pub(crate) rooms: Arc<Registry>,
}
