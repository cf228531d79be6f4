//! Prints what has changed since it last looked.

use std::io;

use sapper_protocol::minesweeper::cell;
use sapper_protocol::{Phase, Role};

use super::{grid, say};
use crate::seen::Seen;
use crate::story;

#[derive(Default)]
pub(super) struct Reporter {
    was_offline: bool,
    members: String,
    board: Vec<String>,
    sentences: Vec<String>,
}

impl Reporter {
    /// Makes the next report say the remarks after the headline again.
    pub(super) fn forget_remarks(&mut self) {
        self.sentences.truncate(1);
    }

    pub(super) fn report(&mut self, seen: &Seen) -> io::Result<()> {
        match (std::mem::replace(&mut self.was_offline, seen.outage().is_some()), seen.outage()) {
            (false, Some(cause)) => return say(format_args!("Reconnecting: {cause}.")),
            (true, Some(_)) => return Ok(()),
            (true, None) => {
                say("Connected again.")?;
                *self = Self::default();
            }
            (false, None) => {}
        }
        let members = overview(seen);
        if members != self.members {
            say(&members)?;
        }
        let board = board(seen);
        if board != self.board {
            board.iter().try_for_each(say)?;
        }
        let sentences = sentences(seen);
        sentences.iter().filter(|sentence| !self.sentences.contains(sentence)).try_for_each(say)?;
        *self = Self { was_offline: false, members, board, sentences };
        Ok(())
    }
}

pub(super) fn members(seen: &Seen) -> io::Result<()> {
    let mut numbered = story::roster(seen).into_iter().zip(1..);
    numbered.try_for_each(|(player, number)| say(format_args!("{number}. {}", story::member(seen, player))))
}

fn overview(seen: &Seen) -> String {
    let score = story::score(seen).map(|score| format!(" Score: {score}.")).unwrap_or_default();
    format!("Round {}: {}.{score}", seen.game().round, story::company(seen).join("; "))
}

fn sentences(seen: &Seen) -> Vec<String> {
    let prompt = match (seen.game().phase, seen.game().role) {
        (Phase::Laying, Role::Layer) => Some("Type a cell to lay a mine there; then start c4, fill, seal."),
        (Phase::Waiting, Role::Sweeper) => Some("Type ready."),
        (Phase::Over, Role::Layer | Role::Sweeper) => Some("Type again for another round."),
        _ => None,
    };
    [story::headline(seen)].into_iter().chain(story::remarks(seen)).chain(prompt.map(String::from)).collect()
}

fn board(seen: &Seen) -> Vec<String> {
    let (phase, size) = (seen.game().phase, seen.field().size());
    let is_before_play = matches!(phase, Phase::Laying | Phase::Waiting);
    if is_before_play && seen.layout().is_none() {
        return Vec::new();
    }
    let shown = |pos| match seen.field().get(pos).unwrap_or(cell::HIDDEN) {
        _ if is_before_play && seen.details().start == Some(pos) => b'S',
        cell::HIDDEN if seen.has_mine(pos) => cell::MINE,
        cell::HIDDEN if is_before_play => cell::SAFE,
        other => other,
    };
    let counter = (phase == Phase::Playing).then(|| format!("Mines left: {}", seen.details().mines_left));
    grid(size, 1, |pos| char::from(shown(pos)).into()).into_iter().chain(counter).collect()
}
