//! Rooms. They seat players, store moves and send views, and know no game.
//!
//! A `Table` is what is stored. A `Room` adds who is connected, and is still
//! synchronous. A task drives one against the store, and the [`Registry`] finds it by its code.

mod audience;
mod feed;
mod live;
mod mail;
mod record;
mod registry;
mod table;
mod task;
#[cfg(test)]
mod tests;

pub(crate) use live::{Intent, Request, Visitor};
pub(crate) use mail::{Frame, Mail, frame};
pub(crate) use registry::{Presence, Registry};
