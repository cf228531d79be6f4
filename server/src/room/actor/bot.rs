//! Plays a bot's seat. A bot is an ordinary client: it receives mail, keeps a replica and sends requests.

use std::convert::Infallible;
use std::time::Duration;

use sapper_games::{Bot, Decision, decide};
use sapper_protocol::{Phase, Replica, ServerMessage, Snapshot};
use tokio::time::sleep;

use super::inbox::Inbox;
use crate::room::live::{Arrival, JoinMode};
use crate::room::{Mail, Request, RoomConnection};
use crate::services::Services;

/// A bot's connection to its room, and its replica of the view.
struct BotClient {
    connection: RoomConnection,
    replica: Option<Replica>,
}

/// Spawns the task that plays `bot` until it is removed or the room stops. The caller passes the
/// returned [`Arrival`] to the room.
pub(crate) fn start(bot: Bot, name: String, inbox: &Inbox) -> Arrival {
    let (connection, outbox) = inbox.connect_local(bot.player);
    let services = inbox.loaded.services.clone();
    let arrival = Arrival {
        connection_id: connection.connection_id,
        name,
        preferences: Default::default(),
        mode: JoinMode::OwnSeatOnly,
        outbox,
    };
    inbox.loaded.services.spawn(async move {
        BotClient { connection, replica: None }.play(bot, &services).await;
    });
    arrival
}

fn stage_of(view: &Snapshot) -> (u32, Phase) {
    (view.state.game.round, view.state.game.phase)
}

impl BotClient {
    async fn play(&mut self, bot: Bot, services: &Services) -> Option<Infallible> {
        self.await_reply().await?;
        loop {
            let view = self.replica.as_ref()?.view().clone();
            let seq = view.seq;
            let stage = stage_of(&view);
            let thought = services.pools.bots.run(move |budget| decide(bot, &view, &mut rand::rng(), budget));
            match self.keep_up_during(thought).await? {
                Some(Decision::Move { pause_ms, cursor, action }) => {
                    if let Some(pos) = cursor {
                        self.ask(Request::Cursor(pos)).await?;
                    }
                    self.keep_up_during(sleep(Duration::from_millis(pause_ms))).await?;
                    // Drop the move if the round or phase changed during the pause: it could be
                    // legal there, and fatal.
                    if stage_of(self.replica.as_ref()?.view()) == stage {
                        self.ask(Request::Act(action)).await?;
                    }
                }
                Some(Decision::GiveUp(why)) => {
                    self.ask(Request::Chat(why.into())).await?;
                    self.ask(Request::Leave).await?;
                    return None;
                }
                None => {
                    while self.replica.as_ref()?.view().seq == seq {
                        self.read().await?;
                    }
                }
            }
        }
    }

    async fn ask(&mut self, request: Request) -> Option<()> {
        self.connection.ask(request);
        self.await_reply().await
    }

    async fn keep_up_during<T>(&mut self, work: impl Future<Output = T>) -> Option<T> {
        let mut work = std::pin::pin!(work);
        loop {
            tokio::select! {
                done = &mut work => return Some(done),
                read = self.read() => read?,
            };
        }
    }

    async fn await_reply(&mut self) -> Option<()> {
        while !self.read().await? {}
        Some(())
    }

    /// Applies the next mail to the replica, and returns whether it was a reply.
    async fn read(&mut self) -> Option<bool> {
        let (frame, is_reply) = match self.connection.receive().await.ok()? {
            Mail::News(frame) => (Some(frame), false),
            Mail::Reply(reply) => (reply.ok().flatten(), true),
            Mail::Evicted(_) | Mail::Overflowed => return None,
        };
        match frame.and_then(|frame| serde_json::from_str(&frame).ok()) {
            Some(ServerMessage::Snapshot(snapshot)) => self.replica = Some(Replica::new(snapshot)),
            Some(ServerMessage::Diff(diff)) => self.replica.as_mut()?.apply(&diff).ok()?,
            _ => {}
        }
        Some(is_reply)
    }
}
