//! Moves an embedded store's data into PostgreSQL.

use std::path::Path;

use serde_json::{Map, Value};
use tokio_postgres::types::Json;

use super::archive::{STARTER_AUTHOR, STARTERS_ADDED};
use super::postgres::Connector;
use super::{ConnectError, DatabaseUrl, OpenError, sqlite};

/// Each table, with the rows that it is filled from. Columns are matched by their names.
const TABLES: [(&str, &str); 20] = [
    ("rooms", "rooms"),
    ("journal", "journal WHERE id >= (SELECT base FROM rooms WHERE rooms.id = room)"),
    ("cards", "cards"),
    ("seats", "seats"),
    ("rounds", "rounds"),
    ("replays", "replays"),
    ("replay_sizes", "replay_sizes"),
    ("replay_usage", "replay_usage"),
    ("plays", "plays"),
    ("tallies", "tallies"),
    ("results", "results"),
    ("rivalries", "rivalries"),
    ("days", "days"),
    ("first_tries", "first_tries"),
    ("players", "players"),
    ("restrictions", "restrictions"),
    ("reports", "reports"),
    ("admin_log", "admin_log"),
    ("puzzles", "puzzles"),
    ("puzzle_players", "puzzle_players"),
];

const BATCH_BYTES: usize = 4 << 20;

/// Why the transfer failed. The data in both databases is unchanged.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
#[non_exhaustive]
pub enum TransferError {
    #[error(transparent)]
    Source(#[from] OpenError),
    #[error("cannot read the embedded database: {0}")]
    Reading(String),
    #[error(transparent)]
    Target(#[from] ConnectError),
    #[error("{0} holds games already, or a server is using it; move into an empty one")]
    NotEmpty(DatabaseUrl),
}

/// Copies all that `folder` holds into an empty database, in one transaction, and returns the
/// numbers of rooms and of rounds. No server may be using either. It blocks while it reads.
pub async fn transfer(folder: &Path, to: &DatabaseUrl) -> Result<(u64, u64), TransferError> {
    let connector = Connector::new(to)?;
    let mut target = connector.connect_and_upgrade().await?;
    let failed = |error| connector.unusable(&error);
    let transaction = target.client.transaction().await.map_err(failed)?;
    let prepare = "SET LOCAL idle_in_transaction_session_timeout = 0; LOCK nodes, rooms, rounds";
    transaction.batch_execute(prepare).await.map_err(failed)?;
    // The source brings its own starter puzzles and names.
    let forget_starters = format!(
        "DELETE FROM first_tries WHERE player = '{STARTER_AUTHOR}';
         DELETE FROM days WHERE day = '{STARTERS_ADDED}' OR day IN (SELECT code FROM puzzles WHERE author = '{STARTER_AUTHOR}');
         DELETE FROM puzzles WHERE author = '{STARTER_AUTHOR}';
         DELETE FROM players; DELETE FROM restrictions; DELETE FROM reports"
    );
    transaction.batch_execute(&forget_starters).await.map_err(failed)?;
    let held = "
        SELECT FROM nodes WHERE expires_at > now()
        UNION ALL SELECT FROM rooms UNION ALL SELECT FROM rounds UNION ALL SELECT FROM days LIMIT 1";
    if transaction.query_opt(held, &[]).await.map_err(failed)?.is_some() {
        return Err(TransferError::NotEmpty(to.clone()));
    }

    // Open the source only after that check, since opening migrates it.
    let (source, clock_ms) = sqlite::open_existing(folder)?;
    let mut rooms = 0;
    let mut rounds = 0;
    for (table, rows) in TABLES {
        let mut query = source.connection.prepare(&format!("SELECT * FROM {rows}")).map_err(unreadable)?;
        let mut rows = query.query([]).map_err(unreadable)?;
        let insert = format!("INSERT INTO {table} SELECT * FROM jsonb_populate_recordset(NULL::{table}, $1)");
        while let batch @ [_, ..] = &next_batch(&mut rows).map_err(unreadable)?[..] {
            let count = transaction.execute(&insert, &[&Json(batch)]).await.map_err(failed)?;
            rooms += count * u64::from(table == "rooms");
            rounds += count * u64::from(table == "rounds");
        }
    }
    let finish = format!(
        "SELECT setval('rooms_id_seq', max(id)) FROM rooms;
         SELECT setval('journal_id_seq', max(id)) FROM journal;
         SELECT setval('rounds_id_seq', max(id)) FROM rounds;
         UPDATE clock SET now_ms = {clock_ms}, read_at = clock_timestamp()"
    );
    transaction.batch_execute(&finish).await.map_err(failed)?;
    transaction.commit().await.map_err(failed)?;
    Ok((rooms, rounds))
}

fn next_batch(rows: &mut rusqlite::Rows) -> rusqlite::Result<Vec<Map<String, Value>>> {
    let mut batch = Vec::new();
    let mut bytes = 0;
    while bytes < BATCH_BYTES
        && let Some(row) = rows.next()?
    {
        let mut columns = Map::new();
        for (index, name) in row.as_ref().column_names().enumerate() {
            let value = sqlite::column(row, index)?;
            bytes += name.len() + value.as_str().map_or(8, str::len);
            columns.insert(name.into(), value);
        }
        batch.push(columns);
    }
    Ok(batch)
}

fn unreadable(error: rusqlite::Error) -> TransferError {
    TransferError::Reading(error.to_string())
}
