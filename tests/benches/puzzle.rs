//! How long a puzzle with 10,000 entrants takes to answer over a socket: `cargo bench --bench puzzle`.

#![expect(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

use std::time::Instant;

use futures_util::{SinkExt, StreamExt, stream};
use sapper_server::store::Sqlite;
use sapper_server::{Config, Server, listen};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::{WebSocketStream, client_async};

const ENTRANTS: usize = 10_000;
const RUNS: usize = 200;

struct Client(WebSocketStream<TcpStream>);

impl Client {
    async fn new(address: std::net::SocketAddr, name: &str) -> Self {
        let stream = TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let mut client = Self(client_async("ws://bench/ws", stream).await.unwrap().0);
        client.ask(json!({"type": "hello", "protocol": 1, "name": name})).await;
        client
    }

    async fn ask(&mut self, mut request: Value) -> String {
        request["id"] = 7.into();
        self.0.send(request.to_string().into()).await.unwrap();
        loop {
            let text = self.0.next().await.unwrap().unwrap().to_string();
            assert!(!text.starts_with(r#"{"type":"error""#), "{text}");
            if text.ends_with(r#""id":7}"#) {
                return text;
            }
        }
    }

    async fn time(&mut self, case: &str, request: &Value) {
        let mut times = Vec::new();
        for _ in 0..RUNS {
            let began = Instant::now();
            self.ask(request.clone()).await;
            times.push(began.elapsed().as_secs_f64() * 1000.0);
        }
        times.sort_by(f64::total_cmp);
        println!("| {case} | {:.2} | {:.2} |", times[RUNS / 2], times[RUNS * 99 / 100]);
    }
}

/// Every other entrant clears it, and the rest hit a mine.
async fn enter(address: std::net::SocketAddr, code: &Value, number: usize) -> Client {
    let mut player = Client::new(address, &format!("player {number}")).await;
    player
        .ask(json!({"type": "create", "game": {"kind": "minesweeper", "mode": "puzzle", "puzzle": code}}))
        .await;
    for action in [json!({"type": "ready"}), json!({"type": "open", "x": number % 2, "y": 0})] {
        player.ask(json!({"type": "act", "action": action})).await;
    }
    player
}

#[tokio::main]
async fn main() {
    let folder = tempfile::tempdir().unwrap();
    let mut config = Config::default();
    config.no_rate_limits = true;
    let server = Server::start(Sqlite::open(folder.path()).unwrap(), config);
    let listener = listen("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = listener.local_addr().unwrap();
    server.serve(listener, None);

    let mut author = Client::new(address, "author").await;
    author.ask(json!({"type": "create", "game": {"kind": "minesweeper", "mode": "editor", "layout": [".*"], "fair": false}})).await;
    let published: Value = serde_json::from_str(&author.ask(json!({"type": "publish"})).await).unwrap();
    let code = &published["puzzle"];
    stream::iter(0..ENTRANTS - 1)
        .for_each_concurrent(100, async |number| drop(enter(address, code, number).await))
        .await;
    let mut last = enter(address, code, ENTRANTS - 1).await;

    let page = json!({"type": "puzzle", "puzzle": code});
    assert!(last.ask(page.clone()).await.contains(r#""rank":10000"#));
    println!("| Request | Median, ms | p99, ms |\n|---|---|---|");
    last.time("For comparison: a ping", &json!({"type": "ping"})).await;
    for client in [&mut author, &mut last] {
        client.ask(json!({"type": "prefer", "guide": true})).await;
    }
    last.time("The page of the last entrant", &page).await;
    author.time("The author's page", &page).await;
}
