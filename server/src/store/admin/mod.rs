//! The queries behind moderation, export and erasure. They are rare, so some go through a whole table.

mod lists;
mod orders;
mod person;
mod restrictions;
mod rooms;

pub(crate) use restrictions::Restriction;
use serde::de::DeserializeOwned;

use super::sql::{Sql, Statement, statement};
use super::{Archive, StoreError};

/// How many rows one statement of a scan reads, so that none holds up a move or times out.
const ROWS_AT_ONCE: u32 = 5000;

/// A store as the operator uses it.
#[derive(Clone, Copy)]
pub struct AdminStore<'a> {
    /// The database of the rooms. A server inside the terminal client keeps its archive in another.
    pub(super) rooms: &'a dyn Sql,
    pub(crate) archive: Archive<'a>,
}

/// Divides `table` into ranges of its integer `key`, each as the key before it and its last.
async fn ranges(db: &dyn Sql, table: &str, key: &str) -> Result<Vec<(i64, i64)>, StoreError> {
    let sql = format!(
        "SELECT max(found) FROM (SELECT {key} AS found FROM {table} WHERE {key} > $1 ORDER BY {key} LIMIT $2) AS part"
    );
    let mut ranges = Vec::new();
    let mut after = 0;
    while let Some((Some(last),)) = db.query(statement!(&sql, after, ROWS_AT_ONCE)).await?.first()? {
        ranges.push((after, last));
        after = last;
    }
    Ok(ranges)
}

/// The rows of `query`, which is made for each of the table's [`ranges`].
async fn scan<T: DeserializeOwned>(
    db: &dyn Sql,
    (table, key): (&str, &str),
    query: impl Fn(i64, i64) -> Statement,
) -> Result<Vec<T>, StoreError> {
    let mut rows = Vec::new();
    for (after, last) in ranges(db, table, key).await? {
        rows.extend(db.query(query(after, last)).await?.all()?);
    }
    Ok(rows)
}
