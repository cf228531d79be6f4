//! One connection, with its replica.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::SocketAddr;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use sapper_protocol::{
    Action, ClientMessage, Envelope, PROTOCOL, Replica, RequestId, ServerMessage, Snapshot, Token,
};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use crate::target::Target;

/// Ends a run whose server has hung.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(60);

/// A request that changes nothing. Its reply passes through the room, so it arrives after all earlier
/// updates.
const NOWHERE: ClientMessage = ClientMessage::Cursor { x: -1, y: -1 };

pub(crate) struct Client {
    pub(crate) token: Token,
    /// The length of all messages received, without WebSocket's framing.
    pub(crate) bytes: usize,
    /// Whether the last snapshot came with a guide.
    pub(crate) has_guide: bool,
    pub(crate) last_id: RequestId,
    socket: WebSocketStream<TcpStream>,
    replica: Option<Replica>,
}

pub(crate) struct Received {
    pub(crate) id: Option<RequestId>,
    pub(crate) message: ServerMessage,
    pub(crate) bytes: usize,
}

impl Client {
    pub(crate) async fn connect(address: SocketAddr, relay_room: usize) -> Self {
        Self::open(address, relay_room, None).await
    }

    async fn open(address: SocketAddr, relay_room: usize, forwarded_for: Option<&str>) -> Self {
        let mut request = format!("ws://{address}/ws?{relay_room}").into_client_request().unwrap();
        if let Some(user) = forwarded_for {
            request.headers_mut().insert("x-forwarded-for", user.parse().unwrap());
        }
        let stream = TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let config = WebSocketConfig::default().read_buffer_size(1024);
        let opened = client_async_with_config(request, stream, Some(config)).await;
        Self {
            token: Token::generate(),
            bytes: 0,
            has_guide: false,
            socket: opened.unwrap().0,
            replica: None,
            last_id: 0,
        }
    }

    pub(crate) async fn creating(target: &Target, game: Value) -> Self {
        Self::entering(target, None, Token::generate(), create(game)).await
    }

    pub(crate) async fn creating_as(target: &Target, forwarded_for: &str, game: Value) -> Self {
        Self::entering(target, Some(forwarded_for), Token::generate(), create(game)).await
    }

    pub(crate) async fn joining(target: &Target, room: &Snapshot, token: Token) -> Self {
        Self::entering(target, None, token, ClientMessage::Join { room: room.room.to_string(), watch: false })
            .await
    }

    async fn entering(
        target: &Target,
        forwarded_for: Option<&str>,
        token: Token,
        entry: ClientMessage,
    ) -> Self {
        let mut client = Self { token: token.clone(), ..Self::open(target.address, 0, forwarded_for).await };
        client
            .must(ClientMessage::Hello { protocol: PROTOCOL, name: "player".into(), token: Some(token) })
            .await;
        if let Some(preferences) = &target.preferences {
            client.prefer(preferences.clone()).await;
        }
        client.must(entry).await;
        client
    }

    /// Ignores a refusal, since release 1.0 does not know `prefer`.
    async fn prefer(&mut self, mut message: Value) {
        self.last_id += 1;
        (message["type"], message["id"]) = (json!("prefer"), json!(self.last_id));
        self.socket.send(message.to_string().into()).await.unwrap();
        self.answer_to(self.last_id).await;
    }

    pub(crate) fn view(&self) -> &Snapshot {
        self.replica.as_ref().unwrap().view()
    }

    /// Queues a message, which the next [`Client::flush`] sends.
    pub(crate) async fn queue(&mut self, message: ClientMessage) -> RequestId {
        self.last_id += 1;
        let text = serde_json::to_string(&Envelope { message, id: Some(self.last_id) }).unwrap();
        self.socket.feed(text.into()).await.unwrap();
        self.last_id
    }

    pub(crate) async fn flush(&mut self) {
        self.socket.flush().await.unwrap();
    }

    /// Receives the next message. Cancel safe.
    pub(crate) async fn hear(&mut self) -> Received {
        loop {
            let Message::Text(text) = self.socket.next().await.unwrap().unwrap() else { continue };
            let Envelope { message, id } = serde_json::from_str(&text).unwrap();
            match &message {
                ServerMessage::Snapshot(snapshot) => {
                    self.replica = Some(Replica::new(snapshot.clone()));
                    self.has_guide = text.contains(r#""guide":"#);
                }
                ServerMessage::Diff(diff) => self.replica.as_mut().unwrap().apply(diff).unwrap(),
                _ => {}
            }
            self.bytes += text.len();
            return Received { id, message, bytes: text.len() };
        }
    }

    /// Goes on reading, and so answering pings, until `work` is done.
    pub(crate) async fn listen_during<T>(&mut self, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(work);
        loop {
            tokio::select! {
                done = &mut work => return done,
                _ = self.hear() => {}
            }
        }
    }

    /// Reads messages without applying them until `work` is done, and then catches up with the room. Returns
    /// the number of diffs and their hash.
    pub(crate) async fn skim_during(&mut self, work: impl Future) -> (usize, u64) {
        let (mut hasher, mut count) = (DefaultHasher::new(), 0);
        let (mut work, mut last) = (std::pin::pin!(work), None);
        loop {
            tokio::select! {
                _ = &mut work, if last.is_none() => {
                    last = Some(format!(r#"{{"type":"ok","id":{}}}"#, self.queue(NOWHERE).await));
                    self.flush().await;
                }
                message = self.socket.next() => match message.unwrap().unwrap() {
                    Message::Text(text) if last.as_deref() == Some(&text) => return (count, hasher.finish()),
                    Message::Text(text) => {
                        self.bytes += text.len();
                        if text.starts_with(r#"{"type":"diff""#) {
                            text.hash(&mut hasher);
                            count += 1;
                        }
                    }
                    _ => {}
                },
            }
        }
    }

    pub(crate) async fn ask(&mut self, message: ClientMessage) -> ServerMessage {
        let id = self.queue(message).await;
        self.flush().await;
        self.answer_to(id).await
    }

    async fn answer_to(&mut self, id: RequestId) -> ServerMessage {
        loop {
            let heard = tokio::time::timeout(TIMEOUT, self.hear()).await.unwrap();
            if heard.id == Some(id) {
                return heard.message;
            }
        }
    }

    pub(crate) async fn must(&mut self, message: ClientMessage) {
        if let ServerMessage::Error(refusal) = self.ask(message).await {
            panic!("refused: {refusal}");
        }
    }

    pub(crate) async fn act(&mut self, action: Action) {
        self.must(ClientMessage::Act { action }).await;
    }

    pub(crate) async fn catch_up(&mut self) {
        self.must(NOWHERE).await;
    }

    /// Checks that the diffs have added up to what a fresh `join` gets.
    pub(crate) async fn check_replica(&mut self) {
        let added_up = self.check_game().await;
        assert_eq!(added_up.state.room, self.view().state.room);
    }

    /// Like [`Client::check_replica`], but leaves the members out. Returns what the diffs added up to.
    pub(crate) async fn check_game(&mut self) -> Snapshot {
        self.catch_up().await;
        let added_up = self.view().clone();
        self.must(ClientMessage::Join { room: added_up.room.to_string(), watch: true }).await;
        assert_same_game(&added_up, self.view());
        added_up
    }
}

fn create(game: Value) -> ClientMessage {
    ClientMessage::Create { game: serde_json::from_value(game).unwrap(), public: false }
}

pub(crate) fn assert_same_game(one: &Snapshot, other: &Snapshot) {
    assert_eq!((&one.state.game, &one.boards), (&other.state.game, &other.boards));
}
