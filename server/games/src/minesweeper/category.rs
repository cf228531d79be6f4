//! The categories that rounds are recorded under, so that records compare like with like.

use sapper_protocol::minesweeper::{Level, Mode, Timing};

use super::ModeConfig;
use crate::{Performance, RoundReport};

/// The `(mode, no_guess)` pairs whose times are ranked. In each, a player sweeps a dealt board alone.
const TIMED: [(Mode, bool); 3] = [(Mode::Solo, false), (Mode::Solo, true), (Mode::Race, true)];

/// The categories that have a leaderboard, in the order to show them.
pub fn timed_categories() -> Vec<String> {
    let of_levels = |(mode, no_guess)| Level::ALL.iter().map(move |&level| name(mode, level, no_guess));
    TIMED.into_iter().flat_map(of_levels).collect()
}

fn name(mode: Mode, level: Level, no_guess: bool) -> String {
    let kind = if no_guess && mode == Mode::Solo { " no-guess" } else { "" };
    format!("{} {}{kind}", mode.name(), level.name())
}

impl ModeConfig {
    /// Builds the round's report.
    pub(super) fn report(&self, is_given: bool, mut performances: Vec<Performance>) -> RoundReport {
        let (category, is_timed) = self.category(is_given);
        if !is_timed {
            performances.iter_mut().for_each(|performance| performance.time_ms = None);
        }
        RoundReport { category: Some(category), daily: None, puzzle: None, performances }
    }

    /// Whether the time of a clear counts. `flaw` is what stands against it in the round itself.
    pub(super) fn timing(&self, is_given: bool, flaw: Option<Timing>) -> Timing {
        match self.category(is_given) {
            (category, true) => flaw.unwrap_or(Timing::Counts(category)),
            _ => Timing::Unusual,
        }
    }

    /// The category, and whether it keeps times: only a level under the default rules does.
    fn category(&self, is_given: bool) -> (String, bool) {
        let &Self { mode, rules, .. } = self;
        let board = (self.size, self.mines);
        let is_usual = !is_given && rules.cascade && !rules.win_by_flags && rules.lives.is_none();
        match Level::ALL.iter().copied().find(|level| is_usual && level.board() == board) {
            Some(level) => (name(mode, level, rules.no_guess), TIMED.contains(&(mode, rules.no_guess))),
            None if is_usual && board == mode.usual_board() => (mode.name().into(), false),
            None => (format!("{} custom", mode.name()), false),
        }
    }
}
