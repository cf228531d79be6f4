//! Sapper as it is hosted: behind PgBouncer and nginx, and with the certificates that operators have.

mod certificates;
mod database_tls;
mod proxies;

use std::path::Path;
use std::time::Duration;

use crate::support::soon;

/// Waits for something that can only be polled, such as a line in a log.
async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let mut pace = tokio::time::interval(Duration::from_millis(20));
    soon(what, async {
        while !holds().await {
            pace.tick().await;
        }
    })
    .await;
}

fn openssl(folder: &Path, arguments: &str) {
    let mut command = std::process::Command::new("openssl");
    let ended = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    assert!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
}
