//! Who is connected to a room, and the mail that waits to go out to them.

use std::collections::BTreeMap;

use sapper_protocol::{Millis, PlayerId, Refusal, RoomCode, RoomState, patch_between};

use super::feed::{Feed, Shared};
use super::mail::{Frame, Mail, Outbox};
use super::table::Table;

/// One connection's stay in a room. A player who comes back does so with a higher number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ticket {
    pub(super) player: PlayerId,
    pub(super) number: u64,
}

struct Guest {
    ticket: Ticket,
    name: String,
    outbox: Outbox,
    /// Whether they were last sent their own feed, or that of the watchers.
    was_seated: Option<bool>,
}

#[derive(Default)]
pub(super) struct Audience {
    guests: BTreeMap<PlayerId, Guest>,
    /// By seated player, and under `None` for all watchers.
    feeds: BTreeMap<Option<PlayerId>, Feed>,
    shared: RoomState,
    held: Vec<(Outbox, Mail)>,
}

impl Audience {
    pub(super) fn guests(&self) -> impl Iterator<Item = (PlayerId, &str)> {
        self.guests.iter().map(|(&player, guest)| (player, guest.name.as_str()))
    }

    pub(super) fn name_of(&self, player: PlayerId) -> &str {
        self.guests.get(&player).map_or("", |guest| &guest.name)
    }

    pub(super) fn is_online(&self, player: PlayerId) -> bool {
        self.guests.contains_key(&player)
    }

    pub(super) fn holds(&self, ticket: Ticket) -> bool {
        self.guests.get(&ticket.player).is_some_and(|guest| guest.ticket == ticket)
    }

    pub(super) fn holds_later_than(&self, ticket: Ticket) -> bool {
        self.guests.get(&ticket.player).is_some_and(|guest| guest.ticket.number > ticket.number)
    }

    /// How many members were last announced.
    pub(super) fn members(&self) -> usize {
        self.shared.members.len()
    }

    pub(super) fn admit(&mut self, ticket: Ticket, name: String, outbox: Outbox) {
        self.guests.insert(ticket.player, Guest { ticket, name, outbox, was_seated: None });
    }

    pub(super) fn turn_away(&mut self, outbox: Outbox, refusal: Refusal) {
        self.held.push((outbox, Mail::Reply(Err(refusal))));
    }

    /// Disconnects `player`, after any last mail.
    pub(super) fn dismiss(&mut self, player: PlayerId, last: Option<Mail>) {
        self.held.extend(self.guests.remove(&player).map(|guest| guest.outbox).zip(last));
    }

    pub(super) fn tell(&mut self, player: PlayerId, mail: Mail) {
        self.held.extend(self.guests.get(&player).map(|guest| (guest.outbox.clone(), mail)));
    }

    pub(super) fn broadcast(&mut self, news: &Frame, hears: impl Fn(PlayerId) -> bool) {
        let hearers = self.guests.iter().filter(|(player, _)| hears(**player));
        self.held.extend(hearers.map(|(_, guest)| (guest.outbox.clone(), Mail::News(news.clone()))));
    }

    /// Sends everyone what has changed in their view. For the `asker` that is the reply.
    pub(super) fn publish(
        &mut self,
        code: RoomCode,
        table: &Table,
        state: RoomState,
        asker: Option<PlayerId>,
        now: Millis,
    ) {
        let patch = patch_between(&self.shared, &state);
        self.shared = state;
        let shared = Shared { code, state: &self.shared, patch: &patch, now };
        let mut updates: BTreeMap<Option<PlayerId>, Option<Frame>> = BTreeMap::new();
        for (&player, guest) in &mut self.guests {
            let viewer = table.seat_of(player).map(|_| player);
            let view = || table.rules().view(viewer);
            let feed = self.feeds.entry(viewer).or_insert_with(|| Feed::new(view()));
            let update = updates.entry(viewer).or_insert_with(|| feed.update(view(), &shared)).clone();
            let is_new_to_feed = guest.was_seated.replace(viewer.is_some()) != Some(viewer.is_some());
            let update = if is_new_to_feed { Some(feed.snapshot(&shared)) } else { update };
            let mail =
                if asker == Some(player) { Some(Mail::Reply(Ok(update))) } else { update.map(Mail::News) };
            self.held.extend(mail.map(|mail| (guest.outbox.clone(), mail)));
        }
        self.feeds.retain(|viewer, _| updates.contains_key(viewer));
    }

    pub(super) fn take_held(&mut self) -> Vec<(Outbox, Mail)> {
        std::mem::take(&mut self.held)
    }
}
