//! One connection's conversation. It has one request under way at a time, which keeps replies in
//! order and bounds every queue behind it.
//!
//! What is rare is boxed, since a future is as large as its largest branch for all of its life.

use std::convert::Infallible;
use std::pin::pin;
use std::time::Duration;

use axum::extract::ws::WebSocket;
use sapper_protocol::{
    ClientMessage, Envelope, ErrorCode, PROTOCOL, Refusal, RequestId, ServerMessage, Token, printable,
};
use tokio::time::timeout;

use super::limiter::Pass;
use super::load::Counted;
use super::membership::{Stay, Turn};
use super::{Site, entry, lookups};
use crate::room::{Frame, Mail, Request, Visitor, frame};
use crate::socket::{End, Heard, Incoming, Socket};
use crate::token_bucket::Allowance;

/// How long requests wait for a room that has stopped, before they are refused.
const RETURN_TIME: Duration = Duration::from_secs(2);

/// What each connection may still ask of its room in a second, while the server is overloaded.
const RATION: u32 = 5;

type Reply = Result<Option<Frame>, Refusal>;

/// The request that the room has yet to answer.
struct Pending<'a> {
    id: Option<RequestId>,
    is_silent: bool,
    is_leaving: bool,
    _counted: Counted<'a>,
}

struct Session<'a> {
    socket: Socket,
    site: &'a Site,
    pass: &'a Pass,
    stay: Stay,
    pending: Option<Pending<'a>>,
    ration: Allowance,
}

pub(super) async fn run(socket: Box<WebSocket>, site: &Site, pass: &Pass) {
    let services = &site.services;
    let mut session = Session {
        socket: Socket::new(socket, (!services.config.no_rate_limits).then_some(&services.config.limits)),
        site,
        pass,
        stay: Stay::default(),
        pending: None,
        ration: Allowance::new(RATION, Duration::from_secs(1), 2 * RATION),
    };
    services.metrics.connections.inc();
    let end = match services.stopping.child_token().run_until_cancelled(pin!(session.converse())).await {
        Some(Err(end)) if !services.stopping.is_cancelled() => end,
        _ => End::Stopping,
    };
    services.metrics.connections.dec();
    tracing::debug!(?end, "a connection ended");
    (session.stay, session.pending) = Default::default();
    Box::pin(session.socket.close(end)).await;
}

impl Session<'_> {
    async fn converse(&mut self) -> Result<Infallible, End> {
        let patience = Duration::from_secs(self.site.services.config.limits.hello_seconds.into());
        let visitor = Box::pin(timeout(patience, self.greet())).await.map_err(|_| End::NoHello)??;
        loop {
            tokio::select! {
                biased;
                turn = self.stay.next(&self.site.rooms, &visitor) => match turn {
                    Turn::Mail(mail) => self.forward(mail).await?,
                    Turn::Stopped(cause) => Box::pin(self.await_return(cause, &visitor)).await?,
                    Turn::Lost => return Err(End::RoomLost),
                },
                heard = self.socket.listen(self.pending.is_none()) => match heard? {
                    Heard::Message(message) => self.handle(message, &visitor).await?,
                    Heard::Silence => self.socket.check_pulse().await?,
                },
            }
        }
    }

    async fn greet(&mut self) -> Result<Visitor, End> {
        let Envelope { message, id } = loop {
            match self.socket.listen(true).await? {
                Heard::Message(message) => break message.decode(),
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

    async fn handle(&mut self, incoming: Incoming, visitor: &Visitor) -> Result<(), End> {
        let Envelope { message, id } = incoming.decode();
        self.site.services.metrics.messages.inc();
        let reply = match message.map(Request::try_from) {
            Ok(Ok(request)) => match self.ask_room(request, id) {
                Ok(()) => return Ok(()),
                Err(refusal) => Err(refusal),
            },
            Ok(Err(message)) => Box::pin(self.serve(*message, visitor)).await,
            Err(refusal) => Err(refusal),
        };
        self.reply(id, reply).await
    }

    /// The request becomes [`Session::pending`], and is answered by mail.
    fn ask_room(&mut self, mut request: Request, id: Option<RequestId>) -> Result<(), Refusal> {
        if let Request::Chat(text) = &mut request {
            *text = clean("a chat message", text, self.site.services.config.limits.max_chat_chars)?;
        }
        let (presence, is_silent) =
            (self.stay.presence()?, id.is_none() && matches!(request, Request::Cursor(_)));
        if self.site.load.is_too_high() {
            if is_silent {
                return Ok(());
            } else if !self.ration.spend() {
                return Err(ErrorCode::RateLimited.because("the server is overloaded; slow down"));
            }
        }
        let is_leaving = matches!(request, Request::Leave);
        self.pending = Some(Pending { id, is_silent, is_leaving, _counted: self.site.load.count() });
        presence.ask(request);
        Ok(())
    }

    async fn serve(&mut self, message: ClientMessage, visitor: &Visitor) -> Reply {
        let (site, pass) = (self.site, self.pass);
        let entered = match message {
            ClientMessage::Hello { .. } => return Err(ErrorCode::BadMessage.because("hello comes only once")),
            ClientMessage::Ping => return Ok(None),
            ClientMessage::Create { game, public } => entry::create(site, pass, visitor, &game, public).await,
            ClientMessage::QuickMatch { game } => entry::quick_match(site, pass, visitor, game).await,
            ClientMessage::Join { room, watch } => entry::join(site, pass, visitor, &room, watch).await,
            question => {
                let answer =
                    lookups::answer(&site.services, question, visitor.player, self.stay.code()).await?;
                return Ok(Some(frame(&answer)));
            }
        };
        Ok(Some(self.stay.settle(entered?)))
    }

    async fn forward(&mut self, mail: Mail) -> Result<(), End> {
        match mail {
            Mail::News(frame) => self.socket.send(frame, None).await,
            Mail::Reply(reply) => {
                let Some(Pending { id, is_silent, is_leaving, .. }) = self.pending.take() else {
                    return Ok(());
                };
                if is_leaving && reply.is_ok() {
                    self.stay.end();
                }
                if is_silent { Ok(()) } else { self.reply(id, reply).await }
            }
            Mail::Evicted(refusal) => {
                let (id, code) = (self.pending.take().and_then(|pending| pending.id), refusal.code);
                self.stay.end();
                self.reply(id, Err(refusal)).await?;
                if code == ErrorCode::Replaced { Err(End::Replaced) } else { Ok(()) }
            }
            Mail::Overflowed => {
                self.site.services.metrics.slow_readers.inc();
                Err(End::TooSlow)
            }
        }
    }

    async fn await_return(&mut self, cause: Refusal, visitor: &Visitor) -> Result<(), End> {
        if let Some(Pending { id, is_silent: false, .. }) = self.pending.take() {
            self.reply(id, Err(cause)).await?;
        }
        match timeout(RETURN_TIME, self.stay.next(&self.site.rooms, visitor)).await {
            Ok(Turn::Mail(mail)) => self.forward(mail).await,
            Ok(_) => Err(End::RoomLost),
            Err(_) => Ok(()),
        }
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

/// Text as others will get it.
fn clean(what: &str, text: &str, most: u32) -> Result<String, Refusal> {
    let text = printable(text);
    let fits = (1..=most as usize).contains(&text.chars().count());
    fits.then_some(text)
        .ok_or_else(|| ErrorCode::BadMessage.because(format!("{what} has 1 to {most} characters")))
}
