//! One client's WebSocket session. It has one request in flight at a time, which bounds every queue
//! behind it. Only a move or a ping may overtake a look-up, so that a slow one never stalls the game.
//!
//! The handlers are boxed, since an idle session would otherwise hold the memory of the largest.

mod identity;

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::WebSocket;
use futures_util::FutureExt;
use futures_util::future::{AbortHandle, Abortable, BoxFuture, Fuse, FusedFuture, OptionFuture};
use sapper_protocol::{ClientMessage, Envelope, ErrorCode, PlayerId, Refusal, RequestId, ServerMessage};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::timeout;

use super::limiter::{Permit, Rate};
use super::membership::{Membership, MembershipEvent};
use super::sessions::Registration;
use super::{AppState, entry, lookups};
use crate::load::InFlight;
use crate::origin::Share;
use crate::puzzles::{self, PuzzleTexts};
use crate::room::{ClientInfo, Frame, Mail, Request, frame};
use crate::socket::{CloseReason, Incoming, Socket, SocketEvent};
use crate::token_bucket::TokenBucket;
use crate::user_text::clean;

/// How long requests wait for a stopped room to be rejoined, before they are refused.
const RETURN_TIME: Duration = Duration::from_secs(2);

/// Room requests per second that each connection may still make while the server is overloaded.
const OVERLOAD_RATE: u32 = 5;

type Reply = Result<Option<Frame>, Refusal>;

/// The answer to a look-up, with any permit that is held until it has been sent.
type Found = (Option<RequestId>, Reply, Option<OwnedSemaphorePermit>);

/// The request that the room has yet to answer.
struct Pending<'a> {
    id: Option<RequestId>,
    is_silent: bool,
    is_leaving: bool,
    /// Present if the reply will be a board to publish.
    puzzle_texts: Option<Box<PuzzleTexts>>,
    _counted: InFlight<'a>,
}

/// The state of one client's connection: its socket, its room and its request in flight.
struct Session<'a> {
    socket: Socket,
    app: &'a Arc<AppState>,
    permit: &'a Permit,
    share: Arc<Share>,
    membership: Membership,
    pending: Option<Pending<'a>>,
    /// The look-up that is under way.
    lookup: Fuse<BoxFuture<'a, Found>>,
    overload_bucket: TokenBucket,
    is_tunnelled: bool,
    /// Whether the archive has been given this connection's name.
    has_stored_name: bool,
    player: Option<PlayerId>,
    registration: Option<Registration<'a>>,
    /// A bit for each error code that has been logged. Each is logged once.
    logged_codes: u32,
}

pub(super) async fn run(socket: Box<WebSocket>, app: &Arc<AppState>, permit: &Permit, is_tunnelled: bool) {
    let services = &app.services;
    let mut session = Session {
        socket: Socket::new(socket, (!services.config.no_rate_limits).then_some(&services.config.limits)),
        app,
        permit,
        share: services.share_of(permit.origin()),
        membership: Membership::default(),
        pending: None,
        lookup: Fuse::terminated(),
        is_tunnelled,
        has_stored_name: false,
        player: None,
        registration: None,
        logged_codes: 0,
        overload_bucket: TokenBucket::new(OVERLOAD_RATE, Duration::from_secs(1), 2 * OVERLOAD_RATE),
    };
    services.metrics.connections.inc();
    let (end, ending) = AbortHandle::new_pair();
    let outcome = Abortable::new(pin!(session.serve_requests(end)), ending).await;
    let kick = session.registration.take().and_then(|registration| registration.kick());
    let end = match (outcome, kick) {
        (_, Some(kick)) if kick.refusal().is_some() => CloseReason::Kicked,
        (_, Some(_)) => CloseReason::Renamed,
        (Ok(Err(end)), _) if !services.stopping.is_cancelled() => end,
        _ => CloseReason::Stopping,
    };
    services.metrics.connections.dec();
    tracing::debug!(?end, "a connection ended");
    session.membership = Membership::default();
    session.pending = None;
    session.lookup = Fuse::terminated();
    if let Some(refusal) = kick.and_then(|kick| kick.refusal()) {
        let _ = Box::pin(session.reply(None, Err(refusal))).await;
    }
    Box::pin(session.socket.close(end)).await;
}

