//! One connection's conversation. It has one request under way at a time, which keeps replies in
//! order and bounds every queue behind it.

use std::convert::Infallible;
use std::future::pending;
use std::time::Duration;

use axum::extract::ws::WebSocket;
use sapper_protocol::{
    ClientMessage, Envelope, ErrorCode, PROTOCOL, Refusal, RequestId, ServerMessage, Token, printable,
};
use tokio::time::{Instant, sleep_until, timeout};

use super::gate::Pass;
use super::socket::{Decoded, End, Heard, Socket};
use super::{Site, lookups};
use crate::daily;
use crate::room::{Frame, Intent, Mail, Presence, Request, Visitor, frame};

/// Keeps a room that stops again and again from being loaded in a tight loop.
const REENTRY_PAUSE: Duration = Duration::from_millis(250);

/// Entering can fail merely because someone else's move has stopped the room once more.
const REENTRY_TRIES: usize = 8;

type Reply = Result<Option<Frame>, Refusal>;

/// The request that the room has yet to answer.
#[derive(Clone, Copy)]
struct Pending {
    id: Option<RequestId>,
    is_silent: bool,
    is_leaving: bool,
}

struct Session<'a> {
    socket: &'a mut Socket,
    site: &'a Site,
    pass: &'a Pass,
    presence: Option<Presence>,
    pending: Option<Pending>,
    next_reentry: Instant,
}

pub(super) async fn run(socket: WebSocket, site: &Site, pass: &Pass) {
    let services = &site.services;
    let mut socket = Socket::new(socket, &services.config);
    services.metrics.connections.inc();
    let session = Session {
        socket: &mut socket,
        site,
        pass,
        presence: None,
        pending: None,
        next_reentry: Instant::now(),
    };
    let end = match services.stopping.child_token().run_until_cancelled(session.converse()).await {
        Some(Err(end)) if !services.stopping.is_cancelled() => end,
        _ => End::Stopping,
    };
    services.metrics.connections.dec();
    tracing::debug!(?end, "a connection ended");
    socket.close(end).await;
}

