//! Names and chat messages: what is kept of them, and when two names look alike.

use std::hash::{DefaultHasher, Hash, Hasher};

use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory};
use icu_properties::{CodePointMapData, CodePointSetData};
use sapper_protocol::{ErrorCode, PlayerId, Refusal, printable};
use unicode_security::skeleton;

/// Tibetan and Burmese stack up to four marks on a letter. More only draw over other lines.
const MAX_MARKS_IN_A_ROW: usize = 4;
const BLANK_BRAILLE: char = '\u{2800}';

/// A hash that is the same for names that look alike, such as `ann` in Latin and in Cyrillic letters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Appearance(u64);

impl Appearance {
    pub(crate) fn of(name: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        outline(name).hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// Makes a chat message printable, and checks its length.
pub(crate) fn clean(what: &str, text: &str, most: u32) -> Result<String, Refusal> {
    let text = printable(text);
    if !(1..=most as usize).contains(&text.chars().count()) {
        return Err(ErrorCode::BadMessage.because(format!("{what} has 1 to {most} characters")));
    }
    let mut marks = 0;
    let is_kept = |&c: &char| {
        if is_mark(c) {
            marks += 1
        } else if !is_ignorable(c) {
            marks = 0
        }
        !is_mark(c) || marks <= MAX_MARKS_IN_A_ROW
    };
    Ok(text.chars().filter(is_kept).collect())
}

/// Like [`clean`]. It also replaces a name that shows nothing, and tags one that passes for a bot's.
pub(crate) fn clean_name(name: &str, player: PlayerId, most: u32) -> Result<String, Refusal> {
    let name = clean("a name", name, most)?;
    let looks = outline(&name);
    let is_bot_name =
        |bot| looks.strip_prefix(&outline(bot)).is_some_and(|number| number.chars().count() <= 2);
    Ok(if name.chars().all(|c| is_blank(c) || is_mark(c)) {
        tagged("player", player, 4)
    } else if ["easy bot", "medium bot", "hard bot"].into_iter().any(is_bot_name) {
        name + " (person)"
    } else {
        name
    })
}

/// Such as `ann #3f2a`.
pub(crate) fn tagged(name: &str, player: PlayerId, digits: usize) -> String {
    let id = player.to_string();
    format!("{name} #{}", &id[id.len() - digits..])
}

/// The skeleton of Unicode's report on security (UTS 39), without spaces and letter case.
fn outline(name: &str) -> String {
    // Some letters have another skeleton in lower case. `i` goes with `I`, which looks like `l`.
    let lower = skeleton(name).collect::<String>().to_lowercase().replace('i', "l");
    skeleton(&lower).filter(|&c| !is_blank(c)).collect()
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == BLANK_BRAILLE || is_ignorable(c)
}

fn is_ignorable(c: char) -> bool {
    CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

fn is_mark(c: char) -> bool {
    matches!(
        CodePointMapData::<GeneralCategory>::new().get(c),
        GeneralCategory::NonspacingMark | GeneralCategory::EnclosingMark
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(typed: &str) -> String {
        clean_name(typed, PlayerId::from_number(0xbeef), 32).unwrap()
    }

    #[test]
    fn a_name_that_shows_nothing_is_replaced() {
        for typed in
            ["\u{200d}", "\u{3164}", "\u{2800} \u{2800}", "\u{e0041}\u{e0042}", "\u{301}\u{302}", "\u{fe0f}"]
        {
            assert_eq!(name(typed), "player #beef", "{typed:?}");
        }
    }

    #[test]
    fn runs_of_marks_are_cut_and_real_writing_stays() {
        assert_eq!(name(&format!("a{}b", "\u{301}\u{200d}".repeat(9))).matches('\u{301}').count(), 4);
        for typed in ["Nguyễn", "ဦး", "บุ๊ค", "👩\u{200d}🚀", "扫雷", "hard bottle"] {
            assert_eq!(name(typed), typed);
        }
    }

    #[test]
    fn a_person_does_not_pass_for_a_bot() {
        for typed in ["hard bot", "Hаrd  Bot", "medium bot 12", "MEDIUM BOT"] {
            assert!(name(typed).ends_with(" (person)"), "{typed}");
        }
    }

    #[test]
    fn names_that_look_alike_have_one_appearance() {
        let is_alike = |one, other| Appearance::of(one) == Appearance::of(other);
        assert!(is_alike("ann", "\u{430}nn") && is_alike("Ann", "a\u{200d}nn") && is_alike("Bill", "BiII"));
        assert!(!is_alike("ann", "anna") && !is_alike("ann", "änn"));
    }
}
