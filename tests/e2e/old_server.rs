//! The terminal client before a stand-in for a 1.0 server, which answers in that release's own words.

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Home, Terminal};

/// Welcomes each client as 1.0 does, without a version, and refuses every other request with `refusal`.
async fn refuse_with(listener: TcpListener, refusal: &str) {
    let (player, token) = ("892749a5db418c79b5be714511d710d2", "aaaaaaaaaaaa4aaa8aaaaaaaaaaaaaaa");
    while let Ok((stream, _)) = listener.accept().await {
        let mut socket = tokio_tungstenite::accept_async(stream).await.unwrap();
        while let Some(Ok(Message::Text(text))) = socket.next().await {
            let request: Value = serde_json::from_str(&text).unwrap();
            let answer = if request["type"] == "hello" {
                json!({"type": "welcome", "protocol": 1, "player": player, "token": token})
            } else {
                json!({"type": "error", "code": "bad_message", "message": refusal, "id": request["id"]})
            };
            socket.send(Message::text(answer.to_string())).await.unwrap();
        }
    }
}

#[tokio::test]
async fn the_client_says_what_an_old_server_lacks() {
    for (command, refusal, expected) in [
        ("new editor", "mode is solo, duel, coop, race, flags, crossfire or daily", "not support puzzles"),
        ("puzzles", "unknown variant `puzzles`, expected one of `hello`, `create`", "not support puzzles"),
        (
            "new race --everyone-finishes",
            "everyone_finishes: unknown field `everyone_finishes`, expected one of `mode`, `level`",
            "not support races for",
        ),
        ("new duel", "a refusal of another kind", "a refusal of another kind"),
    ] {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let command = format!("{command} --name ann --server http://{}", listener.local_addr().unwrap());
        let server = tokio::spawn(refuse_with(listener, refusal));
        Terminal::start(&Home::new(), &command).see(expected).await;
        server.abort();
    }
}
