//! The rules, played through the interface that a room uses.
#![expect(clippy::unwrap_used, clippy::panic, reason = "test helpers fail by panicking")]

mod duel;
mod model;
mod refereeing;
mod solo;
mod table;
