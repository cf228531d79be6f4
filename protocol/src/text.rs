//! Text for people.

use crate::Millis;

/// `text` without the control characters and invisible marks that could steer a terminal or a log.
/// Line breaks and other white space become plain spaces, and the ends are trimmed.
pub fn printable(text: &str) -> String {
    let spaced = text.chars().map(|c| if c.is_whitespace() { ' ' } else { c });
    spaced.filter(|&c| !c.is_control() && !is_invisible(c)).collect::<String>().trim().to_owned()
}

/// Such as `42.3 s` or `2:05.0`.
#[doc(hidden)]
pub fn duration(time_ms: Millis) -> String {
    let seconds = time_ms / 1000;
    let tenths = time_ms / 100 % 10;
    if seconds < 60 {
        format!("{seconds}.{tenths} s")
    } else {
        format!("{}:{:02}.{tenths}", seconds / 60, seconds % 60)
    }
}

/// Such as `42.35 s` or `2:05.07`, for records.
#[doc(hidden)]
pub fn hundredths(time_ms: Millis) -> String {
    let mut text = duration(time_ms);
    text.insert_str(text.trim_end_matches(" s").len(), &(time_ms / 10 % 10).to_string());
    text
}

/// Such as `1 mine` or `3 mines`.
#[doc(hidden)]
pub fn count(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

/// The two joiners, U+200C and U+200D, stay: emoji and several scripts are spelled with them.
fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}'
            | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fff9}'..='\u{fffb}'
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_and_direction_marks_go() {
        assert_eq!(printable(" Ёж\x1b[2J\x07\u{9b}\u{202e}\nb\0 "), "Ёж[2J b");
    }

    #[test]
    fn real_writing_stays() {
        for text in ["<b>ann</b>", "扫雷", "e\u{301}", "👩\u{200d}🚀", "O'Neil; --"] {
            assert_eq!(printable(text), text);
        }
    }
}
