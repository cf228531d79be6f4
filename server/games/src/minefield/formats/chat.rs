//! Boards as chats show them: an emoji or a shortcode for each cell, hidden between spoiler marks.

use super::FormatError;
use super::grid::{START, is_cell_or_start};
use super::text::{Line, is_separator, marks};

pub(super) const SPOILER: &str = "||";

/// Follows a digit to make it an emoji.
pub(super) const KEYCAP: char = '\u{20e3}';

/// No row is longer. Looking up every sign of a huge line would only waste time.
const MAX_ROW_BYTES: usize = 8 << 10;

const NUMBERS: [&str; 9] = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight"];
const MINES: &str = "💣 💥 🧨 💀 ☠ 🔥 ❌ bomb boom collision firecracker skull skull_crossbones skull_and_crossbones fire x mine";
const BLANKS: &str = "⬜ ⬛ 🟦 🟩 ◻ ◼ white_large_square black_large_square blue_square green_square white_medium_square black_medium_square";

/// A character or a shortcode.
struct Sign<'a> {
    text: &'a str,
    is_emoji: bool,
    is_covered: bool,
}

impl Sign<'_> {
    /// The character that a plain grid has for it.
    fn cell(&self) -> Option<char> {
        let name = self.text.trim_matches(':');
        let is_name = |known: &str| known.eq_ignore_ascii_case(name);
        match NUMBERS.into_iter().position(is_name) {
            Some(number) => Some(char::from(b'0' + number as u8)),
            None if MINES.split(' ').any(is_name) => Some('*'),
            None if BLANKS.split(' ').any(is_name) => Some('0'),
            None => self.text.parse().ok().filter(|&c| is_cell_or_start(c)),
        }
    }
}

/// The lines with their emoji as plain cells, and an uncovered cell as the start. `None` if no line is a row
/// of emoji or spoilers.
pub(super) fn translate<'a>(lines: &[Line<'a>]) -> Result<Option<Vec<(Line<'a>, String)>>, FormatError> {
    let is_chat_row = |line: &Line| {
        let hides_mine = |sign: &Sign| sign.is_covered && sign.cell() == Some('*');
        // In a table, two bars in a row are an empty cell.
        let has_only_spoilers = line.text.split(SPOILER).all(|part| !part.contains('|'));
        (line.text.contains("||`")
            || signs(line.text).any(|sign| sign.is_emoji || (has_only_spoilers && hides_mine(&sign))))
            && signs(line.text).filter(|sign| sign.cell().is_some()).count() * 2 > signs(line.text).count()
            && is_row(line)
    };
    if !lines.iter().filter(|line| line.text.len() <= MAX_ROW_BYTES).any(is_chat_row) {
        return Ok(None);
    }
    // Each cell with its line's index, and whether it is covered.
    let mut cells = Vec::new();
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| is_row(line)) {
        for (x, sign) in signs(line.text).enumerate() {
            let unknown = || {
                let name: String = sign.text.chars().take(40).collect();
                let cause =
                    format!("cell {} is {name:?}, which is neither a number nor a mine such as 💣", x + 1);
                FormatError::new(cause).at(line)
            };
            cells.push((index, sign.cell().ok_or_else(unknown)?, sign.is_covered));
        }
    }
    let has = |wanted: &str| cells.iter().find(|(_, cell, _)| wanted.contains(*cell));
    let has_mines = has("*mM").is_some();
    if let Some(&(index, ..)) = has("12345678").filter(|_| !has_mines) {
        return Err(FormatError::new("this row has numbers, but no mine is marked").at(&lines[index]));
    }
    if !has_mines {
        refuse_picture(lines)?;
    }
    // Every zero of an opening opens the same cells, so the first will do.
    let uncovered =
        |wanted: &str| cells.iter().position(|&(_, cell, covered)| !covered && wanted.contains(cell));
    // A spoiler that spans lines hides the whole board.
    let is_one_spoiler = lines.iter().any(|line| line.text.matches(SPOILER).count() % 2 == 1);
    let is_playable = !is_one_spoiler && (!has_mines || cells.iter().any(|&(.., is_covered)| is_covered));
    let start =
        uncovered("S").or_else(|| uncovered("0")).or_else(|| uncovered("12345678")).filter(|_| is_playable);

    let mut texts: Vec<(Line, String)> =
        lines.iter().map(|line| (*line, if is_row(line) { "" } else { line.whole }.to_owned())).collect();
    for (at, &(index, cell, _)) in cells.iter().enumerate() {
        texts[index].1.extend([if start == Some(at) { START } else { cell }, ' ']);
    }
    Ok(Some(texts))
}

/// Squares of two colours and no mine are a picture, in which either colour could be the mines.
fn refuse_picture(lines: &[Line]) -> Result<(), FormatError> {
    let rows = lines.iter().filter(|line| is_row(line));
    let mut squares = rows
        .flat_map(|line| signs(line.text).filter(|sign| sign.is_emoji).map(move |sign| (line, sign.text)));
    let Some((_, first)) = squares.next() else { return Ok(()) };
    let cause = "this row has a second kind of square, but no mine is marked; write 💣 for mines";
    squares
        .find(|(_, square)| *square != first)
        .map_or(Ok(()), |(line, _)| Err(FormatError::new(cause).at(line)))
}

/// Whether the line is meant as a row. A title may have an emoji or a spoiler too, but is mostly letters.
fn is_row(line: &Line) -> bool {
    let count = |wanted: fn(&Sign) -> bool| signs(line.text).filter(wanted).count();
    let letters =
        count(|sign| !sign.is_emoji && sign.text.chars().all(char::is_alphabetic) && sign.cell().is_none());
    let numbers = count(|sign| sign.is_emoji && sign.cell().is_some_and(|cell| cell != '*'));
    let spoilers = line.text.split(SPOILER).skip(1).step_by(2).filter(|hidden| !hidden.is_empty()).count();
    let is_digits = marks(line.text) > 0 && line.text.chars().all(|c| c.is_ascii_digit() || is_separator(c));
    is_digits || numbers > 2 || spoilers > 2 || count(|sign| sign.is_emoji).max(spoilers) > letters
}

fn signs(text: &str) -> impl Iterator<Item = Sign<'_>> {
    text.split(SPOILER).enumerate().flat_map(|(index, part)| {
        let is_covered = index % 2 == 1;
        let is_filler = |c| is_separator(c) || matches!(c, '`' | '\\' | '\u{fe0f}' | KEYCAP);
        // Some bots hide a space for a zero.
        let mut rest = if is_covered && !part.is_empty() && part.chars().all(is_filler) { "0" } else { part };
        std::iter::from_fn(move || {
            rest = rest.trim_start_matches(is_filler);
            let first = rest.chars().next()?;
            let shortcode = shortcode_length(rest);
            let text;
            (text, rest) = rest.split_at(shortcode.unwrap_or(first.len_utf8()));
            let is_picture = first >= '\u{2300}' && !first.is_alphabetic();
            let is_emoji = shortcode.is_some() || is_picture || rest.starts_with(['\u{fe0f}', KEYCAP]);
            Some(Sign { text, is_emoji, is_covered })
        })
    })
}

/// The length of a shortcode such as `:one:` at the start of `text`.
fn shortcode_length(text: &str) -> Option<usize> {
    let name = text.strip_prefix(':').filter(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()))?;
    let end = name.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?;
    name[end..].starts_with(':').then_some(end + 2)
}
