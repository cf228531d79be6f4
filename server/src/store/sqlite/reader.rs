//! A second connection for look-ups. In WAL mode it neither waits for a commit nor holds one up.

use std::path::PathBuf;
use std::sync::Arc;

use rusqlite::{Connection, OpenFlags};
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

use crate::store::StoreError;

const CACHED_STATEMENTS: usize = 64;

/// It connects when it is first used, since many servers in a terminal never look anything up.
pub(super) struct Reader(Arc<Mutex<State>>);

enum State {
    Unused(PathBuf),
    Open(Connection),
    Closed,
}

impl Reader {
    pub(super) fn new(path: PathBuf) -> Self {
        Self(Arc::new(Mutex::new(State::Unused(path))))
    }

    pub(super) async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let mut state = self.0.clone().lock_owned().await;
        let run = move || {
            if let State::Unused(path) = &*state {
                let connection = Connection::open_with_flags(
                    path,
                    OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX,
                )?;
                connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
                *state = State::Open(connection);
            }
            let State::Open(connection) = &*state else { return Err(StoreError::Closed) };
            Ok(query(connection)?)
        };
        spawn_blocking(run).await.unwrap_or(Err(StoreError::Closed))
    }

    pub(super) async fn close(&self) {
        *self.0.lock().await = State::Closed;
    }
}
