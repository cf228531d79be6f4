//! Runs the shared SQL on SQLite.

use async_trait::async_trait;
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, Result, Row, params_from_iter};
use serde_json::Value;

use super::writer::Writer;
use crate::store::StoreError;
use crate::store::sql::{FIRST_LIST, JournalSql, Rows, Sql, Statement};

#[async_trait]
impl Sql for Writer {
    fn journal_sql(&self) -> JournalSql {
        JournalSql { key: "journal.id", is_live: "rooms.id = journal.room AND base <= journal.id" }
    }

    async fn query(&self, statement: Statement) -> Result<Rows, StoreError> {
        self.reader.read(move |db| run(db, &statement)).await
    }

    async fn transact(&self, statements: Vec<Statement>) -> Result<Rows, StoreError> {
        self.write(0, move |db, _| statements.iter().try_fold(Rows::default(), |_, next| run(db, next))).await
    }
}

fn run(db: &Connection, Statement { sql, parameters }: &Statement) -> Result<Rows> {
    // SQLite numbers `$2` by order of first appearance. Only `?2` means the second parameter.
    let mut prepared =
        db.prepare_cached(&sql.replace(FIRST_LIST, "(SELECT value FROM json_each($1))").replace('$', "?"))?;
    let columns = prepared.column_count();
    let read = |row: &Row| (0..columns).map(|index| column(row, index)).collect();
    let rows = prepared.query_map(params_from_iter(parameters.iter().map(parameter)), read)?;
    rows.collect::<Result<_>>().map(Rows)
}

fn parameter(value: &Value) -> ToSqlOutput<'_> {
    ToSqlOutput::Borrowed(match value {
        Value::String(text) => text.as_str().into(),
        _ => value.as_i64().map_or(ValueRef::Null, ValueRef::Integer),
    })
}

pub(in crate::store) fn column(row: &Row, index: usize) -> Result<Value> {
    Ok(match row.get_ref(index)? {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        text => text.as_str()?.into(),
    })
}
