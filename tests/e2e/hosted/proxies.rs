//! PgBouncer between the nodes and their database, and nginx between the players and the nodes.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use tempfile::TempDir;
use tokio::net::TcpStream;
use tokio::process::{Child, Command};

use super::until;
use crate::support::{Connect, Database, ROW, ServerProcess, free_port, open};

/// Runs a program in a folder that holds `settings` as `conf`, until it listens at `address`.
async fn run(command: &str, settings: &str, address: &str) -> (Child, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o755)).unwrap();
    fs::write(folder.path().join("conf"), settings).unwrap();
    let (program, arguments) = command.split_once(' ').unwrap();
    let mut command = Command::new(program);
    command.env("PATH", std::env::var("PATH").unwrap() + ":/usr/sbin").kill_on_drop(true);
    let child = command.args(arguments.split(' ')).current_dir(folder.path()).spawn().unwrap();
    until(program, async || TcpStream::connect(address).await.is_ok()).await;
    (child, folder)
}

/// PgBouncer with its defaults, which include session mode, and the database's URL through it.
async fn pgbouncer(database: &Database) -> (impl Sized, String) {
    let behind = database.url.split([':', '/']).nth(4).unwrap();
    let port = free_port();
    let user = if rustix::process::geteuid().is_root() { "user = nobody" } else { "" };
    let settings = format!(
        "[databases]\npostgres = host=127.0.0.1 port={behind} user=sapper\n\
         [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n{user}\n"
    );
    let address = format!("127.0.0.1:{port}");
    (
        run("pgbouncer --quiet conf", &settings, &address).await,
        format!("postgres://sapper@{address}/postgres"),
    )
}

/// nginx with the shipped settings, and its address.
async fn nginx(nodes: &[ServerProcess; 3]) -> (impl Sized, String) {
    let door = format!("127.0.0.1:{}", free_port());
    let mut site =
        include_str!("../../../server/deploy/nginx.conf").replace("listen 80", &format!("listen {door}"));
    for (number, node) in (1..).zip(nodes) {
        site = site.replace(&format!("10.0.0.{number}:7878"), node.address());
    }
    let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|it| format!("{it}_temp_path {it};"))
        .concat();
    let settings = format!(
        "daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {scratch}\n{site} }}"
    );
    (run("nginx -e log -c conf -p .", &settings, &door).await, door)
}

async fn epochs(database: &Database) -> Vec<i64> {
    let rows = database.sql().await.query("SELECT epoch FROM nodes ORDER BY epoch", &[]).await.unwrap();
    rows.iter().map(|row| row.get(0)).collect()
}

#[tokio::test]
#[ignore = "needs PostgreSQL and PgBouncer"]
async fn two_nodes_play_through_pgbouncer() {
    let database = Database::start();
    let (_pooler, url) = pgbouncer(&database).await;
    let node = async || ServerProcess::start(&["--database", &url]).await;
    let nodes = [node().await, node().await];
    let mut ann = nodes[0].player("ann").await.create(json!({"mode": "coop", "layout": [ROW]})).await;
    ann.must(json!({"type": "set_public", "public": true})).await;
    let mut bob = nodes[1].player("bob").await.join(&ann.code()).await;
    bob.must(open(0, 0)).await;
    ann.until(|ann| ann.field() == bob.field()).await;
    // A quick match reads the schema on pooled connections.
    nodes[1].player("eve").await.must(json!({"type": "quick_match"})).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL and PgBouncer"]
async fn a_starting_node_ends_the_lease_of_a_dead_one_at_its_address_but_not_of_a_running_one() {
    let database = Database::start();
    let (_pooler, url) = pgbouncer(&database).await;
    let mut first = ServerProcess::start(&["--database", &url]).await;
    let mut twin = ServerProcess::start(&["--database", &url, "--advertise", first.address()]).await;
    assert_eq!(epochs(&database).await, [1, 2]);
    assert!(twin.log().contains("a running node has the same address"), "{}", twin.log());
    twin.terminate().await;

    first.kill().await;
    first.start_again().await;
    assert_eq!(epochs(&database).await, [3]);
    assert!(!first.log().contains("the same address"), "{}", first.log());
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nginx"]
async fn nginx_takes_new_players_past_a_node_that_is_cut_off_from_the_database() {
    let database = Database::start();
    let (proxy, by_proxy) = database.behind_proxy().await;
    let node =
        async |url: &str| ServerProcess::start(&["--database", url, "--trusted-proxy", "127.0.0.1"]).await;
    let nodes = [node(&by_proxy).await, node(&database.url).await, node(&database.url).await];
    let (_nginx, door) = nginx(&nodes).await;
    proxy.cut();
    drop(proxy);
    until("a refusal", async || nodes[0].socket_with(&[]).await.err() == Some(503)).await;

    // They stay connected, so the node that is cut off always has the fewest.
    let mut players = Vec::new();
    for _ in 0..9 {
        players.push(door.as_str().player("ann").await.create(json!({"mode": "coop"})).await);
    }
}
