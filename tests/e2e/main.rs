//! The real programs, over real sockets, files and terminals.
#![cfg(unix)]
#![expect(clippy::unwrap_used, clippy::panic, reason = "test helpers fail by panicking")]

mod cluster;
mod compatibility;
mod crashes;
mod faults;
mod games;
mod limits;
mod lists;
mod modes;
mod operating;
mod plain_client;
mod plain_modes;
mod reconnecting;
mod rooms;
mod solver;
mod store;
mod support;
mod terminal_client;
mod terminal_manners;
mod timers;
mod tools;
