//! The rules of Sapper's games, with their solver, bots and file formats.
//!
//! Nothing here reads a clock, a socket or a random generator of its own. The time is passed in, and random
//! or slow work is returned as a [`Job`], whose [`JobOutput`] is passed back in. So the same calls always
//! lead to the same [`Game`], and a stored journal can be replayed.
//!
//! This crate is a part of Sapper's programs, and any release may change it.

pub mod battleship;
mod bot;
mod budget;
mod game;
mod job;
pub mod minefield;
pub mod minesweeper;
mod refusals;
mod report;
mod rounds;
mod rules;
mod seats;
mod snake;
mod tictactoe;
mod turns;

pub use bot::{Bot, Decision};
pub use budget::{Budget, TooHard};
pub use game::{Game, decide};
pub use job::{Entrant, Job, JobOutput};
pub use minesweeper::{Publishable, annotate, timed_categories};
pub use report::{GameInfo, Performance, PuzzleAttempt, ReplaySource, RoundReport, Stake, revealed_boards};
pub use rules::{MoveStatus, Rules, Seat, View};
