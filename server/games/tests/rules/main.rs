//! The rules, played through the interface that a room uses.
#![expect(clippy::unwrap_used, clippy::panic, reason = "test helpers fail by panicking")]

mod battleship;
mod coop;
mod duel;
mod editor;
mod flags;
mod model;
mod race;
mod refereeing;
mod reports;
mod snake;
mod solo;
mod test_game;
mod tictactoe;
