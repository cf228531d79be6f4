//! Rooms. They seat players, store moves and send views, and do not depend on any particular game.
//!
//! `state` is what is stored. `live` adds who is connected and handles requests, still without any
//! I/O. `publish` makes each member's diffs. `actor` runs a room against the store, and the
//! [`Registry`] finds a room by its code.

mod actor;
#[cfg(any(test, feature = "fuzzing"))]
mod harness;
mod live;
mod publish;
mod registry;
mod state;
#[cfg(test)]
mod tests;

pub(crate) use actor::connection::{Command, Commands, RoomConnection, RoomHandle};
#[cfg(feature = "fuzzing")]
pub use harness::script::play_script;
pub(crate) use live::{ClientInfo, JoinMode, Request, RoomOrder, RoomReport};
pub(crate) use publish::guide::GuideFeed;
pub(crate) use publish::mail::{self, Frame, Mail, Outbox, frame};
pub(crate) use publish::subscribers::ConnectionId;
pub(crate) use registry::{Entered, JoinRequest, NotEntered, Registry};
