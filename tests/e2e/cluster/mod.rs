//! A cluster of three servers, on a real PostgreSQL.

mod crowd;
mod failures;
mod sharing;

use futures_util::future::join_all;

use crate::support::{Database, ServerProcess};

/// Starts three nodes at the same time, on an empty database.
async fn three_nodes(flags: &[&str]) -> (Database, [ServerProcess; 3]) {
    let database = Database::start();
    let flags = [&["--database", &database.url], flags].concat();
    let nodes = join_all([(); 3].map(|()| ServerProcess::start(&flags))).await;
    (database, nodes.try_into().ok().unwrap())
}
