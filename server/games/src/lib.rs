//! The rules of Sapper's games, with their solver, bots and file formats.
//!
//! Nothing here reads a clock, a socket or a random generator of its own. The time is passed in,
//! and whatever is random or slow is handed out as a [`Job`] and comes back as a [`Supply`]. So the
//! same calls always lead to the same [`Game`], and a stored record can be played again.

mod bot;
mod budget;
mod game;
pub mod minesweeper;
mod report;
mod seats;
mod work;

pub use bot::{Bot, Decision};
pub use budget::{Budget, TooHard};
pub use game::{Game, Progress, Rules, Seat, View};
pub use report::{About, Exhibit, Feat, Report, annotate, timed_categories};
pub use work::{Job, Supply};
