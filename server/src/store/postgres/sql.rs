//! Runs the shared SQL on PostgreSQL, over the pooled connections that need no lease.

use std::time::Duration;

use async_trait::async_trait;
use deadpool_postgres::{GenericClient, Object, Pool};
use serde_json::Value;
use tokio::time::timeout;
use tokio_postgres::Row;
use tokio_postgres::types::{ToSql, Type};

use crate::store::StoreError;
use crate::store::sql::{JournalSql, Rows, Sql, Statement};

/// Applies to getting a connection, and again to getting the answer.
const TIMEOUT: Duration = Duration::from_secs(3);

/// The connection pool for queries that need no lease.
pub(super) struct SqlPool(pub(super) Pool);

impl SqlPool {
    pub(super) async fn connection(&self) -> Result<Object, StoreError> {
        timeout(TIMEOUT, self.0.get()).await.ok().and_then(Result::ok).ok_or(StoreError::Unavailable)
    }
}

#[async_trait]
impl Sql for SqlPool {
    fn journal_sql(&self) -> JournalSql {
        JournalSql { key: "journal.room", is_live: "rooms.id = journal.room" }
    }

    async fn query(&self, statement: Statement) -> Result<Rows, StoreError> {
        let connection = self.connection().await?;
        let outcome = timeout(TIMEOUT, run(&connection, &statement)).await;
        outcome.unwrap_or_else(|_| abandon(connection))
    }

    async fn transact(&self, statements: Vec<Statement>) -> Result<Rows, StoreError> {
        let mut connection = self.connection().await?;
        let all = async {
            let transaction = connection.transaction().await?;
            let mut rows = Rows::default();
            for statement in &statements {
                rows = run(&transaction, statement).await?;
            }
            transaction.commit().await?;
            Ok(rows)
        };
        let outcome = timeout(TIMEOUT, all).await;
        outcome.unwrap_or_else(|_| abandon(connection))
    }
}

/// Takes a stalled connection out of the pool, so that nobody waits behind its query.
fn abandon(connection: Object) -> Result<Rows, StoreError> {
    drop(Object::take(connection));
    Err(StoreError::Unavailable)
}

async fn run(client: &impl GenericClient, statement: &Statement) -> Result<Rows, StoreError> {
    let prepared = client.prepare_cached(&statement.sql).await?;
    let values: Vec<_> = statement.parameters.iter().zip(prepared.params()).map(parameter).collect();
    let values: Vec<_> = values.iter().map(|value| &**value as &(dyn ToSql + Sync)).collect();
    let read = |row: &Row| (0..row.len()).map(|index| column(row, index)).collect();
    Ok(Rows(client.query(&prepared, &values).await?.iter().map(read).collect::<Result<_, _>>()?))
}

fn parameter<'a>((value, wanted): (&'a Value, &Type)) -> Box<dyn ToSql + Send + Sync + 'a> {
    match *wanted {
        Type::INT8 => Box::new(value.as_i64()),
        Type::INT4 => Box::new(value.as_i64().and_then(|number| i32::try_from(number).ok())),
        // PostgreSQL rejects text with a NUL. No row can hold such text, so pass null, which matches none.
        _ => Box::new(value.as_str().filter(|text| !text.contains('\0'))),
    }
}

fn column(row: &Row, index: usize) -> Result<Value, tokio_postgres::Error> {
    Ok(match *row.columns()[index].type_() {
        Type::INT8 => row.try_get::<_, Option<i64>>(index)?.into(),
        Type::INT4 => row.try_get::<_, Option<i32>>(index)?.into(),
        Type::BOOL => row.try_get::<_, Option<bool>>(index)?.map(u8::from).into(),
        _ => row.try_get::<_, Option<String>>(index)?.into(),
    })
}
