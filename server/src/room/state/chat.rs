//! A room's recent chat.

use std::collections::VecDeque;

use sapper_protocol::{ChatLine, PlayerId};
use serde::{Deserialize, Serialize};

const LINES_KEPT: usize = 50;

/// The latest chat lines. Watchers' lines during play (asides) are withheld from the players.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chat {
    pub(super) lines: VecDeque<ChatLine>,
    /// The number of lines since the current round's first aside, that one included.
    in_play: usize,
}

impl Chat {
    /// A full chat drops its oldest line. Watchers who have half of it drop their own, so they cannot wipe the players'.
    pub(crate) fn add(&mut self, line: ChatLine, is_player: impl Fn(PlayerId) -> bool) {
        if self.lines.len() == LINES_KEPT {
            let mut of_watchers = (0..LINES_KEPT).filter(|&index| !is_player(self.lines[index].from));
            let oldest = of_watchers.next().filter(|_| of_watchers.count() >= LINES_KEPT / 2).unwrap_or(0);
            self.in_play = self.in_play.min(LINES_KEPT);
            self.in_play -= usize::from(oldest >= LINES_KEPT - self.in_play && self.in_play > 1);
            self.lines.remove(oldest);
        }
        self.in_play += usize::from(line.aside || self.in_play > 0);
        self.lines.push_back(line);
    }

    pub(super) fn remove(&mut self, is_doomed: impl Fn(&ChatLine) -> bool) {
        self.in_play = self.lines.iter().rev().take(self.in_play).filter(|line| !is_doomed(line)).count();
        self.lines.retain(|line| !is_doomed(line));
    }

    /// Whether any asides are being withheld from the players.
    pub(crate) fn is_withholding(&self) -> bool {
        self.in_play > 0
    }

    pub(crate) fn release(&mut self) {
        self.in_play = 0;
    }

    pub(crate) fn history(&self, is_player: bool) -> Vec<ChatLine> {
        let settled = self.lines.len().saturating_sub(self.in_play);
        let is_heard = |(index, line): &(usize, &ChatLine)| !(is_player && line.aside && *index >= settled);
        self.lines.iter().enumerate().filter(is_heard).map(|(_, line)| line.clone()).collect()
    }
}
