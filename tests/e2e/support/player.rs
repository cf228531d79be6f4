//! A protocol client that keeps a replica.

use futures_util::stream::SplitSink;
use futures_util::{SinkExt, StreamExt};
use sapper_protocol::minesweeper::FIELD;
use sapper_protocol::{
    Envelope, ErrorCode, GameState, Outcome, PlayerId, Replica, RoomState, ServerMessage, Snapshot, Token,
};
use sapper_server::Server;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::{WebSocketStream, client_async, tungstenite};
use tokio_util::task::AbortOnDropHandle;

use super::{ROW, soon};

pub(crate) trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send> Stream for S {}

pub(crate) type Socket = WebSocketStream<Box<dyn Stream>>;

/// A server that a test can connect to.
pub(crate) trait Connect {
    async fn stream(&self) -> Box<dyn Stream>;

    /// A WebSocket, or the HTTP status that refused it.
    async fn socket_with(&self, headers: &[(&'static str, &str)]) -> Result<Socket, u16> {
        let mut request = "ws://sapper.test/ws".into_client_request().unwrap();
        for &(name, value) in headers {
            request.headers_mut().insert(name, value.parse().unwrap());
        }
        match client_async(request, self.stream().await).await {
            Ok((socket, _)) => Ok(socket),
            Err(tungstenite::Error::Http(response)) => Err(response.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }

    async fn socket(&self) -> Socket {
        self.socket_with(&[]).await.unwrap()
    }

    async fn player(&self, name: &str) -> Player {
        Player::hello(self.socket().await, name, Token::generate()).await
    }

    /// The same player on a new connection, not yet in a room.
    async fn again(&self, player: &Player) -> Player {
        Player::hello(self.socket().await, &player.name, player.token.clone()).await
    }
}

impl Connect for Server {
    async fn stream(&self) -> Box<dyn Stream> {
        Box::new(self.connect())
    }
}

pub(crate) struct Player {
    pub(crate) id: PlayerId,
    pub(crate) token: Token,
    pub(crate) heard: Vec<ServerMessage>,
    /// The code that the server closed with.
    pub(crate) closed: Option<u16>,
    name: String,
    replica: Option<Replica>,
    sink: SplitSink<Socket, Message>,
    frames: mpsc::UnboundedReceiver<Message>,
    /// Reads all the time, and so answers pings.
    _reader: AbortOnDropHandle<()>,
    last_id: i64,
}

impl Player {
    pub(crate) async fn hello(socket: Socket, name: &str, token: Token) -> Self {
        let (sink, mut stream) = socket.split();
        let (sender, frames) = mpsc::unbounded_channel();
        let _reader = AbortOnDropHandle::new(tokio::spawn(async move {
            while let Some(Ok(frame)) = stream.next().await {
                let _ = sender.send(frame);
            }
        }));
        let id = token.player();
        let name = name.to_owned();
        let heard = Vec::new();
        let mut player =
            Self { id, token, heard, closed: None, name, replica: None, sink, frames, _reader, last_id: 0 };
        player
            .must(json!({"type": "hello", "protocol": 1, "name": player.name, "token": player.token}))
            .await;
        player
    }

    pub(crate) async fn create(mut self, mut settings: Value) -> Self {
        settings["kind"] = settings.get("kind").cloned().unwrap_or("minesweeper".into());
        self.must(json!({"type": "create", "game": settings})).await;
        self
    }

    pub(crate) async fn join(mut self, room: &str) -> Self {
        self.must(json!({"type": "join", "room": room})).await;
        self
    }

    pub(crate) async fn send(&mut self, frame: impl Into<Message>) -> Option<()> {
        self.sink.send(frame.into()).await.ok()
    }

    /// `None` once the connection has ended.
    pub(crate) async fn receive(&mut self) -> Option<Envelope<ServerMessage>> {
        let text = loop {
            match self.frames.recv().await? {
                Message::Text(text) => break text,
                Message::Close(frame) => self.closed = frame.map(|frame| frame.code.into()),
                _ => {}
            }
        };
        let envelope: Envelope<ServerMessage> = serde_json::from_str(&text).unwrap();
        match &envelope.message {
            ServerMessage::Snapshot(snapshot) => self.replica = Some(Replica::new(snapshot.clone())),
            ServerMessage::Diff(diff) => self.replica.as_mut().unwrap().apply(diff).unwrap(),
            _ => {}
        }
        self.heard.push(envelope.message.clone());
        Some(envelope)
    }

    /// The reply, or `None` if the connection ends first.
    pub(crate) async fn request(&mut self, mut request: Value) -> Option<ServerMessage> {
        self.last_id += 1;
        request["id"] = self.last_id.into();
        self.send(request.to_string()).await?;
        loop {
            let Envelope { message, id } = soon("a reply", self.receive()).await?;
            if id.is_some() {
                assert_eq!(id, Some(self.last_id), "a second reply");
                return Some(message);
            }
        }
    }

    /// The reply, as JSON.
    pub(crate) async fn ask(&mut self, request: Value) -> Value {
        json!(self.request(request).await.unwrap())
    }

    /// The error code, if the server refuses the request.
    pub(crate) async fn refusal(&mut self, request: Value) -> Option<ErrorCode> {
        match self.request(request).await.unwrap() {
            ServerMessage::Error(refusal) => Some(refusal.code),
            _ => None,
        }
    }

    pub(crate) async fn must(&mut self, request: Value) {
        assert_eq!(self.refusal(request.clone()).await, None, "{request}: {:?}", self.heard.last());
    }

    /// Makes a move that has no fields.
    pub(crate) async fn act(&mut self, kind: &str) {
        self.must(json!({"type": "act", "action": {"type": kind}})).await;
    }

    pub(crate) async fn until(&mut self, holds: impl Fn(&Self) -> bool) -> &mut Self {
        while !holds(self) {
            assert!(soon("a change", self.receive()).await.is_some(), "closed with {:?}", self.closed);
        }
        self
    }

    pub(crate) async fn until_closed(&mut self) -> Option<u16> {
        while soon("the close", self.receive()).await.is_some() {}
        self.closed
    }

    pub(crate) fn was_told(&self, code: ErrorCode) -> bool {
        self.heard
            .iter()
            .any(|message| matches!(message, ServerMessage::Error(refusal) if refusal.code == code))
    }

    pub(crate) fn view(&self) -> &Snapshot {
        self.replica.as_ref().unwrap().view()
    }

    pub(crate) fn code(&self) -> String {
        self.view().room.to_string()
    }

    pub(crate) fn game(&self) -> &GameState {
        &self.view().state.game
    }

    pub(crate) fn details(&self) -> &sapper_protocol::minesweeper::State {
        match &self.game().details {
            sapper_protocol::Details::Minesweeper(details) => details,
            other => panic!("{other:?}"),
        }
    }

    pub(crate) fn room(&self) -> &RoomState {
        &self.view().state.room
    }

    /// The field's rows, joined by `/`.
    pub(crate) fn field(&self) -> String {
        self.view().boards[FIELD].rows().join("/")
    }

    pub(crate) fn result(&self) -> Option<(Outcome, Vec<PlayerId>)> {
        self.game().result.clone().map(|result| (result.outcome, result.winners))
    }
}

/// Reads a raw socket to its end, and returns the close code.
pub(crate) async fn close_code(mut socket: Socket) -> Option<u16> {
    loop {
        if let Message::Close(frame) = socket.next().await?.ok()? {
            return frame.map(|frame| frame.code.into());
        }
    }
}

pub(crate) fn open(x: usize, y: usize) -> Value {
    json!({"type": "act", "action": {"type": "open", "x": x, "y": y}})
}

pub(crate) fn mark(x: usize, y: usize, mark: &str) -> Value {
    json!({"type": "act", "action": {"type": "mark", "x": x, "y": y, "mark": mark}})
}

/// A duel over [`ROW`], in play: the layer and the sweeper.
pub(crate) async fn duel(venue: &impl Connect) -> (Player, Player) {
    let mut ann =
        venue.player("ann").await.create(json!({"mode": "duel", "layout": [ROW], "fair": false})).await;
    ann.act("seal").await;
    let mut bob = venue.player("bob").await.join(&ann.code()).await;
    bob.act("ready").await;
    ann.until(|ann| ann.game().clock.is_some()).await;
    (ann, bob)
}
