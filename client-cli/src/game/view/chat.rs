//! The room's chat, without the lines of those whom this player has muted.

use sapper_protocol::{ChatLine, PlayerId};

use super::RoomView;

const LINES_KEPT: usize = 500;

impl RoomView {
    /// Appends a chat line. Returns it as a list of new lines, as `set_chat` does.
    pub(crate) fn add_chat(&mut self, line: ChatLine) -> Vec<ChatLine> {
        if self.is_muted(line.from) {
            return Vec::new();
        }
        self.chat.drain(..self.chat.len().saturating_sub(LINES_KEPT - 1));
        self.chat.push(line.clone());
        vec![line]
    }

    /// Replaces the chat with the server's history, and returns the lines that are new.
    pub(crate) fn set_chat(&mut self, mut lines: Vec<ChatLine>) -> Vec<ChatLine> {
        lines.retain(|line| !self.is_muted(line.from));
        let known = std::mem::replace(&mut self.chat, lines);
        self.chat.iter().filter(|line| !known.contains(line)).cloned().collect()
    }

    pub(crate) fn chat(&self) -> &[ChatLine] {
        &self.chat
    }

    pub(crate) fn is_muted(&self, player: PlayerId) -> bool {
        self.muted.contains(&player)
    }

    pub(crate) fn toggle_mute(&mut self, player: PlayerId) {
        if !self.muted.remove(&player) {
            self.muted.insert(player);
            self.chat.retain(|line| line.from != player);
        }
    }
}
