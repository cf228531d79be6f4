//! Who is connected to a room, and the mail that waits to go out to them.

use sapper_protocol::{Millis, Patch, PlayerId, Preferences, Refusal, RoomCode, RoomState, patch_between};

use super::feed::{Feed, Shared};
use super::mail::{Frame, Mail, Outbox};
use crate::room::state::data::RoomData;

/// Identifies one connection of a player to a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ConnectionId {
    pub(crate) player: PlayerId,
    /// Orders a player's connections: the most recent one gets the seat. A rejoin after the room
    /// stops keeps the same value.
    pub(crate) recency: u64,
    /// Distinguishes a rejoin from the earlier connection, whose disconnect may arrive late.
    pub(crate) id: u64,
}

/// One connected member.
struct Subscriber {
    connection_id: ConnectionId,
    name: String,
    preferences: Preferences,
    outbox: Outbox,
    source: Source,
}

/// The feed that a subscriber's last view came from.
enum Source {
    Nowhere,
    Own(Box<Feed>),
    Watchers,
}

/// A room's connected members, their feeds, and the mail that is held until the next write.
#[derive(Default)]
pub(crate) struct Subscribers {
    /// Sorted by player.
    connected: Vec<Subscriber>,
    /// The feeds that watchers share: one without the guide, and one with it.
    watchers: [Option<Box<Feed>>; 2],
    shared: RoomState,
    held: Vec<(Outbox, Mail)>,
}

impl Subscribers {
    pub(crate) fn connected(&self) -> impl Iterator<Item = (PlayerId, &str)> {
        self.connected.iter().map(|subscriber| (subscriber.connection_id.player, subscriber.name.as_str()))
    }

    pub(crate) fn name_of(&self, player: PlayerId) -> &str {
        self.subscriber(player).map_or("", |subscriber| &subscriber.name)
    }

    pub(crate) fn is_online(&self, player: PlayerId) -> bool {
        self.subscriber(player).is_some()
    }

    pub(crate) fn holds(&self, connection_id: ConnectionId) -> bool {
        self.subscriber(connection_id.player)
            .is_some_and(|subscriber| subscriber.connection_id == connection_id)
    }

    pub(crate) fn has_newer_connection(&self, connection_id: ConnectionId) -> bool {
        self.subscriber(connection_id.player)
            .is_some_and(|subscriber| subscriber.connection_id.recency > connection_id.recency)
    }

    /// How many members the last published state had.
    pub(crate) fn members(&self) -> usize {
        self.shared.members.len()
    }

    /// Adds a connection. Any earlier connection of the same player is sent `farewell` and dropped.
    pub(crate) fn admit(
        &mut self,
        connection_id: ConnectionId,
        name: String,
        preferences: Preferences,
        outbox: Outbox,
        farewell: Mail,
    ) {
        self.dismiss(connection_id.player, Some(farewell));
        let (Ok(index) | Err(index)) = self.find(connection_id.player);
        // Most rooms have two members, and a `Vec` would allocate space for at least four.
        self.connected.reserve_exact(1);
        self.connected
            .insert(index, Subscriber { connection_id, name, preferences, outbox, source: Source::Nowhere });
    }

    pub(crate) fn turn_away(&mut self, outbox: Outbox, refusal: Refusal) {
        self.held.push((outbox, Mail::Reply(Err(refusal))));
    }

    /// Disconnects `player`, after sending them `last` if it is given.
    pub(crate) fn dismiss(&mut self, player: PlayerId, last: Option<Mail>) {
        let gone = self.find(player).ok().map(|index| self.connected.remove(index));
        self.held.extend(gone.map(|subscriber| subscriber.outbox).zip(last));
    }

    pub(crate) fn tell(&mut self, player: PlayerId, mail: Mail) {
        self.held.extend(self.subscriber(player).map(|subscriber| (subscriber.outbox.clone(), mail)));
    }

    pub(crate) fn broadcast(&mut self, news: &Frame, hears: impl Fn(PlayerId) -> bool) {
        let hearers = self.connected.iter().filter(|subscriber| hears(subscriber.connection_id.player));
        self.held.extend(hearers.map(|subscriber| (subscriber.outbox.clone(), Mail::News(news.clone()))));
    }

    /// Queues a diff or snapshot for everyone whose view has changed. The `asker` gets theirs as
    /// the reply. `state` is `None` if the room's state is unchanged.
    pub(crate) fn publish(
        &mut self,
        code: RoomCode,
        data: &RoomData,
        state: Option<RoomState>,
        asker: Option<PlayerId>,
        now: Millis,
    ) {
        let patch = state.map_or_else(Patch::new, |state| {
            let before = std::mem::replace(&mut self.shared, state);
            patch_between(&before, &self.shared)
        });
        let shared = Shared { code, state: &self.shared, patch: &patch, now };
        let rules = data.rules();
        let for_watchers =
            self.watchers.each_mut().map(|feed| feed.as_mut()?.update(rules.view(None), &shared));
        let first_mail = self.held.len();
        let mut has_watchers = [false; 2];
        for Subscriber { connection_id: ConnectionId { player, .. }, preferences, outbox, source, .. } in
            &mut self.connected
        {
            let is_seated = data.seat_of(*player).is_some();
            let group = usize::from(preferences.guide);
            has_watchers[group] |= !is_seated;
            let update = match (&mut *source, is_seated) {
                (Source::Own(feed), true) => feed.update(rules.view(Some(*player)), &shared),
                (Source::Watchers, false) => for_watchers[group].clone(),
                (_, true) => {
                    let mut feed =
                        Box::new(Feed::new(Some(*player), rules.view(Some(*player)), preferences.guide));
                    let snapshot = feed.snapshot(&shared);
                    *source = Source::Own(feed);
                    Some(snapshot)
                }
                (_, false) => {
                    *source = Source::Watchers;
                    let new = || Feed::new(None, rules.view(None), preferences.guide).into();
                    Some(self.watchers[group].get_or_insert_with(new).snapshot(&shared))
                }
            };
            let mail =
                if asker == Some(*player) { Some(Mail::Reply(Ok(update))) } else { update.map(Mail::News) };
            self.held.extend(mail.map(|mail| (outbox.clone(), mail)));
            // Move a player's mail ahead of the watchers', so that players are sent theirs first.
            if let (true, Some(latest @ [_, ..])) =
                (is_seated && has_watchers.contains(&true), self.held.get_mut(first_mail..))
            {
                latest.rotate_right(1);
            }
        }
        for (feed, is_read) in self.watchers.iter_mut().zip(has_watchers) {
            if !is_read {
                *feed = None;
            }
        }
    }

    pub(crate) fn take_held(&mut self) -> Vec<(Outbox, Mail)> {
        std::mem::take(&mut self.held)
    }

    fn subscriber(&self, player: PlayerId) -> Option<&Subscriber> {
        self.find(player).ok().map(|index| &self.connected[index])
    }

    fn find(&self, player: PlayerId) -> Result<usize, usize> {
        self.connected.binary_search_by_key(&player, |subscriber| subscriber.connection_id.player)
    }
}
