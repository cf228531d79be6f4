//! Telling the members what has changed.

use std::collections::BTreeMap;

use sapper_games::Seat;
use sapper_protocol::{Member, Millis, Phase, PlayerId, Role, RoomState};

use super::Room;
use crate::room::state::data::Table;
use crate::room::state::seated::Seated;

/// All that a move can change in the state of the room, and on its card.
#[derive(Default, PartialEq)]
pub(super) struct Seating {
    stage: Option<(u32, Phase, bool)>,
    seats: Vec<Seat>,
    awaited: Vec<PlayerId>,
}

impl Seating {
    fn of(table: &Table) -> Self {
        let rules = table.rules();
        Self {
            stage: Some((rules.round(), rules.phase(), rules.has_free_seat())),
            seats: table.seats().iter().map(|seat| rules.seat(seat.player)).collect(),
            awaited: rules.awaited(),
        }
    }
}

impl Room {
    /// For when only the game has changed. Most moves then need not look at who is in the room.
    pub(super) fn publish_move(&mut self, asker: Option<PlayerId>, now: Millis) {
        if Seating::of(self.table()) == self.seating {
            self.send_views(None, asker, now)
        } else {
            self.publish(asker, now)
        }
    }

    pub(super) fn publish(&mut self, asker: Option<PlayerId>, now: Millis) {
        self.host = self.acting_host(now);
        let table = self.record.table();
        (self.seating, self.is_card_due) = (Seating::of(table), true);
        let watcher = |name: &str| Member {
            name: name.into(),
            role: Role::Watcher,
            online: true,
            ready: false,
            seat: None,
            bot: None,
        };
        let mut members: BTreeMap<_, _> =
            self.audience.guests().map(|(id, name)| (id, watcher(name))).collect();
        for Seated { player, name, bot } in table.seats() {
            let (seat, online) = (table.rules().seat(*player), self.audience.is_online(*player));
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
        let (free_seat, public) = (table.rules().has_free_seat(), table.is_public());
        let state = RoomState { members, host: self.host, claim: self.open_claim(), free_seat, public };
        self.send_views(Some(state), asker, now);
    }

    fn send_views(&mut self, state: Option<RoomState>, asker: Option<PlayerId>, now: Millis) {
        let table = self.record.table();
        self.cursors.retain(|&player, pos| {
            self.audience.is_online(player) && table.rules().shares_cursor(player, *pos)
        });
        self.audience.publish(self.code, table, state, asker, now);
        self.release_asides();
    }
}
