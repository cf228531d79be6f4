//! Connecting to the database, and making or upgrading its schema.

use std::time::Duration;

use deadpool_postgres::{Hook, HookError, Manager, Pool};
use tokio::time::timeout;
use tokio_postgres::Client;
use tokio_postgres_rustls::MakeRustlsConnect;
use tokio_util::task::AbortOnDropHandle;

use super::{DatabaseUrl, cause, trust};
use crate::TlsError;

/// The migrations from an empty database to the current schema. Their count is the schema's version.
const SCHEMA: &[&str] = &[
    concat!(include_str!("schema-1.sql"), include_str!("functions-1.sql")),
    concat!(include_str!("schema-2.sql"), include_str!("functions-2.sql")),
];

/// Run on every new connection, since PgBouncer refuses startup options. The timeouts release the lock of a
/// node that is paused during a quick match or a migration, and the snapshot of one that has stopped reading.
const SETTINGS: &str = "
    SET search_path = sapper;
    SET default_transaction_isolation = 'read committed';
    SET idle_in_transaction_session_timeout = '5s';
    SET tcp_user_timeout = '30s'";

/// Pooled connections for queries. Moves are written on one more, the leased connection.
const POOL_SIZE: usize = 4;

/// How long to wait for a database that accepts the connection but never answers.
const TIMEOUT: Duration = Duration::from_secs(5);

/// Why a PostgreSQL database cannot be used.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
#[non_exhaustive]
pub enum ConnectError {
    #[error("cannot use {database}: {cause}")]
    #[non_exhaustive]
    Unusable { database: DatabaseUrl, cause: String },
    #[error(
        "{database} has format {found}, from a newer Sapper; this one reads up to {known}, so upgrade it"
    )]
    #[non_exhaustive]
    Newer { database: DatabaseUrl, found: usize, known: usize },
    #[error(transparent)]
    Tls(#[from] TlsError),
}

/// Opens connections to one database, with its TLS settings.
#[derive(Clone)]
pub(in crate::store) struct Connector {
    url: DatabaseUrl,
    tls: MakeRustlsConnect,
}

/// One database connection. Dropping it closes the socket, even in the middle of a statement.
pub(in crate::store) struct Connection {
    pub(in crate::store) client: Client,
    pub(super) task: AbortOnDropHandle<Result<(), tokio_postgres::Error>>,
}

impl Connector {
    pub(in crate::store) fn new(url: &DatabaseUrl) -> Result<Self, ConnectError> {
        Ok(Self { url: url.clone(), tls: MakeRustlsConnect::new(trust::client_config(url)?) })
    }

    pub(super) fn pool(&self) -> Result<Pool, ConnectError> {
        let manager = Manager::new((*self.url.config).clone(), self.tls.clone());
        let set_up = Hook::async_fn(|client, _| {
            Box::pin(async { client.batch_execute(SETTINGS).await.map_err(HookError::Backend) })
        });
        Pool::builder(manager)
            .max_size(POOL_SIZE)
            .post_create(set_up)
            .build()
            .map_err(|error| self.unusable(&error))
    }

    pub(super) async fn connect(&self) -> Result<Connection, ConnectError> {
        let connect = async {
            let (client, socket) = self.url.config.connect(self.tls.clone()).await?;
            let task = AbortOnDropHandle::new(tokio::spawn(socket));
            client.batch_execute(SETTINGS).await.map(|()| Connection { client, task })
        };
        timeout(TIMEOUT, connect)
            .await
            .map_err(|error| self.unusable(&error))?
            .map_err(|error| self.unusable(&error))
    }

    /// Connects and migrates the schema. Nodes that start together take turns under an advisory
    /// lock, so only the first one migrates.
    pub(in crate::store) async fn connect_and_upgrade(&self) -> Result<Connection, ConnectError> {
        let mut connection = self.connect().await?;
        let failed = |error| self.unusable(&error);
        let upgrade = connection.client.transaction().await.map_err(failed)?;
        let prepare = "
            SELECT pg_advisory_xact_lock(1396789330, 1);
            DO $$ BEGIN
                IF current_setting('server_encoding') NOT IN ('UTF8', 'SQL_ASCII') THEN
                    RAISE 'it cannot hold every name; make it with ENCODING ''UTF8''';
                ELSIF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'sapper') THEN
                    CREATE SCHEMA sapper;
                END IF;
            END $$;
            CREATE TABLE IF NOT EXISTS sapper.upgrades (made_at timestamptz NOT NULL DEFAULT now())";
        upgrade.batch_execute(prepare).await.map_err(failed)?;
        let made = upgrade.query("SELECT FROM upgrades", &[]).await.map_err(failed)?.len();
        let newer = || ConnectError::Newer { database: self.url.clone(), found: made, known: SCHEMA.len() };
        for step in SCHEMA.get(made..).ok_or_else(newer)? {
            upgrade
                .batch_execute(&format!("{step}; INSERT INTO upgrades DEFAULT VALUES"))
                .await
                .map_err(failed)?;
        }
        upgrade.commit().await.map_err(failed)?;
        Ok(connection)
    }

    pub(in crate::store) fn unusable(&self, error: &(impl std::error::Error + 'static)) -> ConnectError {
        let cause =
            trust::way_out(error).map_or_else(|| cause(error), |hint| format!("{}; {hint}", cause(error)));
        ConnectError::Unusable { database: self.url.clone(), cause }
    }
}
