//! Who is connected to a room, and the mail that waits to go out to them.

use std::cmp::Reverse;

use sapper_games::Rules;
use sapper_protocol::{Millis, PlayerId, Preferences, Refusal};

use super::feed::Feed;
use super::mail::{Frame, Mail, Outbox};
use crate::origin::Origin;
use crate::user_text::Appearance;

/// Identifies one connection of a player to a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ConnectionId {
    pub(crate) player: PlayerId,
    /// Orders a player's connections: the most recent one gets the seat. A rejoin after the room
    /// stops keeps the same value.
    pub(crate) recency: u64,
    /// New for every join, so that a late disconnect cannot remove the connection that replaced it.
    pub(crate) id: u64,
}

/// One connected member.
pub(crate) struct Subscriber {
    pub(crate) connection_id: ConnectionId,
    pub(crate) name: String,
    pub(crate) appearance: Appearance,
    pub(crate) origin: Origin,
    pub(crate) outbox: Outbox,
    pub(crate) spoke_ms: Millis,
    pub(super) preferences: Preferences,
    pub(super) source: Source,
    /// The answer to their request, until the next flush.
    pub(super) reply: Option<Reply>,
}

/// The feed that a subscriber's last view came from.
pub(super) enum Source {
    Nowhere,
    Own(Box<Feed>),
    Watchers,
}

/// How a request is answered.
pub(crate) enum Reply {
    /// With the change to the asker's view, or `ok` if there is none.
    View,
    /// With this, after any change to their view.
    Other(Box<Result<Option<Frame>, Refusal>>),
}

impl Subscriber {
    /// Their first snapshot is the reply to their arrival.
    pub(crate) fn new(
        connection_id: ConnectionId,
        name: String,
        origin: Origin,
        preferences: Preferences,
        outbox: Outbox,
    ) -> Self {
        Self {
            connection_id,
            appearance: Appearance::of(&name),
            name,
            origin,
            outbox,
            spoke_ms: 0,
            preferences,
            source: Source::Nowhere,
            reply: Some(Reply::View),
        }
    }

    pub(crate) fn player(&self) -> PlayerId {
        self.connection_id.player
    }
}

/// A room's connected members, and the mail that is held until the next write.
#[derive(Default)]
pub(crate) struct Subscribers {
    /// Sorted by player.
    pub(super) connected: Vec<Subscriber>,
    pub(super) held: Vec<(Outbox, Mail)>,
}

impl Subscribers {
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &Subscriber> {
        self.connected.iter()
    }

    pub(crate) fn get(&self, player: PlayerId) -> Option<&Subscriber> {
        self.find(player).ok().map(|index| &self.connected[index])
    }

    pub(crate) fn get_mut(&mut self, player: PlayerId) -> Option<&mut Subscriber> {
        self.find(player).ok().map(|index| &mut self.connected[index])
    }

    pub(crate) fn name_of(&self, player: PlayerId) -> &str {
        self.get(player).map_or("", |subscriber| &subscriber.name)
    }

    pub(crate) fn is_online(&self, player: PlayerId) -> bool {
        self.find(player).is_ok()
    }

    pub(crate) fn holds(&self, connection_id: ConnectionId) -> bool {
        self.get(connection_id.player).is_some_and(|subscriber| subscriber.connection_id == connection_id)
    }

    /// Up to `most` of those who have no seat: whoever spoke last, and then whoever came first.
    pub(super) fn watchers(&self, is_seated: impl Fn(PlayerId) -> bool, most: usize) -> Vec<&Subscriber> {
        let mut watchers: Vec<_> = self.iter().filter(|it| most > 0 && !is_seated(it.player())).collect();
        if watchers.len() > most {
            watchers.select_nth_unstable_by_key(most, |it| (Reverse(it.spoke_ms), it.connection_id.recency));
            watchers.truncate(most);
        }
        watchers
    }

    /// Adds a connection. Any earlier connection of the same player is sent `farewell` and dropped.
    pub(crate) fn admit(&mut self, subscriber: Subscriber, farewell: Mail) {
        self.dismiss(subscriber.player(), Some(farewell));
        let (Ok(index) | Err(index)) = self.find(subscriber.player());
        // Most rooms have two members, and a `Vec` would allocate space for at least four.
        if self.connected.len() < 2 {
            self.connected.reserve_exact(1);
        }
        self.connected.insert(index, subscriber);
    }

    /// Must precede every change to the game, since the next diffs start from what it shows now.
    pub(crate) fn before_change(&mut self, rules: &dyn Rules) {
        for subscriber in &mut self.connected {
            if let Source::Own(feed) = &mut subscriber.source {
                feed.recall_state(rules);
            }
        }
    }

    pub(crate) fn hold(&mut self, outbox: Outbox, mail: Mail) {
        self.held.push((outbox, mail));
    }

    pub(crate) fn turn_away(&mut self, outbox: Outbox, refusal: Refusal) {
        self.hold(outbox, Mail::Reply(Err(refusal)));
    }

    /// Disconnects `player`, after answering a request that has been carried out and sending `last`.
    pub(crate) fn dismiss(&mut self, player: PlayerId, last: Option<Mail>) {
        let Some(Subscriber { outbox, reply, source, .. }) =
            self.find(player).ok().map(|index| self.connected.remove(index))
        else {
            return;
        };
        let reply = reply.filter(|_| !matches!(source, Source::Nowhere)).map(|reply| match reply {
            Reply::View => Mail::Reply(Ok(None)),
            Reply::Other(reply) => Mail::Reply(*reply),
        });
        self.held.extend(reply.into_iter().chain(last).map(|mail| (outbox.clone(), mail)));
    }

    pub(crate) fn reply(&mut self, player: PlayerId, reply: Reply) {
        if let Some(subscriber) = self.get_mut(player) {
            subscriber.reply = Some(reply);
        }
    }

    pub(crate) fn tell(&mut self, player: PlayerId, news: Frame) {
        self.held.extend(self.get(player).map(|subscriber| (subscriber.outbox.clone(), Mail::News(news))));
    }

    pub(crate) fn broadcast(&mut self, news: &Frame, hears: impl Fn(PlayerId) -> bool) {
        let hearers = self.connected.iter().filter(|subscriber| hears(subscriber.player()));
        self.held.extend(hearers.map(|subscriber| (subscriber.outbox.clone(), Mail::News(news.clone()))));
    }

    pub(crate) fn take_held(&mut self) -> Vec<(Outbox, Mail)> {
        std::mem::take(&mut self.held)
    }

    fn find(&self, player: PlayerId) -> Result<usize, usize> {
        self.connected.binary_search_by_key(&player, Subscriber::player)
    }
}
