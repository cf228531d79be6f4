//! The rules, played through the interface that a room uses.
#![expect(clippy::unwrap_used, clippy::panic, reason = "test helpers fail by panicking")]

mod coop;
mod duel;
mod flags;
mod model;
mod race;
mod refereeing;
mod reports;
mod solo;
mod table;
