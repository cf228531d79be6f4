//! What members tell each other: chat and cursors.

use sapper_protocol::{ChatLine, Millis, Phase, PlayerId, Pos, Refusal, ServerMessage};

use super::Room;
use crate::room::publish::mail::{Frame, Mail, frame};
use crate::room::state::data::Event;

impl Room {
    /// A cursor is not stored, so neither it nor its reply waits for a write.
    pub(super) fn point(&mut self, player: PlayerId, pos: Pos) {
        if self.data().seat_of(player).is_some() && self.data().rules().shares_cursor(player, pos) {
            self.cursors.insert(player, pos);
            let news = cursor(player, pos);
            self.subscribers
                .iter()
                .filter(|it| it.player() != player)
                .for_each(|it| it.outbox.send(Mail::News(news.clone())));
        }
        self.subscribers.get(player).into_iter().for_each(|it| it.outbox.send(Mail::Reply(Ok(None))));
    }

    /// During play, only watchers see the chat of watchers, so that they cannot coach.
    pub(super) fn say(&mut self, from: PlayerId, text: String, now: Millis) -> Result<(), Refusal> {
        let aside = self.data().seat_of(from).is_none() && self.data().rules().phase() == Phase::Playing;
        let seat = self.data().seat_of(from);
        let name = seat.map_or_else(|| self.subscribers.name_of(from), |seat| &seat.name).into();
        self.changes.watchers |= seat.is_none();
        self.subscribers.get_mut(from).into_iter().for_each(|it| it.spoke_ms = now);
        let line = ChatLine { from, name, text, aside };
        self.journal_mut().apply(&Event::Said(line.clone()), now)?;
        let data = self.journal.data();
        self.subscribers
            .broadcast(&frame(&ServerMessage::Chat(line)), |player| !aside || data.seat_of(player).is_none());
        Ok(())
    }

    /// Sends a new connection the chat history and the other players' cursors.
    pub(super) fn send_backlog(&mut self, player: PlayerId) {
        self.tell_history(player);
        for (&other, &pos) in self.cursors.iter().filter(|(other, _)| **other != player) {
            self.subscribers.tell(player, cursor(other, pos));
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
            self.subscribers.tell(player, frame(&ServerMessage::History { lines }));
        }
    }
}

fn cursor(player: PlayerId, Pos { x, y }: Pos) -> Frame {
    frame(&ServerMessage::Cursor { player, x, y })
}
