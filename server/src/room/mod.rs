//! Rooms. They seat players, store moves and send views, and know no game.
//!
//! A `Table` is what is stored. A `Room` adds who is connected, and is still
//! synchronous. A task drives one against the store, and the [`Registry`] finds it by its code.

mod audience;
mod bot;
mod chat;
mod feed;
mod filing;
mod hop;
mod idleness;
mod jobs;
mod live;
mod mail;
mod record;
mod registry;
#[cfg(any(test, feature = "fuzzing"))]
mod script;
#[cfg(any(test, feature = "fuzzing"))]
mod stage;
mod table;
mod tape;
mod task;
#[cfg(test)]
mod tests;

pub(crate) use hop::dial::check_own_address;
pub(crate) use hop::{HOP_ROUTE, Relayed};
pub(crate) use live::{Intent, Request, Visitor};
pub(crate) use mail::{Frame, Mail, frame};
pub(crate) use registry::{Entered, NotEntered, Presence, Registry};
#[cfg(feature = "fuzzing")]
pub use script::play_script;