impl Session<'_> {
    async fn serve_requests(&mut self, end: AbortHandle) -> Result<Infallible, CloseReason> {
        let mut client = Box::pin(self.greet(end)).await?;
        loop {
            tokio::select! {
                biased;
                event = self.membership.next(&self.app.rooms, &client) => match event {
                    MembershipEvent::Mail(mail) => Box::pin(self.forward(mail, &client)).await?,
                    MembershipEvent::Stopped(cause) => Box::pin(self.await_return(cause, &client)).await?,
                    MembershipEvent::Lost => return Err(CloseReason::RoomLost),
                },
                (id, reply, _turn) = &mut self.lookup => Box::pin(self.reply(id, reply)).await?,
                heard = self.socket.listen(self.pending.is_none()) => match heard? {
                    SocketEvent::Message(message) => Box::pin(self.handle(message, &mut client)).await?,
                    SocketEvent::Silence => Box::pin(self.socket.keep_alive()).await?,
                },
            }
        }
    }

    async fn handle(&mut self, incoming: Incoming, client: &mut ClientInfo) -> Result<(), CloseReason> {
        let Envelope { message, id } = incoming.decode();
        self.app.services.metrics.messages.inc();
        if matches!(message, Ok(ClientMessage::Ping)) {
            return self.reply(id, Ok(None)).await;
        }
        let mut puzzle_texts = None;
        let request = message.and_then(|message| match message {
            ClientMessage::Publish { title, message, public } => {
                puzzle_texts = Some(PuzzleTexts::new(title.as_deref(), message.as_deref(), public)?.into());
                Ok(Ok(Request::Publish))
            }
            other => Ok(Request::try_from(other)),
        });
        if !matches!(request, Ok(Ok(Request::Act(_) | Request::Cursor(_) | Request::Chat(_))))
            && !self.lookup.is_terminated()
        {
            let (earlier, reply, _turn) = (&mut self.lookup).await;
            self.reply(earlier, reply).await?;
        }
        let reply = match request {
            Ok(Ok(request)) => match self.ask_room(request, id, puzzle_texts) {
                Ok(()) => return Ok(()),
                Err(refusal) => Err(refusal),
            },
            Ok(Err(message)) => match Box::pin(self.serve(*message, id, client)).await {
                _ if !self.lookup.is_terminated() => return Ok(()),
                reply => reply,
            },
            Err(refusal) => Err(refusal),
        };
        self.reply(id, reply).await
    }

    /// Sends the request to the room and keeps it in [`Session::pending`]. The reply arrives as mail.
    fn ask_room(
        &mut self,
        mut request: Request,
        id: Option<RequestId>,
        puzzle_texts: Option<Box<PuzzleTexts>>,
    ) -> Result<(), Refusal> {
        if let Request::Chat(text) = &mut request {
            *text = clean("a chat message", text, self.app.services.config.limits.max_chat_chars)?;
        }
        let connection = self.membership.connection()?;
        let is_silent = id.is_none() && matches!(request, Request::Cursor(_));
        if self.app.services.load.is_too_high(&self.share) {
            if is_silent {
                return Ok(());
            } else if !self.overload_bucket.spend() {
                return Err(ErrorCode::RateLimited.because("the server is overloaded; slow down"));
            }
        }
        let is_leaving = matches!(request, Request::Leave);
        self.pending = Some(Pending {
            id,
            is_silent,
            is_leaving,
            puzzle_texts,
            _counted: self.app.services.load.count(self.share.clone()),
        });
        connection.ask(request);
        Ok(())
    }

    /// For a look-up, this only starts [`Session::lookup`].
    async fn serve(
        &mut self,
        message: ClientMessage,
        id: Option<RequestId>,
        client: &mut ClientInfo,
    ) -> Reply {
        let app = self.app;
        let permit = self.permit;
        let message = match message {
            ClientMessage::DropGame { room } => {
                entry::drop_game(app, client, &room).await.map(|()| ClientMessage::MyGames)?
            }
            ClientMessage::SetName { name } => {
                self.set_name(client, &name).await.map(|()| ClientMessage::Profile)?
            }
            other => other,
        };
        let entered = match message {
            ClientMessage::Hello { .. } => return Err(ErrorCode::BadMessage.because("hello comes only once")),
            ClientMessage::DeclareBot => return self.declare_bot(client).await.map(|()| None),
            ClientMessage::EraseMe => return self.erase(client.player).await.map(|()| None),
            ClientMessage::Prefer(preferences) => {
                self.prefer(client, preferences).await;
                return Ok(None);
            }
            ClientMessage::Create { game, public } => entry::create(app, permit, client, &game, public).await,
            ClientMessage::QuickMatch { game } => entry::quick_match(app, permit, client, game).await,
            ClientMessage::Join { room, watch } => entry::join(app, permit, client, &room, watch).await,
            question => {
                let (client, room) = (client.clone(), self.membership.code());
                let turns = matches!(question, ClientMessage::Replay { .. })
                    .then(|| self.share.replay_sending.clone());
                self.lookup = async move {
                    let turn = OptionFuture::from(turns.map(|turns| turns.acquire_owned()))
                        .await
                        .and_then(Result::ok);
                    (id, lookups::answer(app, permit, question, &client, room).await.map(Some), turn)
                }
                .boxed()
                .fuse();
                return Ok(None);
            }
        };
        let snapshot = self.membership.enter(entered?);
        self.registration.iter().for_each(|registration| registration.set_room(self.membership.code()));
        app.access_log.entered(client.player, permit.address(), self.membership.code());
        if !std::mem::replace(&mut self.has_stored_name, true) {
            // Nobody waits for this, so that a player gets their seat back even while the disk is full.
            let (services, ClientInfo { player, name, .. }) = (app.services.clone(), client.clone());
            app.services.spawn(async move { drop(services.store.archive().set_name(player, &name).await) });
        }
        Ok(Some(snapshot))
    }

    async fn publish(
        app: &AppState,
        permit: &Permit,
        board: &str,
        texts: PuzzleTexts,
        client: &ClientInfo,
    ) -> Reply {
        let publication = serde_json::from_str(board)
            .map_err(|_| ErrorCode::Internal.because("the room's board cannot be read"))?;
        let answer =
            puzzles::publish(&app.services, publication, texts, client, || permit.spend(Rate::Puzzles))
                .await?;
        Ok(Some(lookups::frame_for(client, &answer, &app.services)))
    }

    async fn forward(&mut self, mail: Mail, client: &ClientInfo) -> Result<(), CloseReason> {
        match mail {
            Mail::News(frame) => self.socket.send(frame, None).await,
            Mail::Reply(reply) => {
                let Some(Pending { id, is_silent, is_leaving, puzzle_texts, .. }) = self.pending.take()
                else {
                    return Ok(());
                };
                let reply = match (reply, puzzle_texts) {
                    (Ok(Some(board)), Some(texts)) => {
                        Box::pin(Self::publish(self.app, self.permit, &board, *texts, client)).await
                    }
                    (reply, _) => reply,
                };
                if is_leaving && reply.is_ok() {
                    self.leave_room();
                }
                if is_silent { Ok(()) } else { self.reply(id, reply).await }
            }
            Mail::Evicted(refusal) => {
                let id = self.pending.take().and_then(|pending| pending.id);
                let code = refusal.code;
                self.leave_room();
                self.reply(id, Err(refusal)).await?;
                if code == ErrorCode::Replaced { Err(CloseReason::Replaced) } else { Ok(()) }
            }
            Mail::Overflowed => {
                self.app.services.metrics.slow_readers.inc();
                Err(CloseReason::TooSlow)
            }
        }
    }

    fn leave_room(&mut self) {
        self.membership.end();
        self.registration.iter().for_each(|registration| registration.set_room(None));
    }

    async fn await_return(&mut self, cause: Refusal, client: &ClientInfo) -> Result<(), CloseReason> {
        if let Some(Pending { id, is_silent: false, .. }) = self.pending.take() {
            self.reply(id, Err(cause)).await?;
        }
        match timeout(RETURN_TIME, self.membership.next(&self.app.rooms, client)).await {
            Ok(MembershipEvent::Mail(mail)) => self.forward(mail, client).await,
            Ok(_) => Err(CloseReason::RoomLost),
            Err(_) => Ok(()),
        }
    }

    async fn reply(&mut self, id: Option<RequestId>, reply: Reply) -> Result<(), CloseReason> {
        let frame = match reply {
            Ok(content) => content.unwrap_or_else(|| frame(&ServerMessage::Ok)),
            Err(refusal) => {
                self.app.services.metrics.count_refusal(refusal.code);
                let bit = 1 << refusal.code as u32;
                if self.logged_codes & bit == 0 {
                    self.logged_codes |= bit;
                    self.app.access_log.refused(self.player, self.permit.address(), refusal.code);
                }
                frame(&ServerMessage::Error(refusal))
            }
        };
        self.socket.send(frame, id).await
    }
}
