//! Fits the palette and the characters to what the terminal can show.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Style};

use super::palette::Paint;
use crate::storage::settings::{Colours, Settings, ThemeName};

pub(super) const QUIET: Style = Style::new().dim();

/// The ASCII fallback for each other character that the screens use.
const TO_ASCII: [(&str, char); 17] = [
    ("█■", '#'),
    ("▓", '%'),
    ("▒", '+'),
    ("░", ':'),
    ("·", '.'),
    ("●", '*'),
    ("✱", 'X'),
    ("✗", '!'),
    ("⚑", 'F'),
    ("│", '|'),
    ("─", '-'),
    ("╭╮╰╯", '+'),
    ("▄", '_'),
    ("↑↗↖", '^'),
    ("↓↘↙", 'v'),
    ("→", '>'),
    ("←", '<'),
];

/// The levels of each channel in the 256-colour cube.
const CUBE: [u8; 6] = [0, 95, 135, 175, 215, 255];

/// The chosen palette, with the colours and characters that the terminal supports.
#[derive(Clone, Copy, Debug)]
pub(super) struct Theme {
    pub(super) name: ThemeName,
    /// Never [`Colours::Auto`].
    pub(super) colours: Colours,
    pub(super) is_ascii: bool,
}

impl Theme {
    pub(super) fn of(settings: &Settings) -> Self {
        let variable = |name| std::env::var(name).unwrap_or_default();
        let colours = match settings.colours {
            _ if !variable("NO_COLOR").is_empty() => Colours::None,
            Colours::Auto if cfg!(windows) || matches!(&*variable("COLORTERM"), "truecolor" | "24bit") => {
                Colours::Full
            }
            Colours::Auto
                if ["256", "direct", "kitty", "alacritty"]
                    .iter()
                    .any(|sign| variable("TERM").contains(sign)) =>
            {
                Colours::Indexed
            }
            Colours::Auto => Colours::Basic,
            chosen => chosen,
        };
        Self { name: settings.theme, colours, is_ascii: settings.ascii }
    }

    /// Without colour, cells have no background, so every state must show in its character alone.
    pub(super) fn has_colour(self) -> bool {
        self.colours != Colours::None
    }

    pub(super) fn colour(self, paint: Paint) -> Color {
        let (rgb, basic) = paint.shade(self.name);
        let [_, red, green, blue] = rgb.to_be_bytes();
        match self.colours {
            Colours::None => Color::Reset,
            Colours::Basic | Colours::Auto => basic,
            Colours::Indexed => Color::Indexed(nearest([red, green, blue])),
            Colours::Full => Color::Rgb(red, green, blue),
        }
    }

    pub(super) fn text(self, paint: Paint) -> Style {
        Style::new().fg(self.colour(paint)).bold()
    }

    /// A tile's style. It is not bold with 16 colours, where bold would change the colour.
    pub(super) fn tile(self, ink: Paint, ground: Paint) -> Style {
        let style = Style::new().fg(self.colour(ink)).bg(self.colour(ground));
        if matches!(self.colours, Colours::Indexed | Colours::Full) { style.bold() } else { style }
    }

    /// Every frame passes through here, so no screen can forget `--ascii`.
    pub(super) fn finish(self, buffer: &mut Buffer) {
        for cell in buffer.content.iter_mut().filter(|cell| self.is_ascii && !cell.symbol().is_ascii()) {
            let known = TO_ASCII.iter().find(|(symbols, _)| symbols.contains(cell.symbol()));
            cell.set_char(known.map_or('?', |(_, plain)| *plain));
        }
    }
}

/// The closest of the 256 colours, from the cube or from the greys.
fn nearest(rgb: [u8; 3]) -> u8 {
    let level = |value: u8| (0..CUBE.len()).min_by_key(|&at| CUBE[at].abs_diff(value)).unwrap_or(0);
    let distance =
        |other: [u8; 3]| rgb.iter().zip(other).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>();
    let [red, green, blue] = rgb.map(level);
    let grey =
        (rgb.iter().map(|&value| u32::from(value)).sum::<u32>() / 3).saturating_sub(3).min(230) as u8 / 10;
    if distance([8 + 10 * grey; 3]) < distance([CUBE[red], CUBE[green], CUBE[blue]]) {
        232 + grey
    } else {
        (16 + 36 * red + 6 * green + blue) as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn luminance(rgb: u32) -> f64 {
        let [_, channels @ ..] = rgb.to_be_bytes();
        let linear = |value: u8| ((f64::from(value) / 255.0 + 0.055) / 1.055).powf(2.4);
        channels.into_iter().zip([0.2126, 0.7152, 0.0722]).map(|(value, weight)| linear(value) * weight).sum()
    }

    #[test]
    fn whatever_is_written_on_a_tile_stands_out_from_it() {
        let bright = [Paint::Blast, Paint::Safe, Paint::Clue, Paint::Doubt, Paint::Cursor];
        let mut pairs: Vec<_> =
            bright.into_iter().chain((0..16).map(Paint::Seat)).map(|ground| (Paint::Ink, ground)).collect();
        for shade in [false, true] {
            pairs.extend((0..=8).map(|number| (Paint::Number(number), Paint::Open(shade))));
            pairs.extend([Paint::Chalk, Paint::Flag].map(|ink| (ink, Paint::Covered(shade))));
        }
        for name in [ThemeName::Dark, ThemeName::Light, ThemeName::ColourBlind] {
            for &(ink, ground) in &pairs {
                let [a, b] = [ink, ground].map(|paint| luminance(paint.shade(name).0) + 0.05);
                assert!(
                    a.max(b) / a.min(b) >= 4.4,
                    "{ink:?} on {ground:?} in {name:?}: {}",
                    a.max(b) / a.min(b)
                );
                for colours in [Colours::Basic, Colours::Indexed] {
                    let theme = Theme { name, colours, is_ascii: false };
                    assert_ne!(theme.colour(ink), theme.colour(ground));
                    assert_ne!(theme.colour(Paint::Covered(true)), theme.colour(Paint::Open(true)));
                }
            }
        }
    }

    #[test]
    fn a_colour_of_the_256_is_its_own_nearest() {
        assert_eq!(
            [[0, 0, 0], [255, 215, 0], [95, 135, 175], [38, 38, 38], [255; 3]].map(nearest),
            [16, 220, 67, 235, 231]
        );
    }
}
