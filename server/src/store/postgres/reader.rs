//! The pooled connections, for whatever needs no lease.

use std::str::FromStr;
use std::time::Duration;

use deadpool_postgres::{Object, Pool};
use serde::de::DeserializeOwned;
use tokio::time::timeout;
use tokio_postgres::Row;
use tokio_postgres::types::ToSql;

use crate::store::StoreError;

/// To get a connection, and again to get an answer.
const TIMEOUT: Duration = Duration::from_secs(3);

pub(super) struct Reader(pub(super) Pool);

impl Reader {
    pub(super) async fn connection(&self) -> Result<Object, StoreError> {
        timeout(TIMEOUT, self.0.get()).await.ok().and_then(Result::ok).ok_or(StoreError::Unavailable)
    }

    pub(super) async fn all<T>(
        &self,
        sql: &str,
        values: &[&(dyn ToSql + Sync)],
        read: impl Fn(&Row) -> Result<T, StoreError>,
    ) -> Result<Vec<T>, StoreError> {
        let connection = self.connection().await?;
        let query = async { connection.query(&connection.prepare_cached(sql).await?, values).await };
        let Ok(rows) = timeout(TIMEOUT, query).await else {
            // Whoever got it next would wait behind this query.
            drop(Object::take(connection));
            return Err(StoreError::Unavailable);
        };
        rows?.iter().map(read).collect()
    }

    pub(super) async fn first<T>(
        &self,
        sql: &str,
        values: &[&(dyn ToSql + Sync)],
        read: impl Fn(&Row) -> Result<T, StoreError>,
    ) -> Result<Option<T>, StoreError> {
        Ok(self.all(sql, values, read).await?.into_iter().next())
    }

    /// How many rows it returns.
    pub(super) async fn count(&self, sql: &str, values: &[&(dyn ToSql + Sync)]) -> Result<usize, StoreError> {
        Ok(self.all(sql, values, |_| Ok(())).await?.len())
    }
}

pub(super) fn parsed<T: FromStr>(row: &Row, column: usize) -> Result<T, StoreError> {
    row.try_get::<_, &str>(column)?.parse().map_err(|_| StoreError::Damaged)
}

pub(super) fn decoded<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T, StoreError> {
    serde_json::from_str(row.try_get(column)?).map_err(|_| StoreError::Damaged)
}

pub(super) fn counted(row: &Row, column: usize) -> Result<u32, StoreError> {
    Ok(row.try_get::<_, i32>(column)?.cast_unsigned())
}
