//! The SQL that both databases understand, so that a query is written once.
//!
//! Parameters are written `$1`, `$2`. Values travel as JSON: null, integers and text.

use async_trait::async_trait;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::StoreError;

/// Follows `IN`, where the first parameter is the text of a JSON array.
pub(super) const FIRST_LIST: &str = "(SELECT value FROM json_array_elements_text($1::text::json))";

/// One SQL statement with its parameters.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub(super) sql: String,
    pub(super) parameters: Vec<Value>,
}

/// Makes a [`Statement`] from its SQL and any parameters that serialise.
macro_rules! statement {
    ($sql:expr $(, $parameter:expr)* $(,)?) => {
        $crate::store::sql::Statement {
            sql: $sql.into(),
            parameters: vec![$(serde_json::json!($parameter)),*],
        }
    };
}
pub(super) use statement;

/// What a statement returned. Each row is a JSON array of its columns, with booleans as 0 and 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rows(pub(super) Vec<Value>);

impl Rows {
    /// Reads each row into a tuple.
    pub(super) fn all<T: DeserializeOwned>(self) -> Result<Vec<T>, StoreError> {
        self.0.into_iter().map(|row| serde_json::from_value(row).map_err(|_| StoreError::Damaged)).collect()
    }

    pub(super) fn first<T: DeserializeOwned>(self) -> Result<Option<T>, StoreError> {
        Ok(self.all()?.into_iter().next())
    }
}

/// A text column that holds JSON.
pub(super) struct Json<T>(pub(super) T);

impl<'de, T: DeserializeOwned> Deserialize<'de> for Json<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_json::from_str(&String::deserialize(deserializer)?).map(Self).map_err(serde::de::Error::custom)
    }
}

/// Where the two databases keep their journals differently.
pub(crate) struct JournalSql {
    /// An indexed column by which to go through the table.
    pub(super) key: &'static str,
    /// Joins an entry to its room, unless a later checkpoint has replaced it.
    pub(super) is_live: &'static str,
}

/// A database that runs [`Statement`]s.
#[async_trait]
pub(crate) trait Sql: Send + Sync {
    fn journal_sql(&self) -> JournalSql;

    async fn query(&self, statement: Statement) -> Result<Rows, StoreError>;

    /// Runs the statements in one durable transaction, and returns the rows of the last.
    async fn transact(&self, statements: Vec<Statement>) -> Result<Rows, StoreError>;
}
