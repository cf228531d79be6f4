//! What members tell each other: chat and cursors.

use sapper_protocol::{ChatLine, Millis, Phase, PlayerId, Pos, Refusal, ServerMessage};

use super::Room;
use crate::room::publish::mail::{Frame, Mail, frame};
use crate::room::state::data::Event;

impl Room {
    pub(super) fn point(&mut self, player: PlayerId, pos: Pos) {
        if self.data().seat_of(player).is_some() && self.data().rules().shares_cursor(player, pos) {
            self.cursors.insert(player, pos);
            self.subscribers.broadcast(&cursor(player, pos), |other| other != player);
        }
    }

    /// During play, only watchers see the chat of watchers, so that they cannot coach.
    pub(super) fn say(&mut self, from: PlayerId, text: String, now: Millis) -> Result<(), Refusal> {
        let aside = self.data().seat_of(from).is_none() && self.data().rules().phase() == Phase::Playing;
        let line = ChatLine { from, name: self.subscribers.name_of(from).into(), text, aside };
        self.journal.apply(&Event::Said(line.clone()), now)?;
        let data = self.journal.data();
        self.subscribers
            .broadcast(&frame(&ServerMessage::Chat(line)), |player| !aside || data.seat_of(player).is_none());
        Ok(())
    }

    /// Sends a new connection the chat history and the other players' cursors.
    pub(super) fn send_backlog(&mut self, player: PlayerId) {
        self.tell_history(player);
        for (&other, &pos) in self.cursors.iter().filter(|(other, _)| **other != player) {
            self.subscribers.tell(player, Mail::News(cursor(other, pos)));
        }
    }

    /// If the round has just ended, sends the players the watchers' chat that was withheld from them.
    pub(super) fn release_asides(&mut self) {
        let is_withholding = self.data().chat().is_withholding();
        if std::mem::replace(&mut self.was_withholding, is_withholding) && !is_withholding {
            self.data().people().collect::<Vec<_>>().into_iter().for_each(|player| self.tell_history(player));
        }
    }

    fn tell_history(&mut self, player: PlayerId) {
        let lines = self.data().chat().history(self.data().seat_of(player).is_some());
        if !lines.is_empty() {
            self.subscribers.tell(player, Mail::News(frame(&ServerMessage::History { lines })));
        }
    }
}

fn cursor(player: PlayerId, Pos { x, y }: Pos) -> Frame {
    frame(&ServerMessage::Cursor { player, x, y })
}
