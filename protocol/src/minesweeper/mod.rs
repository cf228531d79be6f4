//! Minesweeper's settings, state and cell characters.

mod analysis;
pub mod cell;
mod commitment;
mod settings;
mod state;

pub use analysis::{Hint, PathStep, Reasoning, Repair, Review, Stats, Steps, Verdict};
pub use commitment::commitment;
pub use settings::{FirstClick, Level, Mode, Settings};
pub use state::{DailyTry, RoundRules, Standing, State, Sweep, Timing};

/// The name of the board that is swept.
pub const FIELD: &str = "field";

/// The name of the board that shows every mine.
pub const LAYOUT: &str = "layout";

/// In crossfire, the name of the board that the other player sweeps.
pub const RIVAL: &str = "rival";

/// In crossfire, the name of the board that shows the mines of [`RIVAL`].
pub const RIVAL_LAYOUT: &str = "rival_layout";

/// In flags, how many cells a bomb reaches on each side of the one that it is thrown at.
pub const BOMB_REACH: i64 = 2;

/// The most columns or rows that a board may have.
pub const MAX_SIDE: usize = 100;

/// What a sweeper did, such as `opened 43% and hit a mine`. `opened` says how far they got.
#[doc(hidden)]
pub fn deed(outcome: crate::Outcome, opened: &str, time_ms: crate::Millis) -> String {
    use crate::Outcome::{Cleared, Exploded, Resigned};
    match outcome {
        Cleared => format!("cleared it in {}", crate::duration(time_ms)),
        Exploded => format!("opened {opened} and hit a mine"),
        Resigned => format!("opened {opened} and gave up"),
        _ => format!("opened {opened}"),
    }
}

/// The rows of a [`LAYOUT`] board as `load` takes them: only `*` and `.`.
pub fn mine_rows(layout: &crate::Board) -> Vec<String> {
    let is_safe = |c| c != char::from(cell::MINE);
    layout.rows().iter().map(|row| row.replace(is_safe, ".")).collect()
}
