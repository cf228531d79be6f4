//! The room's state as it is shown to all connections that have the same preferences.

use sapper_protocol::{Member, Millis, Preferences, Role, RoomCode, RoomState, WatcherList};

use super::feed::{Feed, RoomPart};
use super::mail::Frame;
use super::patch::Members;
use super::subscribers::{Subscriber, Subscribers};
use crate::room::state::data::RoomData;

/// How many watchers [`WatcherList::Few`] names. Up to this many, their comings and goings are sent at once.
pub(crate) const FEW_WATCHERS: usize = 20;

/// What is compared and serialised once, for all subscribers with these preferences.
pub(super) struct Audience {
    pub(super) preferences: Preferences,
    state: RoomState,
    /// What the current flush has changed in `state`.
    patch: Members,
    /// The one feed of those who have no seat, while there are any.
    watchers: Option<Box<WatcherFeed>>,
}

/// The watchers' feed, and what it has made during the current flush.
struct WatcherFeed {
    feed: Feed,
    update: Option<Frame>,
    snapshot: Option<Frame>,
    is_read: bool,
}

impl Audience {
    pub(super) fn new(preferences: Preferences) -> Self {
        Self { preferences, state: RoomState::default(), patch: Members::default(), watchers: None }
    }

    pub(super) fn is_new(&self) -> bool {
        self.state == RoomState::default()
    }

    /// Takes `state`, which lists only the seats, and adds the watchers that this audience is told of.
    pub(super) fn set_state(&mut self, mut state: RoomState, subscribers: &Subscribers) {
        let is_seated = |player| state.members.contains_key(&player);
        let count = subscribers.iter().filter(|it| !is_seated(it.player())).count();
        let (most, count) = match self.preferences.watchers {
            WatcherList::All => (usize::MAX, None),
            WatcherList::Few => (FEW_WATCHERS, Some(count)),
            WatcherList::Count => (0, Some(count)),
        };
        let listed = subscribers.watchers(is_seated, most);
        state.members.extend(listed.into_iter().map(|it| (it.player(), watcher(it))));
        state.watchers = count;
        self.patch.room(&self.state, &state);
        self.state = state;
    }

    pub(super) fn part(&self, code: RoomCode, now: Millis) -> RoomPart<'_> {
        RoomPart { code, state: &self.state, patch: &self.patch, now }
    }

    pub(super) fn has_news(&self) -> bool {
        !self.patch.0.is_empty()
    }

    pub(super) fn update_watchers(&mut self, code: RoomCode, data: &RoomData, now: Millis) {
        if let Some(watchers) = &mut self.watchers {
            watchers.update = watchers
                .feed
                .update(data.rules(), RoomPart { code, state: &self.state, patch: &self.patch, now });
        }
    }

    /// What a watcher is sent in this flush: the update or, if they are new, a snapshot.
    pub(super) fn for_watcher(
        &mut self,
        is_new: bool,
        code: RoomCode,
        data: &RoomData,
        now: Millis,
    ) -> Option<Frame> {
        let start = || WatcherFeed {
            feed: Feed::new(None, data.rules(), self.preferences.guide),
            update: None,
            snapshot: None,
            is_read: true,
        };
        let WatcherFeed { feed, update, snapshot, is_read } =
            &mut **self.watchers.get_or_insert_with(|| start().into());
        *is_read = true;
        let room = RoomPart { code, state: &self.state, patch: &self.patch, now };
        if is_new {
            Some(snapshot.get_or_insert_with(|| feed.snapshot(data.rules(), room)).clone())
        } else {
            update.clone()
        }
    }

    pub(super) fn end_flush(&mut self) {
        self.patch = Members::default();
        self.watchers.take_if(|watchers| {
            (watchers.update, watchers.snapshot) = (None, None);
            !std::mem::take(&mut watchers.is_read)
        });
    }
}

fn watcher(subscriber: &Subscriber) -> Member {
    Member {
        name: subscriber.name.clone(),
        role: Role::Watcher,
        online: true,
        ready: false,
        seat: None,
        bot: None,
    }
}
