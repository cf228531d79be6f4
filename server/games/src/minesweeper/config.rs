//! Settings, checked and with their defaults filled in.

use sapper_protocol::minesweeper::{FirstClick, Level, Mode, Rules, Settings, State};
use sapper_protocol::{ErrorCode, Millis, Pos, Refusal, Size};
use serde::{Deserialize, Serialize};

use super::{Layout, LayoutError};

const DUEL_BOARD: (Size, usize) = (Size::new(8, 8), 10);
const MAX_TIME_LIMIT_MS: Millis = 24 * 60 * 60 * 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Config {
    pub(crate) mode: Mode,
    pub(super) size: Size,
    pub(super) mines: usize,
    pub(super) first_click: FirstClick,
    pub(super) rules: Rules,
    pub(super) layout: Option<Layout>,
    pub(super) start: Option<Pos>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum SettingsError {
    #[error("mode is solo or duel")]
    Mode,
    #[error("give {0} or {1}, not both")]
    Clash(&'static str, &'static str),
    #[error(transparent)]
    Layout(#[from] LayoutError),
    #[error("density is a percentage from 0 to 100")]
    Density,
    #[error("{size} takes up to {most} mines, so that {reason}; {mines} are too many")]
    TooManyMines { size: Size, mines: usize, most: usize, reason: &'static str },
    #[error("the layout is {size} with {mines} mines, and the other settings ask for something else")]
    LayoutDiffers { size: Size, mines: usize },
    #[error("start goes with a layout, and must be one of its safe cells")]
    Start,
    #[error("the time limit is from 1 ms to 24 hours")]
    TimeLimit,
}

impl From<SettingsError> for Refusal {
    fn from(error: SettingsError) -> Self {
        ErrorCode::BadSettings.because(error.to_string())
    }
}

impl Config {
    pub(crate) fn new(settings: &Settings) -> Result<Self, SettingsError> {
        let mode = settings.mode.unwrap_or(Mode::Solo);
        let layout = settings.layout.as_deref().map(Layout::from_rows).transpose()?;
        let standard = match (mode, &layout) {
            (Mode::Unknown, _) => return Err(SettingsError::Mode),
            (_, Some(layout)) => (layout.size(), layout.mines()),
            (Mode::Solo, None) => Level::Beginner.board(),
            (Mode::Duel, None) => DUEL_BOARD,
        };
        let (size, mines) = board(settings, standard)?;
        let rules = Rules {
            cascade: settings.cascade.unwrap_or(true),
            fair: false,
            win_by_flags: settings.win_by_flags.unwrap_or(false),
            time_limit_ms: settings.time_limit_ms,
        };
        let first_click = settings.first_click.unwrap_or_default();
        let config = Self { mode, size, mines, first_click, rules, layout, start: settings.start };
        config.check_layout()?;
        config.check_mines()?;
        match rules.time_limit_ms {
            None | Some(1..=MAX_TIME_LIMIT_MS) => Ok(config),
            Some(_) => Err(SettingsError::TimeLimit),
        }
    }

    /// The state as far as the settings decide it.
    pub(super) fn state(&self) -> State {
        State {
            mode: self.mode,
            mines: self.mines,
            mines_left: self.mines as i64,
            rules: self.rules,
            start: None,
            commitment: None,
            check_again: false,
            sweeps: Vec::new(),
            pair_winner: None,
        }
    }

    fn check_layout(&self) -> Result<(), SettingsError> {
        if let Some(layout) = &self.layout {
            let is_unfinished_draft = self.mode == Mode::Duel && layout.mines() < self.mines;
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
        let is_dealt = self.mode == Mode::Solo && self.layout.is_none();
        let (kept_safe, reason) = if is_dealt && self.first_click == FirstClick::Opening {
            (size.width.min(3) * size.height.min(3), "the first move can open an area")
        } else {
            (1, "a cell stays safe")
        };
        let most = size.area() - kept_safe;
        if mines > most { Err(SettingsError::TooManyMines { size, mines, most, reason }) } else { Ok(()) }
    }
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
        let config = Config::new(&serde_json::from_value(settings).unwrap());
        config.map(|config| (config.size.to_string(), config.mines)).map_err(|error| error.to_string())
    }

    #[test]
    fn boards_come_from_levels_sizes_and_densities() {
        for (settings, size, mines) in [
            (json!({}), "9x9", 10),
            (json!({"mode": "duel"}), "8x8", 10),
            (json!({"level": "expert"}), "30x16", 99),
            (json!({"width": 20, "height": 10, "density": 15}), "20x10", 30),
            (json!({"mode": "duel", "width": 16}), "16x8", 20),
            (json!({"width": 8, "height": 8, "mines": 55}), "8x8", 55),
            (json!({"width": 8, "height": 8, "mines": 63, "first_click": "safe"}), "8x8", 63),
            (json!({"width": 1, "height": 5, "mines": 2}), "1x5", 2),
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
            (json!({"mode": "chess"}), "solo or duel"),
            (json!({"layout": ["*."], "width": 3}), "the layout is 2x1"),
            (json!({"layout": ["*.."], "mines": 2}), "with 1 mines"),
            (json!({"layout": ["*."], "start": [0, 0]}), "safe cells"),
            (json!({"layout": ["*."], "start": [2, 0]}), "safe cells"),
            (json!({"start": [0, 0]}), "goes with a layout"),
            (json!({"time_limit_ms": 0}), "24 hours"),
        ] {
            let message = read(settings.clone()).unwrap_err();
            assert!(message.contains(cause), "{settings}: {message}");
        }
    }
}
