//! Reads typed lines, and what they ask for.

use std::io::{self, BufRead, Read};

use sapper_protocol::{Action, ClientMessage, Pos, printable};
use tokio::sync::mpsc;

use crate::command::Touch;

pub(super) const HELP: &str = "\
A cell is its column and row: c4, or 3 4, or 3,4.
  c4           open it; while laying, lay or lift a mine
  flag c4      put a flag on or take it off; mark c4 does so with a question mark
  chord c4     open all around a number that has its flags
Laying:        start c4, fill, undo, clear, seal
The round:     ready, resign, again, claim (against a player who stays offline)
The room:      show, who, say TEXT, remove NUMBER (host only), leave (gives up your seat)
  quit         keeps your seat
The board: # hidden, F flag, ? mark, * mine, X the mine hit, ! wrong flag, S start.";

/// The rest of a longer line is passed over.
const MAX_LINE_BYTES: u64 = 4096;

/// Standard input, a line at a time. A thread reads it, since such a read cannot be cancelled.
pub(crate) struct Lines(mpsc::Receiver<String>);

impl Lines {
    pub(crate) fn start() -> Self {
        let (sender, receiver) = mpsc::channel(1);
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            while read_line(&mut input).is_some_and(|line| sender.blocking_send(line).is_ok()) {}
        });
        Self(receiver)
    }

    pub(super) async fn next(&mut self) -> Option<String> {
        self.0.recv().await
    }
}

fn read_line(input: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
    if !line.ends_with(b"\n") && line.len() as u64 == MAX_LINE_BYTES {
        input.skip_until(b'\n').ok()?;
    }
    Some(printable(&String::from_utf8_lossy(&line)))
}

#[derive(Debug, PartialEq)]
pub(super) enum Order {
    Touch(Touch, Pos),
    Send(ClientMessage),
    Remove(usize),
    Show,
    Who,
    Help,
    Quit,
    Nothing,
}

pub(super) fn parse(line: &str) -> Result<Order, String> {
    let (word, rest) = line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim()));
    let word = word.to_lowercase();
    let act = |action| Ok(Order::Send(ClientMessage::Act { action }));
    let touch = |touch| {
        cell(rest).map(|pos| Order::Touch(touch, pos)).ok_or(format!("name a cell, as in: {word} c4"))
    };
    match (word.as_str(), rest) {
        ("", _) => Ok(Order::Nothing),
        ("open" | "lay", _) => touch(Touch::Press),
        ("flag", _) => touch(Touch::Flag),
        ("mark", _) => touch(Touch::Question),
        ("chord", _) => touch(Touch::Chord),
        ("start", _) => touch(Touch::Start),
        ("fill", "") => act(Action::Fill),
        ("undo", "") => act(Action::Undo),
        ("clear", "") => act(Action::Clear),
        ("seal", "") => act(Action::Seal),
        ("ready", "") => act(Action::Ready),
        ("resign", "") => act(Action::Resign),
        ("again", "") => act(Action::Again),
        ("claim", "") => Ok(Order::Send(ClientMessage::Claim)),
        ("leave", "") => Ok(Order::Send(ClientMessage::Leave)),
        ("say", text) => Ok(Order::Send(ClientMessage::Chat { text: text.into() })),
        ("remove", number) => {
            number.parse().map(Order::Remove).or(Err("give a number from who, as in: remove 2".into()))
        }
        ("show", "") => Ok(Order::Show),
        ("who", "") => Ok(Order::Who),
        ("help" | "?", _) => Ok(Order::Help),
        ("quit" | "exit" | "q", "") => Ok(Order::Quit),
        _ => cell(line).map(|pos| Order::Touch(Touch::Press, pos)).ok_or_else(|| {
            let quoted: String = line.chars().take(40).collect();
            format!("\"{quoted}\" is neither a cell such as c4 nor a command; type help")
        }),
    }
}

/// Reads `c4`, `C 4`, `3 4` or `3,4`.
fn cell(text: &str) -> Option<Pos> {
    let is_separator = |c: char| c == ' ' || c == ',';
    let (column, row) = text.split_at(text.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let column = column.trim_end_matches(is_separator).to_ascii_lowercase();
    let lettered =
        (1..=2).contains(&column.len()) && column.bytes().all(|letter| letter.is_ascii_lowercase());
    let x = match lettered {
        true => column.bytes().fold(0, |x, letter| x * 26 + u32::from(letter - b'a') + 1),
        false => column.parse().ok()?,
    };
    Some(Pos::new(i64::from(x) - 1, i64::from(row.parse::<u32>().ok()?) - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_reads_in_every_spelling() {
        for typed in ["c4", "C4", "c 4", "3 4", "3,4", "3, 4", "open c4"] {
            assert_eq!(parse(typed), Ok(Order::Touch(Touch::Press, Pos::new(2, 3))), "{typed}");
        }
        assert_eq!(parse("FLAG  ab10"), Ok(Order::Touch(Touch::Flag, Pos::new(27, 9))));
    }

    #[test]
    fn a_mistyped_line_is_never_taken_for_a_move() {
        for typed in
            ["what?", "34", "c", "c4 d5", "1 2 3", "flg4", "flag", "seal now", "ж4", "c-4", "c99999999999"]
        {
            assert!(parse(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn lines_are_cleaned_and_bounded() {
        let input = [b"\xef\xbb\xbfc4\r\n\xff\n", &[b'x'; 9000][..], b"\nseal"].concat();
        let mut input = &input[..];
        let lines: Vec<String> = std::iter::from_fn(|| read_line(&mut input)).collect();
        assert_eq!(lines, ["c4", "\u{fffd}", &"x".repeat(4096), "seal"]);
    }
}
