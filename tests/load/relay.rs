//! The floor: an axum server with no rules, which stores each message by Sapper's group commit and then
//! passes it to both members of its room.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::extract::ws::{Message, Utf8Bytes, WebSocket};
use axum::extract::{RawQuery, WebSocketUpgrade};
use axum::routing::get;
use axum::serve::ListenerExt;
use rusqlite::{Connection, TransactionBehavior};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep_until};

/// The least time from the start of a shared commit to the start of the next.
const WINDOW: Duration = Duration::from_millis(2);
const LARGEST_BATCH: usize = 4096;

struct Room {
    number: u32,
    members: Mutex<Vec<UnboundedSender<Utf8Bytes>>>,
}

type Move = (Arc<Room>, Utf8Bytes);

pub(crate) fn run(file: &str) {
    let database = Connection::open(file).unwrap();
    database.execute_batch(include_str!("relay.sql")).unwrap();
    sapper_server::cli::runtime().unwrap().block_on(serve(database));
}

async fn serve(database: Connection) {
    let (queue, moves) = unbounded_channel();
    tokio::spawn(store_and_pass_on(database, moves));
    let rooms = Arc::new(Mutex::new(HashMap::new()));
    let enter = async move |RawQuery(number): RawQuery, upgrade: WebSocketUpgrade| {
        let number = number.unwrap().parse().unwrap();
        let empty = || Arc::new(Room { number, members: Mutex::default() });
        let room = rooms.lock().unwrap().entry(number).or_insert_with(empty).clone();
        let (sender, mut mail) = unbounded_channel();
        room.members.lock().unwrap().push(sender);
        upgrade.read_buffer_size(1024).on_upgrade(async move |mut socket: WebSocket| {
            loop {
                tokio::select! {
                    Some(body) = mail.recv() => drop(socket.send(Message::Text(body)).await),
                    heard = socket.recv() => {
                        let Some(Ok(Message::Text(body))) = heard else { return };
                        queue.send((room.clone(), body)).unwrap();
                    }
                }
            }
        })
    };
    let listener = sapper_server::listen(([127, 0, 0, 1], 0).into()).unwrap();
    println!("listening on http://{}", listener.local_addr().unwrap());
    let routes = Router::new().route("/ws", get(enter));
    axum::serve(listener.tap_io(|stream| stream.set_nodelay(true).unwrap()), routes).await.unwrap();
}

async fn store_and_pass_on(mut database: Connection, mut moves: UnboundedReceiver<Move>) {
    let mut batch = Vec::new();
    while moves.recv_many(&mut batch, LARGEST_BATCH).await > 0 {
        let (began, is_shared) = (Instant::now(), batch.len() > 1);
        let stored = spawn_blocking(move || {
            commit(&mut database, &batch).unwrap();
            (database, batch)
        });
        (database, batch) = stored.await.unwrap();
        // From the blocking thread, each message would wake the runtime separately.
        for (room, body) in batch.drain(..) {
            room.members.lock().unwrap().retain(|member| member.send(body.clone()).is_ok());
        }
        if is_shared {
            sleep_until(began + WINDOW).await;
        }
    }
}

fn commit(database: &mut Connection, batch: &[Move]) -> rusqlite::Result<()> {
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let mut insert = transaction.prepare_cached("INSERT INTO journal (room, body) VALUES (?, ?)")?;
    for (room, body) in batch {
        insert.execute((room.number, body.as_str()))?;
    }
    drop(insert);
    transaction.commit()
}
