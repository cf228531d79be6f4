//! Finished rounds, and the queries on them. Totals are updated as rounds come in, so no query
//! reads more than a few rows, however many rounds there are.

mod first_tries;
mod history;
mod players;
mod puzzle_pages;
mod puzzles;
mod records;
mod replays;
mod round;
mod trim;

pub use first_tries::{BoardAttempt, FirstTries};
pub use puzzles::NewPuzzle;
pub(crate) use puzzles::STARTER_AUTHOR;
pub(super) use puzzles::STARTERS_ADDED;
pub use replays::{ReplayId, StoredReplay};
pub(in crate::store) use round::Lead;
pub use round::{ArchivedRound, PlayerResult};

use super::sql::Sql;

const PLACES_LISTED: u32 = 10;

/// The finished rounds of one server, in either database. They come in through [`super::Store::append`].
#[derive(Clone, Copy)]
pub struct Archive<'a>(pub(super) &'a dyn Sql);
