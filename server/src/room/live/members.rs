//! Coming and going: seats, watchers, bots, absence and removal.

use sapper_games::Bot;
use sapper_protocol::{Action, Claim, ErrorCode, Millis, Phase, PlayerId, Refusal, Strength};

use super::{Arrival, Intent, Room, cursor, no_such_room};
use crate::room::audience::{Cause, Ticket};
use crate::room::mail::Mail;
use crate::room::table::{Event, Seated};

impl Room {
    /// Bots keep a room in memory only while their clock runs.
    pub(in crate::room) fn is_deserted(&self) -> bool {
        let is_bot = |player| self.table().is_bot(player);
        self.audience.guests().all(|(player, _)| is_bot(player))
            && !self.table().rules().awaited().is_some_and(is_bot)
    }

    /// A seated bot that nothing plays yet.
    pub(in crate::room) fn absent_bot(&self) -> Option<(Bot, String)> {
        let mut absent = self.table().seats().iter().filter(|seat| !self.audience.is_online(seat.player));
        absent.find_map(|seat| Some((Bot { player: seat.player, strength: seat.bot? }, seat.name.clone())))
    }

    pub(in crate::room) fn arrive(&mut self, Arrival { ticket, name, intent, outbox }: Arrival, now: Millis) {
        let player = ticket.player;
        let replaced = ErrorCode::Replaced.because("you entered this room somewhere else");
        if self.audience.holds_later_than(ticket) {
            return self.audience.turn_away(outbox, replaced);
        } else if let Err(refusal) = self.find_place(Seated::person(player, &name), intent, now) {
            return self.audience.turn_away(outbox, refusal);
        }
        self.audience.dismiss(player, Some(Mail::Evicted(replaced)));
        self.audience.admit(ticket, name, outbox);
        self.publish(Cause::Arrival(player), now);
        for (&other, &pos) in self.cursors.iter().filter(|(other, _)| **other != player) {
            self.audience.tell(player, Mail::News(cursor(other, pos)));
        }
    }

    /// The connection has gone. Its seat stays.
    pub(in crate::room) fn disconnect(&mut self, ticket: Ticket, now: Millis) {
        if self.audience.holds(ticket) {
            self.audience.dismiss(ticket.player, None);
            self.last_seen.insert(ticket.player, now);
            let table = self.record.table();
            self.last_seen.retain(|&player, _| table.seat_of(player).is_some());
            self.publish(Cause::Nobody, now);
        }
    }

    pub(super) fn claim(&mut self, player: PlayerId, now: Millis) -> Result<(), Refusal> {
        self.table().check_seated(player)?;
        let claim =
            self.open_claim().ok_or_else(|| not_allowed("the round waits for nobody who is offline"))?;
        if now < claim.from_ms {
            let seconds = (claim.from_ms - now).div_ceil(1000);
            return Err(not_allowed(format!("they have {seconds} s left to come back")));
        }
        let resignation = Event::Acted { player: claim.against, action: Action::Resign, supply: None };
        self.record.apply(&resignation, now).map(drop)
    }

    pub(super) fn remove(&mut self, player: PlayerId, other: PlayerId, now: Millis) -> Result<(), Refusal> {
        let is_seated = self.table().seat_of(other).is_some();
        self.check_host(player)?;
        if other == player || !(is_seated || self.audience.is_online(other)) {
            Err(not_allowed("that is not another member of this room"))
        } else if is_seated && self.table().rules().phase() == Phase::Playing {
            Err(not_allowed("a player cannot be removed during the round; finish, resign or claim it first"))
        } else {
            self.put_out(
                other,
                Mail::Evicted(ErrorCode::Removed.because("the host removed you from the room")),
                now,
            )
        }
    }

    pub(super) fn add_bot(
        &mut self,
        player: PlayerId,
        strength: Strength,
        now: Millis,
    ) -> Result<(), Refusal> {
        self.check_host(player)?;
        self.record.apply(&Event::Sat(self.table().new_bot(strength)?), now).map(drop)
    }

    pub(super) fn put_out(&mut self, player: PlayerId, last: Mail, now: Millis) -> Result<(), Refusal> {
        if self.table().seat_of(player).is_some() {
            self.record.apply(&Event::Left(player), now)?;
        }
        self.audience.dismiss(player, Some(last));
        Ok(())
    }

    pub(super) fn open_claim(&self) -> Option<Claim> {
        let against = self.table().rules().awaited().filter(|&player| !self.audience.is_online(player))?;
        Some(Claim { against, from_ms: self.last_seen.get(&against)? + self.grace_ms })
    }

    fn find_place(&mut self, seated: Seated, intent: Intent, now: Millis) -> Result<(), Refusal> {
        let has_free_seat = self.table().rules().has_free_seat();
        match (self.table().seat_of(seated.player), intent) {
            (Some(seat), _) if seat.name == seated.name => Ok(()),
            (None, Intent::OwnSeatOnly) => Err(no_such_room(self.code)),
            (Some(_), _) => self.record.apply(&Event::Sat(seated), now).map(drop),
            (None, Intent::Play) if has_free_seat => self.record.apply(&Event::Sat(seated), now).map(drop),
            _ if self.audience.members() < self.max_members || self.audience.is_online(seated.player) => {
                Ok(())
            }
            _ => Err(ErrorCode::ServerFull.because(format!("a room holds {} people", self.max_members))),
        }
    }

    fn check_host(&self, player: PlayerId) -> Result<(), Refusal> {
        (self.table().host() == Some(player))
            .then_some(())
            .ok_or_else(|| not_allowed("only the host can do that"))
    }
}

fn not_allowed(why: impl Into<String>) -> Refusal {
    ErrorCode::NotAllowed.because(why)
}
