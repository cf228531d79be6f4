//! Takes a name or a chat line out of a room. These are no events: a new checkpoint replaces the whole journal.

use sapper_protocol::{ChatLine, PlayerId};

use super::RoomData;
use crate::json;

impl RoomData {
    pub(crate) fn rename(&mut self, player: PlayerId, name: &str) {
        let recorded = self.recorder.iter_mut().flat_map(|recorder| &mut recorder.players);
        let seats = self.seats.iter_mut().chain(recorded).filter(|seat| seat.player == player);
        let names = seats
            .map(|seat| &mut seat.name)
            .chain(self.participants.0.get_mut(&player).map(|participant| &mut participant.name))
            .chain(self.access.banned.get_mut(&player))
            .chain(self.chat.lines.iter_mut().filter(|line| line.from == player).map(|line| &mut line.name));
        names.for_each(|stored| name.clone_into(stored));
    }

    pub(crate) fn remove_chat(&mut self, is_doomed: impl Fn(&ChatLine) -> bool) {
        self.chat.remove(is_doomed);
    }

    /// Gives `player`'s seat and moves to `stand_in`, so that the game goes on without a trace of them. A ban stays.
    pub(crate) fn replace_player(&mut self, player: PlayerId, stand_in: PlayerId) -> serde_json::Result<()> {
        let banned = self.access.banned.clone();
        // Each game keeps ids in places of its own, and its JSON reaches them all.
        *self = serde_json::from_str(&json(self).replace(&json(&player), &json(&stand_in)))?;
        self.access.banned = banned;
        Ok(())
    }
}
