//! Joining and leaving: seats, watchers and offline players.

use sapper_protocol::{Action, Claim, ErrorCode, Millis, Phase, PlayerId, Refusal};

use super::{Arrival, JoinMode, Room, no_such_room, not_allowed};
use crate::room::publish::mail::Mail;
use crate::room::publish::subscribers::{ConnectionId, Subscriber};
use crate::room::state::data::Event;
use crate::room::state::seated::Seated;
use crate::user_text::{Appearance, tagged};

const UNUSED_SEAT_GRACE_MS: Millis = 10_000;

impl Room {
    pub(crate) fn is_deserted(&self) -> bool {
        self.subscribers.iter().len() == 0
    }

    pub(crate) fn arrive(&mut self, Arrival { mut subscriber, mode }: Arrival, now: Millis) {
        let player = subscriber.player();
        let wanted = subscriber.name.clone();
        for digits in [4, 8, 32] {
            if !self.is_name_taken(&subscriber) {
                break;
            }
            subscriber.name = tagged(&wanted, player, digits);
            subscriber.appearance = Appearance::of(&subscriber.name);
        }
        let replaced = ErrorCode::Replaced.because("you entered this room somewhere else");
        if self
            .subscribers
            .get(player)
            .is_some_and(|other| other.connection_id.recency > subscriber.connection_id.recency)
        {
            return self.subscribers.turn_away(subscriber.outbox, replaced);
        } else if let Err(refusal) = self.seat_or_admit(Seated::person(player, &subscriber.name), mode, now) {
            return self.subscribers.turn_away(subscriber.outbox, refusal);
        }
        if self.is_deserted() {
            self.touch(now);
        }
        self.subscribers.admit(subscriber, Mail::Evicted(replaced));
        self.changes.arrivals.push(player);
        self.note_presence(player, now);
    }

    fn is_name_taken(&self, newcomer: &Subscriber) -> bool {
        let seats = self.data().seats().iter().map(|seat| (seat.player, Appearance::of(&seat.name)));
        let mut members = seats.chain(self.subscribers.iter().map(|it| (it.player(), it.appearance)));
        members.any(|(player, appearance)| player != newcomer.player() && appearance == newcomer.appearance)
    }

    /// Handles a dropped connection. The player keeps their seat.
    pub(crate) fn disconnect(&mut self, connection_id: ConnectionId, now: Millis) {
        if self.subscribers.holds(connection_id) {
            self.subscribers.dismiss(connection_id.player, None);
            self.last_seen.insert(connection_id.player, now);
            self.note_presence(connection_id.player, now);
        }
    }

    fn note_presence(&mut self, player: PlayerId, now: Millis) {
        let data = self.journal.data();
        let is_away = |player| data.seat_of(player).is_some() && !self.subscribers.is_online(player);
        // `retain` would keep the memory of a map that becomes empty, as most do.
        self.last_seen = std::mem::take(&mut self.last_seen).into_iter().filter(|it| is_away(it.0)).collect();
        if data.seat_of(player).is_some() { self.touch(now) } else { self.changes.watchers = true }
    }

    /// Claims against players who are offline past the grace period. During play they resign, and
    /// between rounds they lose their seats.
    pub(super) fn claim(&mut self, player: PlayerId, now: Millis) -> Result<(), Refusal> {
        let unused_seat = self.unused_seat().filter(|_| self.data().seat_of(player).is_none());
        if unused_seat.is_none() {
            self.data().check_seated(player)?;
        }
        let claim = unused_seat
            .or(self.open_claim())
            .ok_or_else(|| not_allowed("the game waits for nobody who is offline"))?;
        if now < claim.from_ms {
            let seconds = (claim.from_ms - now).div_ceil(1000);
            return Err(not_allowed(format!("they have {seconds} s left to come back")));
        }
        if unused_seat.is_some() {
            self.reseat(&Event::Left(claim.against), now)?;
            return self.reseat(&Event::Sat(Seated::person(player, self.subscribers.name_of(player))), now);
        }
        let phase = self.data().rules().phase();
        for Claim { against: player, .. } in
            self.claims().filter(|claim| claim.from_ms <= now).collect::<Vec<_>>()
        {
            if phase != Phase::Playing {
                self.reseat(&Event::Left(player), now)?;
            } else if self.data().rules().phase() == phase {
                self.journal_mut().apply(
                    &Event::Acted { player, action: Action::Resign, output: None, is_claimed: true },
                    now,
                )?;
            }
        }
        Ok(())
    }

    pub(super) fn remove_member(&mut self, player: PlayerId, last: Mail, now: Millis) -> Result<(), Refusal> {
        let is_seated = self.data().seat_of(player).is_some();
        self.subscribers.dismiss(player, Some(last));
        self.changes.watchers = true;
        if is_seated { self.reseat(&Event::Left(player), now) } else { Ok(()) }
    }

    /// Applies an event that changes who is seated.
    pub(super) fn reseat(&mut self, event: &Event, now: Millis) -> Result<(), Refusal> {
        self.journal_mut().apply(event, now).map(|_| self.touch(now))
    }

    /// When a watcher may take the seat of someone who only looked in, such as from a chat program's browser.
    pub(super) fn unused_seat(&self) -> Option<Claim> {
        let against = self.data().unused_seat()?;
        Some(Claim {
            against,
            from_ms: self.last_seen.get(&against)? + self.grace_ms.min(UNUSED_SEAT_GRACE_MS),
        })
    }

    /// The claim that becomes available first.
    pub(super) fn open_claim(&self) -> Option<Claim> {
        self.claims().min_by_key(|claim| claim.from_ms)
    }

    pub(super) fn claims(&self) -> impl Iterator<Item = Claim> {
        let has_others = self.data().seats().len() > 1;
        let claimable = self.data().rules().claimable().into_iter().filter(move |_| has_others);
        claimable.filter_map(|against| Some(Claim { against, from_ms: self.grace_ends_ms(against)? }))
    }

    /// When an offline player's grace period ends.
    pub(super) fn grace_ends_ms(&self, player: PlayerId) -> Option<Millis> {
        Some(self.last_seen.get(&player)? + self.grace_ms)
    }

    fn members(&self) -> usize {
        self.subscribers.iter().len()
            + self.data().seats().iter().filter(|seat| !self.subscribers.is_online(seat.player)).count()
    }

    fn seat_or_admit(&mut self, seated: Seated, mode: JoinMode, now: Millis) -> Result<(), Refusal> {
        let has_free_seat = self.data().rules().has_free_seat();
        match (self.data().seat_of(seated.player), mode) {
            (Some(seat), _) if seat.name == seated.name => Ok(()),
            (None, JoinMode::OwnSeatOnly) => Err(no_such_room(self.code)),
            (Some(_), _) => self.journal_mut().apply(&Event::Sat(seated), now).map(drop),
            (None, _) if let Err(refusal) = self.data().access().check(seated.player) => Err(refusal),
            (None, JoinMode::Play) if has_free_seat => {
                self.journal_mut().apply(&Event::Sat(seated), now).map(drop)
            }
            (None, JoinMode::PlayOnly) => self.journal_mut().apply(&Event::Sat(seated), now).map(drop),
            _ if self.members() < self.max_members || self.subscribers.is_online(seated.player) => Ok(()),
            _ => Err(ErrorCode::ServerFull.because(format!("a room holds {} people", self.max_members))),
        }
    }
}
