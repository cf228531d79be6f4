//! Writes a board as spoilers, to be played in a Discord message.

use super::BoardFile;
use super::chat::{KEYCAP, SPOILER};
use crate::minefield::Layout;

const MINE: char = '💣';

/// The longest message that an account without a subscription can send.
const MAX_CHARACTERS: usize = 2000;

/// Discord does not document these two. Players report that it drops the text that follows.
const MAX_SPOILERS: usize = 99;
const MAX_EMOJI: usize = 199;

pub(super) fn write(BoardFile { layout, start }: &BoardFile) -> String {
    let is_open = opened_by(layout, *start);
    let cell = |cell: usize| {
        let mark = if is_open[cell] { "" } else { SPOILER };
        if layout.is_mine(cell) {
            format!("{mark}{MINE}{mark}")
        } else {
            format!("{mark}{}\u{fe0f}{KEYCAP}{mark}", char::from(layout.board()[cell]))
        }
    };
    let width = layout.size().width;
    let row = |y| (y * width..(y + 1) * width).map(cell).collect::<String>();
    (0..layout.size().height).map(row).collect::<Vec<_>>().join("\n")
}

/// For each cell, whether a click on `start` opens it.
fn opened_by(layout: &Layout, start: Option<usize>) -> Vec<bool> {
    let mut is_open = vec![false; layout.size().area()];
    let mut due = Vec::from_iter(start.filter(|&start| start < is_open.len() && !layout.is_mine(start)));
    while let Some(cell) = due.pop() {
        if !std::mem::replace(&mut is_open[cell], true) && layout.board()[cell] == b'0' {
            due.extend(layout.size().neighbours(cell));
        }
    }
    is_open
}

/// Says in a clause or two why `text` would play badly, if it would. `text` is a board in
/// [`Format::Discord`](super::Format::Discord).
pub fn chat_warning(text: &str) -> Option<String> {
    let spoilers = text.matches(SPOILER).count() / 2;
    let cells = text.matches([MINE, KEYCAP]).count();
    let limits = [
        (text.trim_end().chars().count(), MAX_CHARACTERS, "characters", "takes"),
        (spoilers, MAX_SPOILERS, "spoilers", "shows"),
        (cells, MAX_EMOJI, "emoji", "shows"),
    ];
    let passed = limits.into_iter().find(|(count, limit, ..)| count > limit);
    let passed = passed.map(|(count, limit, things, verb)| {
        format!("this board has {count} {things}, but Discord {verb} only {limit} in one message")
    });
    let flaw = if spoilers == cells {
        Some("no start is set, so every cell is covered and the first tap is a guess")
    } else {
        (spoilers == text.matches(MINE).count())
            .then_some("the start opens every safe cell, so there is nothing to play")
    };
    passed
        .into_iter()
        .chain(flaw.map(String::from))
        .reduce(|first, second| format!("{first}; also, {second}"))
}
