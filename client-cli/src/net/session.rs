//! The interface between a room and both frontends.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::OptionFuture;
use sapper_guide::{Offer, Sheet};
use sapper_protocol::{
    ChatLine, ClientMessage, Envelope, Phase, Pos, Refusal, Replay, RequestId, Role, RoomCode, ServerMessage,
    printable,
};
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

use super::hosting::Host;
use super::link::Event;
use super::tunnel::TunnelStatus;
use super::{Link, NetError};
use crate::game::new_room::allow_hints;
use crate::game::sheet::sheet_of;
use crate::game::view::{RoomView, Sharing};

/// Sends the player's requests, and applies the server's messages to the [`RoomView`].
pub(crate) struct Session {
    link: Link,
    /// The server, if this process hosts it, with the news of its tunnel.
    host: Option<(Arc<Host>, watch::Receiver<TunnelStatus>)>,
    pub(crate) view: RoomView,
    last_id: RequestId,
    leaving: Option<RequestId>,
    /// The round and phase for which the guide's look-up has been made on this connection.
    looked_up: Option<(u32, Phase)>,
    sheet_expires: Option<Instant>,
    /// What to send once that request has succeeded.
    follow_up: Option<(RequestId, ClientMessage)>,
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
    /// The puzzle that has been published, or asked for.
    pub(crate) puzzle: Option<(RoomCode, Sheet)>,
}

impl Session {
    pub(crate) fn new(link: Link, view: RoomView, host: Option<Arc<Host>>) -> Self {
        let host = host.map(|host| (host.clone(), host.tunnel.status()));
        let mut session = Self {
            link,
            host,
            view,
            last_id: 0,
            leaving: None,
            looked_up: None,
            sheet_expires: None,
            follow_up: None,
            has_left: false,
        };
        session.follow_tunnel();
        session.look_up();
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

    /// Sends the offer's request, and then whatever follows it.
    pub(crate) fn take(&mut self, offer: Offer) -> Option<RequestId> {
        let id = self.send(offer.request?)?;
        self.follow_up = offer.then.map(|next| (id, next));
        Some(id)
    }

    pub(crate) fn point_at(&mut self, Pos { x, y }: Pos) {
        self.post(ClientMessage::Cursor { x, y }, None);
    }

    /// Safe to cancel.
    pub(crate) async fn next(&mut self) -> Result<Update, NetError> {
        let tunnel_news = OptionFuture::from(self.host.as_mut().map(|(_, status)| status.changed()));
        let event = tokio::select! {
            event = self.link.events.recv() => event,
            Some(()) = OptionFuture::from(self.sheet_expires.map(sleep_until)) => {
                self.look_up_again();
                return Ok(Update::default());
            }
            Some(Ok(())) = tunnel_news => {
                self.follow_tunnel();
                return Ok(Update::default());
            }
        };
        let Envelope { message, id } = match event {
            Some(Event::Received(heard)) => heard,
            Some(Event::Lost(cause)) => {
                self.view.lose_connection(printable(&cause.to_string()), cause.disconnect());
                self.looked_up = None;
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
                    return Err(NetError::seat_lost(self.view.invite_link()));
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
            answer @ (ServerMessage::Daily(_) | ServerMessage::Puzzle(_) | ServerMessage::Rounds(_))
                if id.is_none() =>
            {
                // The round may have begun while the answer was on its way.
                let is_wanted = self.view.guide().look_up.is_some();
                self.view.sheet = sheet_of(&answer, self.view.me).filter(|_| is_wanted);
                self.sheet_expires = self
                    .view
                    .sheet
                    .as_ref()
                    .and_then(|sheet| Some(Instant::now() + Duration::from_millis(sheet.expires_in_ms?)));
            }
            ref answer @ ServerMessage::Puzzle(ref puzzle) => {
                update.puzzle = Some(puzzle.listing.puzzle).zip(sheet_of(answer, self.view.me))
            }
            ServerMessage::Replay { replay } => update.replay = Some(replay),
            ServerMessage::Error(refusal) if id.is_some() => {
                update.refusal = Some(refusal.code.because(printable(&refusal.message)));
            }
            ServerMessage::Ok => self.has_left |= id.is_some() && id == self.leaving,
            _ => {}
        }
        if let Some((_, next)) =
            self.follow_up.take_if(|(first, _)| Some(*first) == id).filter(|_| update.refusal.is_none())
        {
            self.send(next);
        }
        self.look_up();
        Ok(update)
    }

    /// Opens a tunnel to the server that this process hosts. The error is a clause.
    pub(crate) fn share(&self, command: Option<String>) -> Result<(), String> {
        let (host, _) =
            self.host.as_ref().ok_or("only a game that you host can be shared through a tunnel")?;
        host.share(command).map_err(|error| error.to_string())
    }

    fn follow_tunnel(&mut self) {
        let Some((host, status)) = &mut self.host else { return };
        let sharing = Sharing { tunnel: status.borrow_and_update().clone(), addresses: host.addresses() };
        self.view.server = match &sharing.tunnel {
            TunnelStatus::Up { url, .. } => Some(url.clone()),
            _ => sharing.addresses.first().cloned(),
        };
        self.view.sharing = Some(sharing);
    }

    pub(crate) fn look_up_again(&mut self) {
        (self.looked_up, self.sheet_expires) = (None, None);
        self.look_up();
    }

    fn look_up(&mut self) {
        let stage = (self.view.game().round, self.view.game().phase);
        if self.looked_up.replace(stage) != Some(stage)
            && let Some(question) = self.view.guide().look_up.clone()
        {
            self.view.sheet = None;
            self.post(question, None);
        }
    }

    fn post(&self, message: ClientMessage, id: Option<RequestId>) -> bool {
        self.view.outage().is_none() && self.link.requests.try_send(Envelope { message, id }).is_ok()
    }
}
