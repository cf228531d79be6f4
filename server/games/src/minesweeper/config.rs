//! Settings, checked and with their defaults filled in.

use sapper_protocol::minesweeper::{FirstClick, Mode, RoundRules, Settings, State};
use sapper_protocol::{ErrorCode, Millis, Pos, PuzzleListing, Refusal, RoomCode, Size};
use serde::{Deserialize, Serialize};

use crate::GameInfo;
use crate::minefield::generate::DealSpec;
use crate::minefield::{Deal, DealtBoard, Layout, LayoutError, fingerprint};

/// How long an attempt at the daily board may take, so that each day's ranking comes to an end.
pub const DAILY_LIMIT_MS: Millis = 60 * 60 * 1000;

const MAX_TIME_LIMIT_MS: Millis = 24 * 60 * 60 * 1000;
const MAX_FREEZE_MS: Millis = 60 * 1000;
const MAX_LIVES: u32 = 99;
const MAX_ROUNDS: u32 = 99;

/// The validated settings of a Minesweeper game, with the defaults filled in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ModeConfig {
    pub(crate) mode: Mode,
    pub(super) size: Size,
    pub(super) mines: usize,
    pub(super) first_click: FirstClick,
    pub(super) rules: RoundRules,
    pub(super) layout: Option<Layout>,
    pub(super) start: Option<Pos>,
    /// The fingerprint of a layout given in the settings. It is cleared after the round played on that
    /// layout.
    pub(super) given: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) puzzle: Option<RoomCode>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_lesson: bool,
}

/// Why settings are invalid.
#[derive(Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum SettingsError {
    #[error("mode is solo, duel, coop, race, flags, crossfire, daily, editor or puzzle")]
    Mode,
    #[error("give {0} or {1}, not both")]
    Clash(&'static str, &'static str),
    #[error(transparent)]
    Layout(#[from] LayoutError),
    #[error("density is a percentage from 0 to 100")]
    Density,
    #[error("{size} takes up to {most} mines, not {mines}, so that {reason}")]
    TooManyMines { size: Size, mines: usize, most: usize, reason: &'static str },
    #[error("the layout is {size} with {mines} mines, and the other settings ask for something else")]
    LayoutDiffers { size: Size, mines: usize },
    #[error("start goes with a layout, and must be one of its safe cells")]
    Start,
    #[error("no_guess is for dealt boards; {0}")]
    NoGuess(&'static str),
    #[error("the time limit is from 1 ms to 24 hours")]
    TimeLimit,
    #[error("lives are from 1 to {MAX_LIVES}, and only for solo and coop")]
    Lives,
    #[error("a freeze is from 1 ms to a minute, and only for race and crossfire")]
    Freeze,
    #[error(
        "everyone_finishes is only for a race, and so are rounds, which need it and are from 1 to {MAX_ROUNDS}"
    )]
    Series,
    #[error("flags needs a mine to find, and has no time limit")]
    Flags,
    #[error("the daily board is the same for everyone, and takes no settings")]
    Daily,
    #[error("a puzzle is played in a room of its own, which is made with the mode puzzle and its code alone")]
    Puzzle,
}

impl From<SettingsError> for Refusal {
    fn from(error: SettingsError) -> Self {
        ErrorCode::BadSettings.because(error.to_string())
    }
}

