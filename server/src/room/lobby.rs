//! The public rooms in which a player is online. Nothing of this is stored: a room says so itself.

use std::collections::HashMap;
use std::sync::Mutex;

use sapper_protocol::{Listing, PlayerId, RoomCode};
use tokio::time::Instant;

use crate::lock;

const ROOMS_LISTED: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Notice {
    pub(super) listing: Listing,
    /// The host may know the board, so no stranger is matched to it.
    pub(super) is_given: bool,
    /// Who is seated there already, or has been removed.
    pub(super) not_for: Vec<PlayerId>,
}

#[derive(Default)]
pub(super) struct Lobby {
    notices: Mutex<HashMap<RoomCode, (Instant, Notice)>>,
    /// Held through a quick match, or two people who ask at once would each make a room.
    pub(super) matching: tokio::sync::Mutex<()>,
}

impl Lobby {
    pub(super) fn post(&self, room: RoomCode, notice: Option<Notice>) {
        let mut notices = lock(&self.notices);
        let since = notices.remove(&room).map_or_else(Instant::now, |(since, _)| since);
        notices.extend(notice.map(|notice| (room, (since, notice))));
    }

    /// Those with a free seat first, and among them those that have waited longest.
    pub(super) fn find(&self, suits: impl Fn(&Notice) -> bool) -> Vec<Listing> {
        let notices = lock(&self.notices);
        let mut found: Vec<_> = notices.values().filter(|(_, notice)| suits(notice)).collect();
        found.sort_unstable_by_key(|(since, notice)| (!notice.listing.free_seat, *since));
        found.into_iter().take(ROOMS_LISTED).map(|(_, notice)| notice.listing.clone()).collect()
    }
}
