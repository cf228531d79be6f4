//! Nodes and databases that die, hang and restart under play. With `--nocapture` these print how
//! long the last player had to wait.

use std::fs;

use rustix::process::Signal;
use sapper_protocol::Outcome;
use serde_json::json;
use tokio::net::TcpStream;
use tokio::process::Command;

use super::crowd::Crowd;
use super::three_nodes;
use crate::support::{Connect, Database, Player, ServerProcess, free_port, http_get, signal, soon};

fn addresses(nodes: &[ServerProcess; 3]) -> [&str; 3] {
    nodes.each_ref().map(ServerProcess::address)
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_rooms_of_a_killed_node_go_on_elsewhere() {
    let (_database, mut nodes) = three_nodes(&[]).await;
    let crowd = Crowd::gather(&addresses(&nodes)).await;
    crowd.open_only(addresses(&nodes)[1..].to_vec());
    nodes[0].kill().await;
    println!("after kill -9: {:.2?}", crowd.all_move(None).await);
    nodes[0].start_again().await;
    crowd.check(&addresses(&nodes)).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_node_that_was_paused_past_its_lease_adds_nothing_to_its_old_rooms() {
    let (_database, nodes) = three_nodes(&[]).await;
    let crowd = Crowd::gather(&addresses(&nodes)).await;
    signal(nodes[0].pid(), Signal::STOP);
    println!("after SIGSTOP: {:.2?}", crowd.all_move(Some(nodes[0].address())).await);
    signal(nodes[0].pid(), Signal::CONT);
    println!("after SIGCONT: {:.2?}", crowd.all_move(None).await);
    assert!(nodes[0].log().contains("the lease is lost"));
    crowd.check(&addresses(&nodes)).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_rolling_restart_loses_nothing() {
    let (_database, mut nodes) = three_nodes(&[]).await;
    let crowd = Crowd::gather(&addresses(&nodes)).await;
    for turn in 0..3 {
        crowd.open_only([1, 2].map(|step| nodes[(turn + step) % 3].address()));
        let began = std::time::Instant::now();
        assert!(nodes[turn].terminate().await.success());
        crowd.all_move(None).await;
        println!("after SIGTERM: {:.2?}", began.elapsed());
        nodes[turn].start_again().await;
    }
    crowd.check(&addresses(&nodes)).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn without_the_database_moves_are_refused_and_then_play_goes_on() {
    let (database, nodes) = three_nodes(&[]).await;
    let crowd = Crowd::gather(&addresses(&nodes)).await;
    database.stop();
    crowd.all_are_refused().await;
    for node in &nodes {
        let (status, cause) = http_get(node.stream().await, "/healthz").await;
        assert_eq!((status, cause.trim()), (503, "the server cannot reach its database"));
    }
    database.start_again();
    println!("after the database is back: {:.2?}", crowd.all_move(None).await);
    for node in &nodes {
        assert_eq!(http_get(node.stream().await, "/healthz").await.0, 200);
    }
    crowd.check(&addresses(&nodes)).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_node_whose_way_to_the_database_falls_silent_loses_nothing() {
    let database = Database::start();
    let (proxy, by_proxy) = database.behind_proxy().await;
    let node = async |url: &str| ServerProcess::start(&["--database", url]).await;
    let nodes = [node(&by_proxy).await, node(&database.url).await, node(&database.url).await];
    let crowd = Crowd::gather(&addresses(&nodes)).await;
    proxy.stall();
    println!("after a node's connections fell silent: {:.2?}", crowd.all_move(None).await);
    assert!(nodes[0].log().contains("the lease is lost"));
    crowd.check(&addresses(&nodes)).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_bot_and_a_time_limit_move_with_their_room() {
    let (_database, mut nodes) = three_nodes(&[]).await;
    let race = json!({"mode": "race", "level": "expert", "time_limit_ms": 3000});
    let mut ann = nodes[0].player("ann").await.create(race).await;
    ann.must(json!({"type": "add_bot", "strength": "hard"})).await;
    ann.act("ready").await;
    let opened =
        |ann: &Player| ann.details().progress.iter().flatten().map(|(_, cells)| cells).sum::<usize>();
    let at_start = opened(ann.until(|ann| ann.game().clock.is_some()).await);
    nodes[0].terminate().await;
    let mut ann = nodes[1].again(&ann).await.join(&ann.code()).await;
    ann.until(|ann| ann.result().is_some()).await;
    assert!(ann.result().unwrap().0 == Outcome::Timeout && opened(&ann) > at_start);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_quick_match_does_not_wait_for_a_paused_node() {
    let (database, nodes) = three_nodes(&[]).await;
    let mut hosts = Vec::new();
    for _ in 0..20 {
        let mut host = nodes[0].player("ann").await.create(json!({"mode": "duel"})).await;
        host.must(json!({"type": "set_public", "public": true})).await;
        hosts.push(host);
    }
    signal(nodes[0].pid(), Signal::STOP);
    // Extend the leases, as if the node were alive and only its port had hung.
    database
        .sql()
        .await
        .execute("UPDATE nodes SET expires_at = now() + interval '1 hour'", &[])
        .await
        .unwrap();
    let mut bob = nodes[1].player("bob").await;
    bob.must(json!({"type": "quick_match"})).await;
    assert_eq!(bob.room().host, Some(bob.id));
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nginx"]
async fn behind_nginx_as_documented_a_node_can_die() {
    let (_database, mut nodes) = three_nodes(&["--trusted-proxy", "127.0.0.1"]).await;
    let folder = tempfile::tempdir().unwrap();
    let door = format!("127.0.0.1:{}", free_port());
    let mut site =
        include_str!("../../../server/deploy/nginx.conf").replace("listen 80", &format!("listen {door}"));
    for (number, address) in (1..).zip(addresses(&nodes)) {
        site = site.replace(&format!("10.0.0.{number}:7878"), address);
    }
    let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|purpose| format!("{purpose}_temp_path {purpose};"))
        .concat();
    let whole = format!(
        "daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {scratch}\n{site} }}"
    );
    fs::write(folder.path().join("nginx.conf"), whole).unwrap();
    let mut nginx = Command::new("nginx");
    nginx.env("PATH", std::env::var("PATH").unwrap() + ":/usr/sbin").kill_on_drop(true);
    let _nginx = nginx.args(["-e", "log", "-c", "nginx.conf", "-p"]).arg(folder.path()).spawn().unwrap();
    soon("nginx to listen", async { while TcpStream::connect(&door).await.is_err() {} }).await;

    let door = door.as_str();
    assert_eq!(http_get(door.stream().await, "/").await.0, 200);
    assert!(door.socket_with(&[("origin", "http://sapper.test")]).await.is_ok());
    let crowd = Crowd::gather(&[door]).await;
    nodes[1].kill().await;
    crowd.check(&[door, nodes[0].address(), nodes[2].address()]).await;
}
