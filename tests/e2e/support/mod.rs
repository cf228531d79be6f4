//! Ways to run and to talk to Sapper.

mod plain_client;
mod player;
mod postgres;
mod process;
mod proxy;
mod terminal;

use std::path::Path;
use std::time::Duration;

pub(crate) use plain_client::{Home, PlainClient};
pub(crate) use player::{Connect, Player, Socket, close_code, duel, mark, open};
pub(crate) use postgres::{Database, free_port};
pub(crate) use process::{ServerProcess, http_get, server_command, signal};
pub(crate) use proxy::Proxy;
use sapper_server::store::Sqlite;
use sapper_server::{Config, Server};
use tempfile::TempDir;
pub(crate) use terminal::Terminal;

/// Its safe cells are a1, c1 and e1, and none opens another.
pub(crate) const ROW: &str = ".*.*.";

/// Fails a test that would otherwise hang. No passing test waits this long.
pub(crate) async fn soon<T>(what: &str, work: impl Future<Output = T>) -> T {
    let done = tokio::time::timeout(Duration::from_secs(40), work).await;
    done.unwrap_or_else(|_| panic!("gave up waiting for {what}"))
}

pub(crate) fn configured(change: impl FnOnce(&mut Config)) -> Config {
    let mut config = Config::default();
    change(&mut config);
    config
}

/// A server in this process, where Tokio's clock can be paused.
pub(crate) fn embedded(config: Config) -> (Server, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (Server::start(Sqlite::open(folder.path()).unwrap(), config), folder)
}

/// Writes a `cert.pem` for the loopback address and its `key.pem`, and returns their paths.
pub(crate) fn self_signed(folder: &Path) -> [String; 2] {
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    [("cert.pem", made.cert.pem()), ("key.pem", made.signing_key.serialize_pem())].map(|(name, pem)| {
        std::fs::write(folder.join(name), pem).unwrap();
        folder.join(name).to_str().unwrap().to_owned()
    })
}

impl Database {
    pub(crate) async fn sql(&self) -> tokio_postgres::Client {
        let url = format!("{}?options=-csearch_path%3Dsapper", self.url);
        let (client, connection) = tokio_postgres::connect(&url, tokio_postgres::NoTls).await.unwrap();
        tokio::spawn(connection);
        client
    }

    /// Returns a proxy to the database that can be stalled, and the database's URL through it.
    pub(crate) async fn behind_proxy(&self) -> (Proxy, String) {
        let own = self.url.split(['@', '/']).nth(3).unwrap();
        let proxy = Proxy::to(own).await;
        let url = self.url.replace(own, proxy.url.trim_start_matches("http://"));
        (proxy, url)
    }
}
