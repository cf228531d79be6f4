//! The flush: once for each batch of requests, it queues every subscriber's diff and reply.

use sapper_protocol::{GameState, Millis, PlayerId, RoomCode, RoomState, WatcherList};

use super::audience::Audience;
use super::feed::Feed;
use super::mail::Mail;
use super::patch::Members;
use super::subscribers::{Reply, Source, Subscribers};
use crate::room::state::data::RoomData;

/// Up to this many seats, their views are rebuilt before each batch, which saves keeping them in memory.
const FEW_SEATS: usize = 2;

/// What has happened to the game since the last flush.
#[derive(Default)]
pub(crate) struct GameChanges {
    /// The players who have moved.
    pub(crate) movers: Vec<PlayerId>,
    /// Something other than a move has happened, which may show in anyone's view.
    pub(crate) is_general: bool,
}

/// The room's state without its watchers, where it may have changed.
pub(crate) struct RoomChange {
    pub(crate) state: RoomState,
    /// Only watchers have come or gone, and those who merely count them are told later.
    pub(crate) spares_counts: bool,
}

/// Remembers what was last published.
#[derive(Default)]
pub(crate) struct Publisher {
    audiences: Vec<Audience>,
    /// Where moves are private: the game as everyone sees it.
    public: Option<Box<GameState>>,
}

impl Publisher {
    /// `room` must be given if a subscriber has arrived.
    pub(crate) fn flush(
        &mut self,
        code: RoomCode,
        data: &RoomData,
        subscribers: &mut Subscribers,
        game: &GameChanges,
        room: Option<RoomChange>,
        now: Millis,
    ) {
        let rules = data.rules();
        let has_game_changed = game.is_general || !game.movers.is_empty();
        if let Some(room) = room {
            self.update_audiences(room, subscribers);
        }
        for audience in self.audiences.iter_mut().filter(|it| has_game_changed || it.has_news()) {
            audience.update_watchers(code, data, now);
        }
        let public = has_game_changed.then(|| self.public_patch(data)).flatten().filter(|_| !game.is_general);

        let Subscribers { connected, held } = subscribers;
        let mut next_for_player = held.len();
        for subscriber in connected {
            let player = subscriber.player();
            let Some(audience) =
                self.audiences.iter_mut().find(|it| it.preferences == subscriber.preferences)
            else {
                continue;
            };
            let is_seated = data.seat_of(player).is_some();
            let room = audience.part(code, now);
            let update = match (&mut subscriber.source, &public) {
                (source, _) if !is_seated => {
                    let is_new = !matches!(std::mem::replace(source, Source::Watchers), Source::Watchers);
                    audience.for_watcher(is_new, code, data, now)
                }
                (Source::Own(_), _) if !has_game_changed && !audience.has_news() => None,
                (Source::Own(feed), Some(public)) if !game.movers.contains(&player) => {
                    feed.update_public_part(rules, public, room)
                }
                (Source::Own(feed), _) => feed.update(rules, room),
                (source, _) => {
                    let mut feed = Feed::new(Some(player), rules, subscriber.preferences.guide);
                    let snapshot = feed.snapshot(rules, room);
                    *source = Source::Own(feed.into());
                    Some(snapshot)
                }
            };
            if let Source::Own(feed) = &mut subscriber.source
                && data.seats().len() <= FEW_SEATS
            {
                feed.forget_state();
            }
            let mails = match subscriber.reply.take() {
                Some(Reply::View) => [None, Some(Mail::Reply(Ok(update)))],
                Some(Reply::Other(reply)) => [update.map(Mail::News), Some(Mail::Reply(*reply))],
                None => [update.map(Mail::News), None],
            };
            for mail in mails.into_iter().flatten() {
                // Players are sent theirs before the watchers.
                held.insert(
                    if is_seated { next_for_player } else { held.len() },
                    (subscriber.outbox.clone(), mail),
                );
                next_for_player += usize::from(is_seated);
            }
        }
        self.audiences.iter_mut().for_each(Audience::end_flush);
    }

    fn update_audiences(
        &mut self,
        RoomChange { state, spares_counts }: RoomChange,
        subscribers: &Subscribers,
    ) {
        self.audiences.retain(|audience| subscribers.iter().any(|it| it.preferences == audience.preferences));
        for subscriber in subscribers.iter() {
            if self.audiences.iter().all(|audience| audience.preferences != subscriber.preferences) {
                self.audiences.reserve_exact(1);
                self.audiences.push(Audience::new(subscriber.preferences));
            }
        }
        for audience in &mut self.audiences {
            if !spares_counts || audience.preferences.watchers == WatcherList::All || audience.is_new() {
                audience.set_state(state.clone(), subscribers);
            }
        }
    }

    /// What the last moves show to everyone, if that is all that they show to the other players.
    fn public_patch(&mut self, data: &RoomData) -> Option<Members> {
        let rules = data.rules();
        let old = std::mem::replace(
            &mut self.public,
            rules.are_moves_private().then(|| rules.view(None).state.into()),
        )?;
        let mut patch = Members(Vec::with_capacity(64));
        patch.game(&old, self.public.as_ref()?);
        Some(patch)
    }
}
