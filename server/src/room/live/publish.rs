//! Telling the members what has changed.

use std::collections::BTreeMap;

use sapper_games::Seat;
use sapper_protocol::{Member, Millis, Phase, PlayerId, Role, RoomState};

use super::Room;
use crate::room::state::data::RoomData;
use crate::room::state::seated::Seated;

/// Everything that a move can change in the [`RoomState`] and in the room's summary.
#[derive(Default, PartialEq)]
pub(super) struct Seating {
    stage: Option<(u32, Phase, bool)>,
    seats: Vec<Seat>,
    awaited: Vec<PlayerId>,
    due_ms: Option<Millis>,
}

impl Seating {
    fn of(data: &RoomData) -> Self {
        let rules = data.rules();
        Self {
            stage: Some((rules.round(), rules.phase(), rules.has_free_seat())),
            seats: data.seats().iter().map(|seat| rules.seat(seat.player)).collect(),
            awaited: rules.awaited(),
            due_ms: data.due_ms(),
        }
    }
}

impl Room {
    /// Publishes a change to the game alone. Most moves leave the seating as it was, and skip the
    /// member list.
    pub(super) fn publish_move(&mut self, asker: Option<PlayerId>, now: Millis) {
        if Seating::of(self.data()) == self.seating {
            self.send_views(None, asker, now)
        } else {
            self.publish(asker, now)
        }
    }

    pub(super) fn publish(&mut self, asker: Option<PlayerId>, now: Millis) {
        self.host = self.acting_host(now);
        let data = self.journal.data();
        self.seating = Seating::of(data);
        self.is_summary_stale = true;
        let watcher = |name: &str| Member {
            name: name.into(),
            role: Role::Watcher,
            online: true,
            ready: false,
            seat: None,
            bot: None,
        };
        let mut members: BTreeMap<_, _> =
            self.subscribers.connected().map(|(id, name)| (id, watcher(name))).collect();
        for Seated { player, name, bot } in data.seats() {
            let seat = data.rules().seat(*player);
            let online = self.subscribers.is_online(*player);
            members.insert(
                *player,
                Member {
                    name: name.clone(),
                    role: seat.role,
                    online,
                    ready: seat.ready,
                    seat: Some(seat.number),
                    bot: *bot,
                },
            );
        }
        let free_seat = data.rules().has_free_seat();
        let public = data.is_public();
        let state = RoomState {
            members,
            host: self.host,
            claim: self.open_claim(),
            unused_seat: self.unused_seat(),
            free_seat,
            public,
            participants: data.participants().clone(),
            claims: Some(Vec::from_iter(self.claims())).filter(|claims| claims.len() > 1).unwrap_or_default(),
        };
        self.send_views(Some(state), asker, now);
    }

    fn send_views(&mut self, state: Option<RoomState>, asker: Option<PlayerId>, now: Millis) {
        let data = self.journal.data();
        self.cursors.retain(|&player, pos| {
            self.subscribers.is_online(player) && data.rules().shares_cursor(player, *pos)
        });
        self.subscribers.publish(self.code, data, state, asker, now);
        self.release_asides();
    }
}
