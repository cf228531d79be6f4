//! A store's guarantees. The tests in `rooms` and `archive` run on both SQLite and PostgreSQL.

/// Makes a SQLite test and a PostgreSQL test from each function that takes a [`Storage`].
macro_rules! on_both {
    ($($test:ident),+ $(,)?) => {
        mod sqlite {
            $(#[tokio::test]
            async fn $test() {
                super::$test(&super::Storage::Folder(tempfile::tempdir().unwrap())).await;
            })+
        }

        mod postgres {
            $(#[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn $test() {
                super::$test(&super::Storage::Database(crate::support::Database::start())).await;
            })+
        }
    };
}

mod archive;
mod heads;
mod postgres;
mod rooms;
mod sqlite;

use sapper_protocol::{Listing, Phase, RoomCode};
use sapper_server::store::{JournalEntry, Postgres, RoomSummary, RoomUpdate, Sqlite, Store, StoreError};
use tempfile::TempDir;

use crate::support::Database;

const HOUR_MS: u64 = 3_600_000;

enum Storage {
    Folder(TempDir),
    Database(Database),
}

impl Storage {
    async fn open(&self) -> Box<dyn Store> {
        match self {
            Self::Folder(folder) => Box::new(Sqlite::open(folder.path()).unwrap()),
            Self::Database(database) => Box::new(node(database, "http://one").await),
        }
    }

    async fn number(&self, sql: &str) -> i64 {
        match self {
            Self::Folder(folder) => sqlite::sql(folder.path()).query_row(sql, [], |row| row.get(0)).unwrap(),
            Self::Database(database) => database.sql().await.query_one(sql, &[]).await.unwrap().get(0),
        }
    }
}

async fn node(database: &Database, url: &str) -> Postgres {
    Postgres::connect(&database.url.parse().unwrap(), |_| url.into()).await.unwrap()
}

fn code(number: usize) -> RoomCode {
    let mut rest = number;
    RoomCode::generate(|bound| {
        let digit = rest % bound;
        rest /= bound;
        digit
    })
}

/// An entry in capitals is a checkpoint.
fn entry(body: &str) -> JournalEntry {
    JournalEntry { format: 1, is_checkpoint: body.starts_with(char::is_uppercase), body: body.into() }
}

fn entries(bodies: &[&str]) -> RoomUpdate {
    RoomUpdate { entries: bodies.iter().map(|body| entry(body)).collect(), ..RoomUpdate::default() }
}

async fn create(store: &dyn Store, number: usize, body: &str, now: u64) -> Result<bool, StoreError> {
    let room = code(number);
    let game = String::new();
    let title = String::new();
    let listing = Listing { room, game, title, phase: Phase::Laying, players: Vec::new(), free_seat: true };
    store
        .create(
            room,
            entry(body),
            RoomSummary { listing, people: Vec::new(), guarded_board: None, due_ms: None },
            now,
        )
        .await
}