impl ModeConfig {
    pub(crate) fn new(settings: &Settings) -> Result<Self, SettingsError> {
        let mode = settings.mode.unwrap_or(Mode::Solo);
        let layout = settings.layout.as_deref().map(Layout::from_rows).transpose()?;
        let standard = match (mode, &layout) {
            (Mode::Unknown, _) => return Err(SettingsError::Mode),
            _ if mode == Mode::Puzzle || settings.puzzle.is_some() => return Err(SettingsError::Puzzle),
            (_, Some(layout)) => (layout.size(), layout.mines()),
            (_, None) => mode.usual_board(),
        };
        let (size, mines) = board(settings, standard)?;
        let rules = rules(settings, mode)?;
        let first_click = settings.first_click.unwrap_or_default();
        // A lone number allows no deduction, so a no-guess board must start with an opening.
        let first_click = if rules.no_guess { FirstClick::Opening } else { first_click };
        let given = layout.as_ref().map(|layout| fingerprint(layout.board()));
        let mut config = Self {
            given,
            mode,
            size,
            mines,
            first_click,
            rules,
            layout,
            start: settings.start,
            puzzle: None,
            is_lesson: mode == Mode::Solo && settings.lesson == Some(true),
        };
        config.check_layout()?;
        if settings.mines.is_none() && settings.density.is_none() {
            config.mines =
                mines.min(config.most_mines().0.max(config.layout.as_ref().map_or(0, Layout::mines)));
        }
        config.check_mines()?;
        if mode == Mode::Flags && (config.mines == 0 || rules.time_limit_ms.is_some()) {
            return Err(SettingsError::Flags);
        }
        Ok(config)
    }

    pub(crate) fn for_puzzle(puzzle: &PuzzleListing) -> Self {
        let rules = RoundRules { cascade: true, fair: puzzle.fair, ..RoundRules::default() };
        Self {
            mode: Mode::Puzzle,
            size: puzzle.size,
            mines: puzzle.mines,
            first_click: FirstClick::Safe,
            rules,
            layout: None,
            start: None,
            given: None,
            puzzle: Some(puzzle.puzzle),
            is_lesson: false,
        }
    }

    pub(super) fn info(&self) -> GameInfo {
        let game = self.mode.name();
        let title = self.mode.title(self.size, self.mines);
        let is_multiplayer = self.mode.seats() > 1;
        GameInfo {
            game,
            title,
            is_multiplayer,
            is_kept: is_multiplayer,
            is_contest: is_multiplayer && self.mode != Mode::Coop,
            given_board: self.given.clone(),
        }
    }

    /// The part of the state that the settings determine.
    pub(super) fn state(&self) -> State {
        let &Self { mode, mines, rules, .. } = self;
        State { mode, mines, mines_left: mines as i64, rules, lesson: self.is_lesson, ..State::default() }
    }

    /// Removes the given layout from the settings, so that it is used for one round only.
    pub(super) fn take_given_board(&mut self) -> Option<DealtBoard> {
        Some(DealtBoard {
            layout: self.layout.take()?,
            start: self.start.take(),
            no_guess: false,
            is_given: true,
        })
    }

    pub(super) fn deal_spec(&self) -> DealSpec {
        DealSpec { size: self.size, mines: self.mines, no_guess: self.rules.no_guess }
    }

    fn check_layout(&self) -> Result<(), SettingsError> {
        if let Some(layout) = &self.layout {
            let is_unfinished_draft = self.mode.is_laid() && layout.mines() < self.mines;
            if layout.size() != self.size || (layout.mines() != self.mines && !is_unfinished_draft) {
                return Err(SettingsError::LayoutDiffers { size: layout.size(), mines: layout.mines() });
            }
        }
        let is_safe = |start| Some(!self.layout.as_ref()?.is_mine(self.size.cell(start)?));
        match self.start.map(is_safe) {
            None | Some(Some(true)) => Ok(()),
            Some(_) => Err(SettingsError::Start),
        }
    }

    fn check_mines(&self) -> Result<(), SettingsError> {
        let &Self { size, mines, .. } = self;
        let (most, reason) = self.most_mines();
        if mines > most { Err(SettingsError::TooManyMines { size, mines, most, reason }) } else { Ok(()) }
    }

