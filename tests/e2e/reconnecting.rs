//! The client on a bad network.

use sapper_protocol::Phase;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;

use crate::support::{Connect, Home, PlainClient, Player, Proxy, ROW, ServerProcess, Terminal, soon};

/// Ann's sealed board, and a client that sweeps it by way of `url`.
async fn sweep(server: &ServerProcess, home: &Home, url: &str) -> (Player, PlainClient) {
    let mut ann =
        server.player("ann").await.create(json!({"mode": "duel", "layout": [ROW], "fair": false})).await;
    ann.act("seal").await;
    let mut bob = home.start(&format!("join {} --server {url}", ann.code()));
    bob.enter("ready\nflag b1").await.expect("1  # F # # #").await;
    ann.until(|ann| ann.game().phase == Phase::Playing).await;
    (ann, bob)
}

#[tokio::test]
async fn a_cut_connection_comes_back_with_its_seat_and_flags() {
    let server = ServerProcess::start(&[]).await;
    let home = Home::new();
    let proxy = Proxy::to(server.address()).await;
    let (mut ann, mut bob) = sweep(&server, &home, &proxy.url).await;
    for (cell, row) in [("a1", "1  1 F # # #"), ("c1", "1  1 F 2 # #")] {
        proxy.cut();
        bob.expect("Reconnecting").await;
        bob.enter(cell).await.expect("Connected again").await;
        bob.expect(row).await;
    }
    ann.until(|ann| ann.field() == "1F2##").await;
}

#[tokio::test]
async fn a_move_lost_in_a_stalled_connection_is_not_sent_again() {
    let server = ServerProcess::start(&[]).await;
    let home = Home::new();
    let proxy = Proxy::to(server.address()).await;
    let (mut ann, mut bob) = sweep(&server, &home, &proxy.url).await;
    proxy.stall();
    bob.enter("d1").await;
    proxy.stalled_input().await;
    proxy.cut();
    bob.expect("lost before the answer came").await;
    bob.enter("a1").await;
    assert_eq!(ann.until(|ann| ann.field() == "1F###").await.result(), None);
}

#[tokio::test]
async fn a_client_that_is_removed_stays_out() {
    let server = ServerProcess::start(&[]).await;
    let home = Home::new();
    let (mut ann, bob) = sweep(&server, &home, &server.url).await;
    ann.act("resign").await;
    let other = *ann.room().members.keys().find(|&&id| id != ann.id).unwrap();
    ann.must(json!({"type": "remove", "player": other})).await;
    assert!(bob.complaint().await.contains("the host removed you"));
    assert!(home.complaint("resume").await.contains("no such game"));
}

#[tokio::test]
async fn a_client_that_is_replaced_does_not_fight_for_the_seat() {
    let server = ServerProcess::start(&[]).await;
    let home = Home::new();
    let (ann, bob) = sweep(&server, &home, &server.url).await;
    let file = std::fs::read_dir(home.path().join("tokens")).unwrap().next().unwrap().unwrap().path();
    let token = std::fs::read_to_string(file).unwrap().parse().unwrap();
    let _elsewhere = Player::hello(server.socket().await, "bob", token).await.join(&ann.code()).await;
    assert!(bob.complaint().await.contains("somewhere else"));
}

#[tokio::test]
async fn a_client_that_is_removed_while_away_does_not_take_the_freed_seat() {
    let server = ServerProcess::start(&[]).await;
    let home = Home::new();
    let (mut ann, bob) = sweep(&server, &home, &server.url).await;
    bob.kill().await;
    ann.act("resign").await;
    let other = *ann.room().members.keys().find(|&&id| id != ann.id).unwrap();
    ann.must(json!({"type": "remove", "player": other})).await;
    assert!(home.complaint("resume").await.contains("removed from your seat while you were away"));
}

#[tokio::test]
async fn a_seat_in_a_room_that_is_gone_is_forgotten() {
    for is_running in [true, false] {
        let mut server = ServerProcess::start(&[]).await;
        let home = Home::new();
        let (_ann, mut bob) = sweep(&server, &home, &server.url).await;
        if !is_running {
            bob.enter("quit").await.expect("Your game is saved").await;
        }
        server.kill().await;
        std::fs::remove_dir_all(server.data()).unwrap();
        server.start_again().await;
        let complaint = if is_running { bob.complaint().await } else { home.complaint("resume").await };
        assert!(complaint.contains("there is no room"), "{complaint}");
        assert!(home.complaint("resume").await.contains("no such game"));
    }
}

#[tokio::test]
async fn a_server_that_is_stopped_is_told_from_a_lost_connection() {
    let mut server = ServerProcess::start(&[]).await;
    let home = Home::new();
    let (_, mut bob) = sweep(&server, &home, &server.url).await;
    server.terminate().await;
    bob.expect("Reconnecting: the server has stopped").await;
    server.start_again().await;
    bob.enter("a1").await.expect("1  1 F # # #").await;
}

#[tokio::test]
async fn a_refusal_takes_the_place_of_the_news_that_the_server_has_stopped() {
    let mut server = ServerProcess::start(&[]).await;
    let home = Home::new();
    let mut bob = Terminal::start(&home, &format!("new solo --server {}", server.url));
    bob.see("Open every cell").await;
    server.terminate().await;
    let stand_in = TcpListener::bind(server.address()).await.unwrap();
    let answer = async |status: &str, reason: &str| {
        let (mut client, _) = soon("a call", stand_in.accept()).await.unwrap();
        assert!(client.read(&mut [0; 4096]).await.unwrap() > 0);
        let response = format!("HTTP/1.1 {status}\r\ncontent-length: {}\r\n\r\n{reason}", reason.len());
        client.write_all(response.as_bytes()).await.unwrap();
    };
    // An error from a proxy or tunnel in front of a stopped server must not replace the client's message.
    for status in ["502 Bad Gateway", "404 Not Found", "503 Service Unavailable"] {
        answer(status, "").await;
    }
    bob.see("The server has stopped").await;
    answer("503 Service Unavailable", "it is full").await;
    bob.see("it is full").await;
}