impl Session<'_> {
    async fn converse(mut self) -> Result<Infallible, End> {
        let patience = Duration::from_secs(self.site.services.config.limits.hello_seconds.into());
        let visitor = timeout(patience, self.greet()).await.map_err(|_| End::NoHello)??;
        loop {
            tokio::select! {
                heard = self.socket.listen(self.pending.is_none()) => match heard? {
                    Heard::Message(message) => self.handle(message, &visitor).await?,
                    Heard::Silence => self.socket.check_pulse().await?,
                },
                mail = next_mail(&mut self.presence) => match mail {
                    Ok(mail) => self.forward(mail).await?,
                    Err(cause) => self.reenter(cause, &visitor).await?,
                },
            }
        }
    }

    async fn greet(&mut self) -> Result<Visitor, End> {
        let Envelope { message, id } = loop {
            match self.socket.listen(true).await? {
                Heard::Message(message) => break message,
                Heard::Silence => self.socket.check_pulse().await?,
            }
        };
        let config = &self.site.services.config;
        let greeting = message.and_then(|message| match message {
            ClientMessage::Hello { name, token, .. } => Ok((
                clean("a name", &name, config.limits.max_name_chars)?,
                token.unwrap_or_else(Token::generate),
            )),
            _ => Err(ErrorCode::BadMessage.because("say hello first")),
        });
        match greeting {
            Ok((name, token)) => {
                let (player, public_url) =
                    (token.player(), config.public_url.as_ref().map(ToString::to_string));
                let welcome = ServerMessage::Welcome { protocol: PROTOCOL, player, token, public_url };
                self.reply(id, Ok(Some(frame(&welcome)))).await.map(|()| Visitor { player, name })
            }
            Err(refusal) => self.reply(id, Err(refusal)).await.and(Err(End::NoHello)),
        }
    }

    async fn handle(&mut self, Envelope { message, id }: Decoded, visitor: &Visitor) -> Result<(), End> {
        self.site.services.metrics.messages.inc();
        let reply = match message {
            Ok(message) => self.serve(message, id, visitor).await,
            Err(refusal) => Err(refusal),
        };
        if self.pending.is_some() { Ok(()) } else { self.reply(id, reply).await }
    }

    /// What is for the room becomes [`Session::pending`], and is answered by mail.
    async fn serve(&mut self, message: ClientMessage, id: Option<RequestId>, visitor: &Visitor) -> Reply {
        let (Site { services, rooms, .. }, player) = (self.site, visitor.player);
        let refuse = |error| services.refusal(&error, None);
        let answer = match message {
            ClientMessage::Hello { .. } => return Err(ErrorCode::BadMessage.because("hello comes only once")),
            ClientMessage::Ping => return Ok(None),
            ClientMessage::Create { game, public } => {
                self.pass.spend_room()?;
                return Ok(self.settle(rooms.create(&game, public, visitor).await?));
            }
            ClientMessage::QuickMatch { game } => {
                let entered = rooms.quick_match(game, visitor, || self.pass.spend_room()).await?;
                return Ok(self.settle(entered));
            }
            ClientMessage::Join { room, watch } => return self.join(&room, watch, visitor).await,
            ClientMessage::Rooms => ServerMessage::Rooms { rooms: rooms.public_rooms() },
            ClientMessage::MyGames => lookups::my_games(services, player).await.map_err(refuse)?,
            ClientMessage::Records => {
                ServerMessage::Records(services.store.archive().records(player).await.map_err(refuse)?)
            }
            ClientMessage::Leaderboard => lookups::leaderboard(services).await.map_err(refuse)?,
            ClientMessage::Daily { day } => {
                ServerMessage::Daily(daily::standing(services, day, player).await?)
            }
            ClientMessage::Replay { key, round } => {
                lookups::replay(services, key, round, self.presence.as_ref().map(Presence::code)).await?
            }
            ClientMessage::Chat { text } => {
                let text = clean("a chat message", &text, services.config.limits.max_chat_chars)?;
                return self.ask_room(Some(Request::Chat(text)), id);
            }
            message => return self.ask_room(Request::read(message), id),
        };
        Ok(Some(frame(&answer)))
    }

    fn ask_room(&mut self, request: Option<Request>, id: Option<RequestId>) -> Reply {
        let (request, presence) = request
            .zip(self.presence.as_ref())
            .ok_or_else(|| ErrorCode::NotInRoom.because("create or join a room first"))?;
        let is_silent = id.is_none() && matches!(request, Request::Cursor(_));
        self.pending = Some(Pending { id, is_silent, is_leaving: matches!(request, Request::Leave) });
        presence.ask(request);
        Ok(None)
    }

    /// An address that has used up its wrong codes learns of no more rooms, but players behind it
    /// still get back to their own seats.
    async fn join(&mut self, room: &str, watch: bool, visitor: &Visitor) -> Reply {
        let may_try = self.pass.may_try_codes();
        let intent = match (may_try, watch) {
            (false, _) => Intent::OwnSeatOnly,
            (true, false) => Intent::Play,
            (true, true) => Intent::Watch,
        };
        let entered = match room.parse() {
            Ok(code) => {
                self.site.rooms.enter(code, visitor, intent).await.map(|entered| self.settle(entered))
            }
            Err(error) => Err(ErrorCode::NoSuchRoom.because(format!("there is no such room: {error}"))),
        };
        entered.map_err(|refusal| match refusal.code {
            ErrorCode::NoSuchRoom if !(may_try && self.pass.spend_wrong_code()) => {
                ErrorCode::RateLimited.because("too many wrong codes from your address; wait a minute")
            }
            _ => refusal,
        })
    }

    /// The earlier room is left only once the new one is entered.
    fn settle(&mut self, (presence, snapshot): (Presence, Frame)) -> Option<Frame> {
        self.presence = Some(presence);
        Some(snapshot)
    }

    async fn forward(&mut self, mail: Mail) -> Result<(), End> {
        match mail {
            Mail::News(frame) => self.socket.send(frame, None).await,
            Mail::Reply(reply) => {
                let Some(Pending { id, is_silent, is_leaving }) = self.pending.take() else { return Ok(()) };
                self.presence.take_if(|_| is_leaving && reply.is_ok());
                if is_silent { Ok(()) } else { self.reply(id, reply).await }
            }
            Mail::Evicted(refusal) => {
                let (id, code) = (self.pending.take().and_then(|pending| pending.id), refusal.code);
                self.presence = None;
                self.reply(id, Err(refusal)).await?;
                if code == ErrorCode::Replaced { Err(End::Replaced) } else { Ok(()) }
            }
            Mail::Overflowed => {
                self.site.services.metrics.slow_readers.inc();
                Err(End::TooSlow)
            }
        }
    }

    /// The room has stopped. Entering again brings it back as it was last stored.
    async fn reenter(&mut self, cause: Refusal, visitor: &Visitor) -> Result<(), End> {
        if let Some(Pending { id, is_silent: false, .. }) = self.pending.take() {
            self.reply(id, Err(cause)).await?;
        }
        let earlier = self.presence.take().ok_or(End::RoomLost)?;
        for _ in 0..REENTRY_TRIES {
            sleep_until(self.next_reentry).await;
            self.next_reentry = Instant::now() + REENTRY_PAUSE;
            match self.site.rooms.reenter(&earlier, visitor).await {
                Ok((presence, snapshot)) => {
                    self.presence = Some(presence);
                    return self.socket.send(snapshot, None).await;
                }
                Err(refusal) if refusal.code == ErrorCode::Replaced => {
                    return self.forward(Mail::Evicted(refusal)).await;
                }
                Err(_) => {}
            }
        }
        Err(End::RoomLost)
    }

    async fn reply(&mut self, id: Option<RequestId>, reply: Reply) -> Result<(), End> {
        let frame = match reply {
            Ok(content) => content.unwrap_or_else(|| frame(&ServerMessage::Ok)),
            Err(refusal) => {
                self.site.services.metrics.count_refusal(refusal.code);
                frame(&ServerMessage::Error(refusal))
            }
        };
        self.socket.send(frame, id).await
    }
}

async fn next_mail(presence: &mut Option<Presence>) -> Result<Mail, Refusal> {
    match presence {
        Some(presence) => presence.receive().await,
        None => pending().await,
    }
}

/// Text as others will get it.
fn clean(what: &str, text: &str, most: u32) -> Result<String, Refusal> {
    let text = printable(text);
    let fits = (1..=most as usize).contains(&text.chars().count());
    fits.then_some(text)
        .ok_or_else(|| ErrorCode::BadMessage.because(format!("{what} has 1 to {most} characters")))
}
