//! What a room shows to its bots. A bot gets the same view as a person in its seat, but typed.

use sapper_games::Bot;
use sapper_protocol::{Millis, Snapshot, State};

use super::Room;

impl Room {
    /// The bots that may play. They rest while no person is connected.
    pub(crate) fn awake_bots(&self) -> impl Iterator<Item = Bot> {
        let seats = self.data().seats().iter().filter(|_| !self.is_deserted());
        seats.filter_map(|seat| Some(Bot { player: seat.player, strength: seat.bot? }))
    }

    /// Whether a bot that had nothing to do should look again. Asking resets it.
    pub(crate) fn take_news_for_bots(&mut self) -> bool {
        std::mem::take(&mut self.has_news_for_bots)
    }

    pub(crate) fn view_for(&self, bot: Bot, now_ms: Millis) -> Snapshot {
        let view = self.data().rules().view(Some(bot.player));
        Snapshot {
            room: self.code,
            seq: 0,
            state: State { game: view.state, room: self.state(), now_ms },
            boards: view.boards.into_iter().map(|(name, board)| (name.into(), board.clone())).collect(),
        }
    }
}
