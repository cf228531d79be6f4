//! The baseline: a bare axum server that only passes each message to both members of its room.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::ws::{Message, WebSocket};
use axum::extract::{RawQuery, State, WebSocketUpgrade};
use axum::routing::get;
use axum::serve::ListenerExt;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

type Members = Arc<Mutex<Vec<UnboundedSender<Message>>>>;
type Rooms = Arc<Mutex<HashMap<Option<String>, Members>>>;

pub(crate) fn run() {
    sapper_server::cli::runtime().unwrap().block_on(serve());
}

async fn serve() {
    let enter = async |State(rooms): State<Rooms>, RawQuery(room), upgrade: WebSocketUpgrade| {
        let members = rooms.lock().unwrap().entry(room).or_default().clone();
        let (sender, mut mail) = unbounded_channel();
        members.lock().unwrap().push(sender);
        let pass_on =
            move |message: Message| members.lock().unwrap().retain(|to| to.send(message.clone()).is_ok());
        upgrade.read_buffer_size(1024).on_upgrade(async move |mut socket: WebSocket| {
            loop {
                tokio::select! {
                    Some(message) = mail.recv() => drop(socket.send(message).await),
                    heard = socket.recv() => if let Some(Ok(message)) = heard { pass_on(message) } else { return },
                }
            }
        })
    };
    let listener = sapper_server::listen(([127, 0, 0, 1], 0).into()).unwrap();
    println!("listening on http://{}", listener.local_addr().unwrap());
    let routes = Router::new().route("/ws", get(enter)).with_state(Rooms::default());
    axum::serve(listener.tap_io(|stream| stream.set_nodelay(true).unwrap()), routes).await.unwrap();
}