    fn most_mines(&self) -> (usize, &'static str) {
        let is_dealt = !self.mode.is_laid() && self.mode != Mode::Flags && self.layout.is_none();
        let (promise, reason) = match self.first_click {
            FirstClick::Opening if is_dealt && self.rules.no_guess => {
                (FirstClick::Opening, "there is an opening to reason from")
            }
            FirstClick::Opening if is_dealt => {
                (FirstClick::Opening, "the first move can open an area; a safe first click allows more")
            }
            _ => (FirstClick::Safe, "a cell stays safe"),
        };
        (Deal::most_mines(self.size, promise), reason)
    }
}

/// The size, mine count and first-click guarantee that solo `settings` resolve to.
pub fn dealt_board(settings: &Settings) -> Result<(Size, usize, FirstClick), SettingsError> {
    ModeConfig::new(settings).map(|config| (config.size, config.mines, config.first_click))
}

fn rules(settings: &Settings, mode: Mode) -> Result<RoundRules, SettingsError> {
    let &Settings { time_limit_ms, lives, freeze_ms, .. } = settings;
    let rules = RoundRules {
        cascade: settings.cascade.unwrap_or(true),
        fair: mode.is_laid() && settings.fair.unwrap_or(true),
        no_guess: settings.no_guess.unwrap_or(matches!(mode, Mode::Race | Mode::Daily)),
        hints: mode != Mode::Flags && settings.hints.unwrap_or(mode == Mode::Solo),
        win_by_flags: mode != Mode::Flags && settings.win_by_flags.unwrap_or(false),
        time_limit_ms: if mode == Mode::Daily { Some(DAILY_LIMIT_MS) } else { time_limit_ms },
        lives: lives.filter(|&lives| lives > 1),
        freeze_ms,
        everyone_finishes: settings.everyone_finishes.unwrap_or(settings.rounds.is_some()),
        rounds: settings.rounds,
    };
    let has_lives = matches!(mode, Mode::Solo | Mode::Coop);
    let can_freeze = matches!(mode, Mode::Race | Mode::Crossfire);
    let wants_no_guess = settings.no_guess == Some(true);
    Err(if mode == Mode::Daily && *settings != (Settings { mode: Some(mode), ..Settings::default() }) {
        SettingsError::Daily
    } else if time_limit_ms.is_some_and(|limit| !(1..=MAX_TIME_LIMIT_MS).contains(&limit)) {
        SettingsError::TimeLimit
    } else if lives.is_some_and(|lives| !has_lives || !(1..=MAX_LIVES).contains(&lives)) {
        SettingsError::Lives
    } else if freeze_ms.is_some_and(|freeze| !can_freeze || !(1..=MAX_FREEZE_MS).contains(&freeze)) {
        SettingsError::Freeze
    } else if (rules.everyone_finishes && mode != Mode::Race)
        || rules.rounds.is_some_and(|rounds| !rules.everyone_finishes || !(1..=MAX_ROUNDS).contains(&rounds))
    {
        SettingsError::Series
    } else if wants_no_guess && mode.is_laid() && !rules.fair {
        SettingsError::NoGuess("a laid one needs fair instead")
    } else if wants_no_guess && mode == Mode::Flags {
        SettingsError::NoGuess("flags is played by guessing")
    } else if wants_no_guess && !mode.is_laid() && settings.layout.is_some() {
        SettingsError::NoGuess("a given layout is played as it is")
    } else {
        return Ok(rules);
    })
}

