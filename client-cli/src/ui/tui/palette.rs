//! The colours of each theme.

use ratatui::style::Color;

use crate::storage::settings::ThemeName;

/// A colour, named by its purpose. Cell backgrounds alternate between two shades like a chessboard, so cells
/// need no lines between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Paint {
    Covered(bool),
    Open(bool),
    /// The path around the board, in the first-person view.
    Path,
    /// This and the next five are bright backgrounds, whose text is always [`Paint::Ink`].
    Blast,
    Safe,
    Clue,
    Doubt,
    Cursor,
    Seat(u8),
    Ink,
    /// This and the next two are foregrounds on covered cells.
    Chalk,
    Speck,
    Flag,
    /// The foreground on open cells. `Number(0)` is for anything that is not a number.
    Number(u8),
    /// Text on the terminal's own background.
    Accent,
    Good,
    Bad,
    Notice,
}

/// A colour as 24-bit RGB, and its fallback among the terminal's 16 colours.
pub(super) type Shade = (u32, Color);

const BRIGHT_NUMBERS: [Shade; 9] = [
    (0xb2b2b2, Color::Gray),
    (0x87b7ff, Color::LightCyan),
    (0x6bd783, Color::LightGreen),
    (0xff8f87, Color::LightRed),
    (0xc9adff, Color::LightMagenta),
    (0xffaf5f, Color::LightYellow),
    (0x5fd7d7, Color::Cyan),
    (0xffffff, Color::White),
    (0xbcbcbc, Color::Gray),
];

const DEEP_NUMBERS: [Shade; 9] = [
    (0x585858, Color::DarkGray),
    (0x1033d7, Color::Blue),
    (0x0a7020, Color::Green),
    (0xc80f0f, Color::Red),
    (0x5a0a8c, Color::Magenta),
    (0x871005, Color::Red),
    (0x00666c, Color::Blue),
    (0x000000, Color::Black),
    (0x585858, Color::DarkGray),
];

/// Based on Okabe and Ito's palette, lightened for a dark background. No two differ only
/// by red against green.
const SAFE_NUMBERS: [Shade; 9] = [
    (0xb2b2b2, Color::Gray),
    (0x56b4e9, Color::LightCyan),
    (0xf0e442, Color::LightYellow),
    (0xff8733, Color::LightRed),
    (0xffffff, Color::White),
    (0xe59ac4, Color::LightMagenta),
    (0x2fcfa2, Color::Cyan),
    (0xffffff, Color::White),
    (0xbcbcbc, Color::Gray),
];

const SEATS: [Shade; 8] = [
    (0xff8c42, Color::LightRed),
    (0x2fd4c2, Color::LightCyan),
    (0xe38cf5, Color::LightMagenta),
    (0xa8d84a, Color::LightGreen),
    (0xffb3c7, Color::Magenta),
    (0x9ccfff, Color::Cyan),
    (0xd9b98a, Color::Yellow),
    (0xd0d0d0, Color::White),
];

impl Paint {
    pub(super) fn shade(self, theme: ThemeName) -> Shade {
        use ThemeName::{ColourBlind, Dark, Light};
        match (self, theme) {
            (Self::Covered(false), _) => (0x3e68ad, Color::Blue),
            (Self::Covered(true), _) => (0x4670c6, Color::Blue),
            (Self::Open(false), Light) => (0xdcdee2, Color::Gray),
            (Self::Open(true), Light) => (0xeff0f2, Color::White),
            (Self::Open(false), _) => (0x24272e, Color::Black),
            (Self::Open(true), _) => (0x2e323a, Color::Black),
            (Self::Path, Light) => (0xd5cfb2, Color::Gray),
            (Self::Path, _) => (0x46432f, Color::DarkGray),
            (Self::Blast, ColourBlind) => (0xf07014, Color::LightRed),
            (Self::Blast, _) => (0xff5a52, Color::LightRed),
            (Self::Safe, ColourBlind) => (0x7cd0ff, Color::LightCyan),
            (Self::Safe, _) => (0x87d787, Color::LightGreen),
            (Self::Clue, ColourBlind) => (0xffffff, Color::White),
            (Self::Clue, _) => (0xafffff, Color::LightCyan),
            (Self::Doubt, _) => (0xffaf87, Color::LightMagenta),
            (Self::Cursor, _) => (0xffd700, Color::LightYellow),
            (Self::Seat(seat), _) => SEATS[usize::from(seat) % SEATS.len()],
            (Self::Ink, _) => (0x000000, Color::Black),
            (Self::Chalk, _) => (0xffffff, Color::White),
            (Self::Speck, _) => (0x8fb0e0, Color::Gray),
            (Self::Flag, _) => (0xffff5f, Color::LightYellow),
            (Self::Number(number), Dark) => BRIGHT_NUMBERS[usize::from(number.min(8))],
            (Self::Number(number), Light) => DEEP_NUMBERS[usize::from(number.min(8))],
            (Self::Number(number), ColourBlind) => SAFE_NUMBERS[usize::from(number.min(8))],
            (Self::Accent, Light) => (0x0a55b8, Color::Blue),
            (Self::Accent, _) => (0x3fb5e0, Color::Cyan),
            (Self::Good, Light) => (0x0a7020, Color::Green),
            (Self::Good, Dark) => (0x3fbf62, Color::Green),
            (Self::Good, ColourBlind) => (0x56b4e9, Color::LightCyan),
            (Self::Bad, Light) => (0xc80f0f, Color::Red),
            (Self::Bad, Dark) => (0xff5f5f, Color::LightRed),
            (Self::Bad, ColourBlind) => (0xff8733, Color::LightRed),
            (Self::Notice, Light) => (0x875f00, Color::Magenta),
            (Self::Notice, _) => (0xd7af2f, Color::Yellow),
        }
    }
}
