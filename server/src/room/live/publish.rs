//! Notes what requests have changed, and tells the members once for each batch of them.

use sapper_games::Seat;
use sapper_protocol::{Member, Millis, Phase, PlayerId, RoomState};

use super::Room;
use crate::room::publish::audience::FEW_WATCHERS;
use crate::room::publish::publisher::{GameChanges, RoomChange};
use crate::room::state::data::RoomData;
use crate::room::state::seated::Seated;

/// In a crowd, the number of watchers is sent at most this often.
const COUNT_INTERVAL_MS: Millis = 700;

/// What has changed since the last flush.
#[derive(Default)]
pub(super) struct Changes {
    pub(super) game: GameChanges,
    /// The seats, the host or a setting of the room.
    pub(super) room: bool,
    pub(super) watchers: bool,
    /// Those who have yet to get the chat and the cursors.
    pub(super) arrivals: Vec<PlayerId>,
}

/// Everything that a move can change in the [`RoomState`] and in the room's summary.
#[derive(Default)]
pub(super) struct Seating {
    stage: Option<(u32, Phase, bool, Option<Millis>)>,
    seats: Vec<Seat>,
    awaited: Vec<PlayerId>,
}

impl Seating {
    /// Returns whether anything was different.
    fn update(&mut self, data: &RoomData) -> bool {
        let rules = data.rules();
        let stage = Some((rules.round(), rules.phase(), rules.has_free_seat(), data.due_ms()));
        let seats = data.seats().iter().map(|seat| rules.seat(seat.player));
        let awaited = rules.awaited();
        let is_different =
            self.stage != stage || self.awaited != awaited || !seats.clone().eq(self.seats.iter().copied());
        if is_different {
            *self = Self { stage, seats: seats.collect(), awaited };
        }
        is_different
    }
}

impl Room {
    /// Notes a change that may show anywhere in anyone's view.
    pub(super) fn touch(&mut self, now: Millis) {
        self.host = self.acting_host(now);
        self.origin = self.host.and_then(|host| self.origin_of(host)).unwrap_or(self.origin);
        self.changes.room = true;
        self.changes.game.is_general = true;
    }

    /// Queues everyone's diffs and replies. Most moves leave the seating as it was, and skip the member list.
    pub(super) fn flush(&mut self, now: Millis) {
        let data = self.journal.data();
        let has_game_changed = self.changes.game.is_general || !self.changes.game.movers.is_empty();
        let has_room_changed =
            (has_game_changed && self.seating.update(data)) | std::mem::take(&mut self.changes.room);
        self.is_summary_stale |= has_room_changed;
        self.is_lobby_entry_stale |= has_room_changed;

        let have_watchers_changed = std::mem::take(&mut self.changes.watchers);
        let is_crowded = self.subscribers.iter().len() > data.seats().len() + FEW_WATCHERS;
        let counts = has_room_changed
            || (have_watchers_changed && !is_crowded)
            || self.count_due_ms.is_some_and(|due| due <= now);
        let due = self.count_due_ms.or(have_watchers_changed.then_some(now + COUNT_INTERVAL_MS));
        self.count_due_ms = due.filter(|_| !counts);
        let room = (counts || have_watchers_changed)
            .then(|| RoomChange { state: self.state(), spares_counts: !counts });

        self.cursors.retain(|&player, pos| {
            (data.is_bot(player) || self.subscribers.is_online(player))
                && data.rules().shares_cursor(player, *pos)
        });
        self.publisher.flush(self.code, data, &mut self.subscribers, &self.changes.game, room, now);
        self.has_news_for_bots |= self.changes.game.is_general
            || has_room_changed
            || (has_game_changed && !data.rules().are_moves_private());
        self.changes.game.movers.clear();
        self.changes.game.is_general = false;
        std::mem::take(&mut self.changes.arrivals).into_iter().for_each(|player| self.send_backlog(player));
        self.release_asides();
    }

    /// The room's state, without its watchers.
    pub(super) fn state(&self) -> RoomState {
        let data = self.data();
        let member = |Seated { player, name, bot }: &Seated| {
            let Seat { number, role, ready } = data.rules().seat(*player);
            let online = bot.is_some() || self.subscribers.is_online(*player);
            (*player, Member { name: name.clone(), role, online, ready, seat: Some(number), bot: *bot })
        };
        RoomState {
            members: data.seats().iter().map(member).collect(),
            host: self.host,
            claim: self.open_claim(),
            claims: Some(Vec::from_iter(self.claims())).filter(|claims| claims.len() > 1).unwrap_or_default(),
            unused_seat: self.unused_seat(),
            free_seat: data.rules().has_free_seat(),
            public: data.is_public(),
            participants: data.participants().clone(),
            watchers: None,
            banned: data.access().banned.clone(),
            locked: data.access().is_locked(),
        }
    }
}
