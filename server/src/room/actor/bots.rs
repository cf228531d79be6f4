//! Plays the seats of a room's bots. They think on the bots' pool, and then make ordinary requests.

use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::stream::{AbortHandle, BoxStream, SelectAll, abortable};
use futures_util::{FutureExt, StreamExt, stream};
use sapper_games::{Bot, Decision, decide};
use sapper_protocol::{Millis, Phase, PlayerId, Snapshot};
use tokio::time::sleep;

use crate::origin::Origin;
use crate::room::live::{Request, Room};
use crate::services::Services;

/// While the server is overloaded or their host may store no more, bots wait this long before they look at the board.
const OVERLOAD_PAUSE: Duration = Duration::from_secs(1);

type Stage = (u32, Phase);

/// What comes of a bot's turn: any number of requests, and then its end.
enum BotEvent {
    Request(Request),
    Done { has_moved: bool },
}

enum BotState {
    /// It had nothing to do, and waits for its view to change.
    Idle,
    /// It is deciding on a move for that stage, or pausing before it.
    Busy { stage: Stage, turn: AbortHandle, has_news: bool },
}

/// The bots of one room. One without a state is due for a turn.
#[derive(Default)]
pub(super) struct Bots<'a> {
    states: BTreeMap<PlayerId, BotState>,
    turns: SelectAll<BoxStream<'a, (PlayerId, BotEvent)>>,
}

impl<'a> Bots<'a> {
    /// Ends the turns that no longer apply, and starts those that are due. A bot whose move waits for a job has none.
    pub(super) fn update(
        &mut self,
        room: &mut Room,
        services: &'a Services,
        is_waiting: impl Fn(PlayerId) -> bool,
        now: Millis,
    ) {
        let is_news = room.take_news_for_bots();
        let current = (room.data().rules().round(), room.data().rules().phase());
        self.states.retain(|&player, state| match state {
            BotState::Idle => !is_news,
            BotState::Busy { stage, has_news, .. }
                if *stage == current && room.awake_bots().any(|bot| bot.player == player) =>
            {
                *has_news |= is_news;
                true
            }
            // A move that was meant for another round or phase could be legal in this one, and fatal.
            BotState::Busy { turn, .. } => {
                turn.abort();
                false
            }
        });
        for bot in room.awake_bots().filter(|bot| !is_waiting(bot.player)) {
            self.states.entry(bot.player).or_insert_with(|| {
                let (events, turn) =
                    abortable(take_turn(bot, room.view_for(bot, now), room.origin(), services));
                self.turns.push(events.map(move |event| (bot.player, event)).boxed());
                BotState::Busy { stage: current, turn, has_news: false }
            });
        }
    }

    /// The next request of a bot, or `None` when a turn has ended. Cancel-safe.
    pub(super) async fn next(&mut self) -> Option<(PlayerId, Request)> {
        let Some((player, event)) = self.turns.next().await else { return std::future::pending().await };
        match event {
            BotEvent::Request(request) => return Some((player, request)),
            BotEvent::Done { has_moved } => {
                if let (false, Some(BotState::Busy { has_news: false, .. })) =
                    (has_moved, self.states.remove(&player))
                {
                    self.states.insert(player, BotState::Idle);
                }
            }
        }
        None
    }
}

fn take_turn(bot: Bot, view: Snapshot, origin: Origin, services: &Services) -> BoxStream<'_, BotEvent> {
    let think = async move {
        let share = services.share_of(origin);
        let own_slot = share.bot_slots.clone().acquire_owned().await;
        while services.load.is_too_high(&share) || services.storage.check(origin).is_err() {
            sleep(OVERLOAD_PAUSE).await;
        }
        let slot = services.bot_slots.acquire().await;
        let thinking = services.load.count(share.clone());
        let decision =
            services.pools.bots.run(origin, move |budget| decide(bot, &view, &mut rand::rng(), budget)).await;
        drop(thinking);
        let (first, pause_ms, last) = match decision {
            Some(Decision::Move { pause_ms, cursor, action }) => {
                (cursor.map(Request::Cursor), pause_ms, Some(Request::Act(action)))
            }
            Some(Decision::GiveUp(why)) => (Some(Request::Chat(why.into())), 0, Some(Request::Leave)),
            None => (None, 0, None),
        };
        let rest = async move {
            sleep(Duration::from_millis(pause_ms)).await;
            drop((slot, own_slot, share));
            let done = BotEvent::Done { has_moved: last.is_some() };
            stream::iter(last.map(BotEvent::Request).into_iter().chain([done]))
        };
        stream::iter(first.map(BotEvent::Request)).chain(rest.flatten_stream())
    };
    think.flatten_stream().boxed()
}
