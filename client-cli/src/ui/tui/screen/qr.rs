//! A link as a QR code.

use qrcode::{EcLevel, QrCode};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::ui::tui::palette::Paint;
use crate::ui::tui::theme::Theme;

/// The standard asks for four light modules all round. Two are enough on a screen.
const MARGIN: usize = 2;

/// One character holds two modules, so that they come out square. In ASCII, one module takes two characters.
pub(super) fn lines(link: &str, theme: Theme) -> Option<Vec<Line<'static>>> {
    let code = QrCode::with_error_correction_level(link, EcLevel::L).ok()?;
    let inside = |at: usize| at.checked_sub(MARGIN).filter(|&at| at < code.width());
    let is_light = |x, y| inside(x).zip(inside(y)).is_none_or(|at| code[at] == qrcode::Color::Light);
    let side = code.width() + 2 * MARGIN;
    // Draw the light modules rather than the dark ones, so that it works on a dark terminal without colour.
    let style = Style::new().fg(theme.colour(Paint::Chalk)).bg(theme.colour(Paint::Ink));
    let blocks = |y| {
        (0..side)
            .map(|x| [[' ', '▄'], ['▀', '█']][usize::from(is_light(x, y))][usize::from(is_light(x, y + 1))])
            .collect::<String>()
    };
    let spaces = |y| {
        (0..side).map(|x| Span::styled("  ", if is_light(x, y) { style.reversed() } else { style })).collect()
    };
    Some(match theme.is_ascii {
        true => (0..side).map(spaces).collect(),
        false => (0..side).step_by(2).map(|y| Span::styled(blocks(y), style).into()).collect(),
    })
}
