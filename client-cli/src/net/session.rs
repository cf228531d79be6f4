//! The interface between a room and both frontends.

use sapper_protocol::{
    ChatLine, ClientMessage, Envelope, Phase, Pos, Refusal, Replay, RequestId, Role, ServerMessage, printable,
};

use super::link::Event;
use super::{Link, NetError};
use crate::game::new_room::allow_hints;
use crate::game::view::RoomView;

/// Sends the player's requests, and applies the server's messages to the [`RoomView`].
pub(crate) struct Session {
    link: Link,
    pub(crate) view: RoomView,
    last_id: RequestId,
    leaving: Option<RequestId>,
    /// The round whose daily ranking has been asked for on this connection.
    ranked_round: Option<u32>,
    /// The seat is gone for good: given up, taken away, or expired with its room.
    pub(crate) has_left: bool,
}

/// What happened, besides any change to [`Session::view`].
#[derive(Default)]
pub(crate) struct Update {
    /// The request that has now been answered.
    pub(crate) answers: Option<RequestId>,
    pub(crate) refusal: Option<Refusal>,
    /// The chat lines that are new.
    pub(crate) chat: Vec<ChatLine>,
    pub(crate) replay: Option<Box<Replay>>,
}

impl Session {
    pub(crate) fn new(link: Link, view: RoomView) -> Self {
        let mut session = Self { link, view, last_id: 0, leaving: None, ranked_round: None, has_left: false };
        session.ask_for_ranking();
        session
    }

    /// Returns the request's id, or `None` if it cannot be sent now. It is not queued for later.
    pub(crate) fn send(&mut self, mut message: ClientMessage) -> Option<RequestId> {
        self.last_id += 1;
        match &mut message {
            ClientMessage::Leave => self.leaving = Some(self.last_id),
            ClientMessage::Configure { game } if self.view.server.is_none() => allow_hints(game),
            _ => {}
        }
        let id = self.post(message.clone(), Some(self.last_id)).then_some(self.last_id)?;
        if let ClientMessage::Act { action } = message {
            self.view.pending.push((id, action));
        }
        Some(id)
    }

    pub(crate) fn point_at(&mut self, Pos { x, y }: Pos) {
        self.post(ClientMessage::Cursor { x, y }, None);
    }

    /// Safe to cancel.
    pub(crate) async fn next(&mut self) -> Result<Update, NetError> {
        let Envelope { message, id } = match self.link.events.recv().await {
            Some(Event::Received(heard)) => heard,
            Some(Event::Lost(cause)) => {
                self.view.lose_connection(printable(&cause.to_string()), cause.disconnect());
                self.ranked_round = None;
                return Ok(Update::default());
            }
            Some(Event::Ended(cause)) => {
                self.has_left = cause.is_seat_gone();
                return Err(cause);
            }
            None => return Err(NetError::Lost("closed the connection")),
        };
        self.view.pending.retain(|(asked, _)| Some(*asked) != id);
        let mut update = Update { answers: id, ..Update::default() };
        match message {
            ServerMessage::Snapshot(snapshot) => {
                let had_seat = self.view.outage().is_some() && self.view.game().role != Role::Watcher;
                if had_seat && snapshot.state.game.role == Role::Watcher {
                    self.has_left = true;
                    return Err(NetError::seat_lost());
                }
                self.view.replace(snapshot)?;
            }
            ServerMessage::Diff(diff) => {
                let fits = self.view.apply(&diff, id.is_some());
                if !fits {
                    self.post(ClientMessage::Join { room: self.view.code().to_string(), watch: true }, None);
                }
            }
            ServerMessage::Cursor { player, x, y } => self.view.point(player, Pos::new(x, y)),
            ServerMessage::Odds { probabilities } => self.view.odds = Some(probabilities),
            ServerMessage::Chat(line) => update.chat = self.view.add_chat(line),
            ServerMessage::History { lines } => update.chat = self.view.set_chat(lines),
            ServerMessage::Daily(daily) => self.view.daily = Some(daily),
            ServerMessage::Replay { replay } => update.replay = Some(replay),
            ServerMessage::Error(refusal) if id.is_some() => {
                update.refusal = Some(refusal.code.because(printable(&refusal.message)));
            }
            ServerMessage::Ok => self.has_left |= id.is_some() && id == self.leaving,
            _ => {}
        }
        self.ask_for_ranking();
        Ok(update)
    }

    fn ask_for_ranking(&mut self) {
        let game = self.view.game();
        let entry = self.view.minesweeper().and_then(|state| state.daily.as_ref());
        if let Some(entry) = entry.filter(|_| game.phase == Phase::Over)
            && self.ranked_round.replace(game.round) != Some(game.round)
        {
            self.post(ClientMessage::Daily { day: Some(entry.day.clone()) }, None);
        }
    }

    fn post(&self, message: ClientMessage, id: Option<RequestId>) -> bool {
        self.view.outage().is_none() && self.link.requests.try_send(Envelope { message, id }).is_ok()
    }
}
