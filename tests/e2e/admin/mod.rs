//! `sapper-server admin`, and what players can do about their own data.

mod commands;
mod erasing;

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};

use crate::support::{Connect, Player, ServerProcess};

/// Runs an admin command that must succeed.
async fn admin(server: &ServerProcess, line: &str) -> Value {
    let words: Vec<_> = ["admin", "--json"].into_iter().chain(line.split(' ')).collect();
    serde_json::from_str(&server.run(&words).await.unwrap()).unwrap()
}

/// The server's first answer to `player` on a new connection.
async fn hello(server: &ServerProcess, player: &Player) -> Value {
    let mut socket = server.socket().await;
    socket
        .send(
            json!({"type": "hello", "protocol": 1, "name": "again", "token": player.token})
                .to_string()
                .into(),
        )
        .await
        .unwrap();
    serde_json::from_str(socket.next().await.unwrap().unwrap().to_text().unwrap()).unwrap()
}

fn chat(text: &str) -> Value {
    json!({"type": "chat", "text": text})
}
