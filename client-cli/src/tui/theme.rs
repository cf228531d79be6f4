//! Colours. Tiles bring their own background, so they read on dark and light terminals alike.

use ratatui::style::{Color, Style};

pub(super) const ACCENT: Style = Style::new().fg(Color::Cyan).bold();
pub(super) const QUIET: Style = Style::new().dim();
pub(super) const GOOD: Style = Style::new().fg(Color::Green).bold();
pub(super) const BAD: Style = Style::new().fg(Color::Red).bold();
pub(super) const NOTICE: Style = Style::new().fg(Color::Yellow);

/// Each ground has two shades, laid like a chessboard so that cells need no lines between them.
pub(super) const COVERED: [Color; 2] = [Color::Indexed(67), Color::Indexed(68)];
pub(super) const OPEN: [Color; 2] = [Color::Indexed(253), Color::Indexed(255)];
pub(super) const BLAST: Color = Color::Indexed(160);
pub(super) const START: Color = Color::Indexed(114);
pub(super) const CLUE: Color = Color::Indexed(159);
pub(super) const UNDECIDED: Color = Color::Indexed(216);
pub(super) const OWN_CURSOR: Color = Color::Indexed(220);
pub(super) const OTHER_CURSOR: Color = Color::Indexed(213);

pub(super) const INK: Color = Color::Indexed(16);
pub(super) const CHALK: Color = Color::Indexed(231);
pub(super) const FAINT: Color = Color::Indexed(246);
pub(super) const SPECK: Color = Color::Indexed(110);
pub(super) const FLAG: Color = Color::Indexed(227);

/// The familiar colours of 1 to 8, after one for a zero.
pub(super) const NUMBERS: [Color; 9] = [
    FAINT,
    Color::Indexed(20),
    Color::Indexed(28),
    Color::Indexed(160),
    Color::Indexed(54),
    Color::Indexed(88),
    Color::Indexed(30),
    INK,
    Color::Indexed(240),
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Theme {
    /// Without colour there are no tiles, and every state shows in its character alone.
    pub(super) has_colour: bool,
}

impl Theme {
    pub(super) fn detect() -> Self {
        Self { has_colour: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) }
    }
}
