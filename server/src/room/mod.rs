//! Rooms. They seat players, store moves and send views, and know no game.
//!
//! A `Table` is what is stored. A `Room` adds who is connected, and is still
//! synchronous. A task drives one against the store, and the [`Registry`] finds it by its code.

mod audience;
mod bot;
mod chat;
mod feed;
#[cfg(any(test, feature = "fuzzing"))]
mod harness;
mod hop;
mod idleness;
mod inbox;
mod jobs;
mod live;
mod loaded;
mod mail;
mod presence;
mod record;
mod registry;
mod seated;
mod table;
mod tape;
mod task;
#[cfg(test)]
mod tests;

#[cfg(feature = "fuzzing")]
pub use harness::script::play_script;
pub(crate) use hop::dial::check_own_address;
pub(crate) use hop::{HOP_ROUTE, Relayed};
pub(crate) use live::{Intent, Request, Visitor};
pub(crate) use mail::{Frame, Mail, frame};
pub(crate) use presence::Presence;
pub(crate) use registry::{Entered, NotEntered, Registry};