/// The size and the number of mines. Where only a size is given, `standard`'s density is kept.
fn board(settings: &Settings, standard: (Size, usize)) -> Result<(Size, usize), SettingsError> {
    let &Settings { level, width, height, mines, density, .. } = settings;
    if let Some(level) = level {
        let is_custom = width.or(height).or(mines).is_some() || density.is_some();
        return if is_custom {
            Err(SettingsError::Clash("a level", "a size and mines"))
        } else {
            Ok(level.board())
        };
    }
    let size = Size::new(width.unwrap_or(standard.0.width), height.unwrap_or(standard.0.height));
    Layout::check_size(size)?;
    let share = |fraction: f64| (size.area() as f64 * fraction).round() as usize;
    match (mines, density) {
        (Some(_), Some(_)) => Err(SettingsError::Clash("mines", "density")),
        (Some(mines), None) => Ok((size, mines)),
        (None, Some(percent @ 0.0..=100.0)) => Ok((size, share(percent / 100.0))),
        (None, Some(_)) => Err(SettingsError::Density),
        (None, None) => Ok((size, share(standard.1 as f64 / standard.0.area() as f64))),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn read(settings: Value) -> Result<(String, usize), String> {
        let config = ModeConfig::new(&serde_json::from_value(settings).unwrap());
        config.map(|config| (config.size.to_string(), config.mines)).map_err(|error| error.to_string())
    }

    #[test]
    fn boards_come_from_levels_sizes_and_densities() {
        for (settings, size, mines) in [
            (json!({}), "9x9", 10),
            (json!({"mode": "duel"}), "8x8", 10),
            (json!({"mode": "flags"}), "16x16", 51),
            (json!({"level": "expert"}), "30x16", 99),
            (json!({"width": 20, "height": 10, "density": 15}), "20x10", 30),
            (json!({"mode": "duel", "width": 16}), "16x8", 20),
            (json!({"width": 8, "height": 8, "mines": 55}), "8x8", 55),
            (json!({"width": 8, "height": 8, "mines": 63, "first_click": "safe"}), "8x8", 63),
            (json!({"width": 1, "height": 5, "mines": 2}), "1x5", 2),
            (json!({"width": 3, "height": 3}), "3x3", 0),
            (json!({"layout": ["*.", ".."], "start": [1, 1]}), "2x2", 1),
            (json!({"mode": "duel", "layout": ["*.", ".."], "mines": 3}), "2x2", 3),
        ] {
            assert_eq!(read(settings.clone()), Ok((size.into(), mines)), "{settings}");
        }
    }

    #[test]
    fn a_refusal_names_the_limit() {
        for (settings, cause) in [
            (json!({"width": 8, "height": 8, "mines": 56}), "up to 55 mines"),
            (json!({"mode": "duel", "mines": 64}), "up to 63 mines"),
            (json!({"layout": ["*"]}), "up to 0 mines"),
            (json!({"width": u64::MAX, "height": u64::MAX}), "1 to 100"),
            (json!({"height": 0}), "1 to 100"),
            (json!({"density": -1}), "0 to 100"),
            (json!({"density": 5, "mines": 5}), "not both"),
            (json!({"level": "expert", "width": 5}), "not both"),
            (json!({"mode": "chess"}), "solo, duel"),
            (json!({"mode": "race", "lives": 2}), "only for solo and coop"),
            (json!({"mode": "coop", "lives": 0}), "1 to 99"),
            (json!({"freeze_ms": 5}), "only for race and crossfire"),
            (json!({"mode": "race", "freeze_ms": u64::MAX}), "a minute"),
            (json!({"mode": "flags", "mines": 0}), "a mine to find"),
            (json!({"mode": "daily", "level": "expert"}), "takes no settings"),
            (json!({"layout": ["*."], "width": 3}), "the layout is 2x1"),
            (json!({"layout": ["*.."], "mines": 2}), "with 1 mines"),
            (json!({"layout": ["*."], "start": [0, 0]}), "safe cells"),
            (json!({"layout": ["*."], "start": [2, 0]}), "safe cells"),
            (json!({"start": [0, 0]}), "goes with a layout"),
            (json!({"no_guess": true, "first_click": "safe", "mines": 73}), "up to 72 mines"),
            (json!({"no_guess": true, "layout": ["*."]}), "for dealt boards"),
            (json!({"time_limit_ms": 0}), "24 hours"),
        ] {
            let message = read(settings.clone()).unwrap_err();
            assert!(message.contains(cause), "{settings}: {message}");
        }
    }
}
