//! Opening, checking, upgrading and copying the database file.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::{M, Migrations};
use sapper_protocol::Millis;

use super::heads::Heads;
use super::queries;

const DATABASE_FILE: &str = "sapper.db";
const LOCK_FILE: &str = "sapper.lock";
const APPLICATION_ID: u32 = u32::from_be_bytes(*b"SAPR");

/// The migrations from an empty file to the current schema. Their count is the schema's version.
const SCHEMA: &[M] = &[
    M::up(include_str!("schema-1.sql")),
    M::up(include_str!("schema-2.sql")),
    M::up(include_str!("schema-3.sql")),
];

const PRAGMAS: &str = "
    PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
    PRAGMA journal_size_limit = 16777216; PRAGMA temp_store = MEMORY; PRAGMA foreign_keys = ON";

/// A larger file skips the integrity check at start-up. Its corruption shows when a room is loaded.
const CHECKED_WHOLE_BYTES: u64 = 32 << 20;

/// Larger than the number of distinct statements, so that none is prepared twice.
const CACHED_STATEMENTS: usize = 128;

/// Why a data folder cannot be used.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
#[non_exhaustive]
pub enum OpenError {
    #[error("another server is using {0}; stop it, or choose another folder")]
    InUse(PathBuf),
    #[error("{path} has format {found}, from a newer Sapper; this one reads up to {known}, so upgrade it")]
    #[non_exhaustive]
    Newer { path: PathBuf, found: u32, known: usize },
    #[error("{path} is corrupt ({cause}); restore a backup, or move the folder away to start afresh")]
    #[non_exhaustive]
    Corrupt { path: PathBuf, cause: String },
    #[error("{0} is another program's database; choose another folder")]
    Foreign(PathBuf),
    #[error("cannot use {path}: {cause}")]
    #[non_exhaustive]
    Io { path: PathBuf, cause: io::Error },
    #[error("cannot use {path}: {cause}")]
    #[non_exhaustive]
    Database { path: PathBuf, cause: String },
}

/// An open database, and the lock on its folder unless it is shared.
pub(in crate::store) struct Database {
    pub(in crate::store) connection: Connection,
    pub(super) path: PathBuf,
    pub(super) heads: Heads,
    /// Dropped last, so that the folder stays locked until the connection has closed.
    _lock: Option<File>,
}

/// Opens the database, and returns it with the stored game clock.
pub(super) fn open(folder: &Path) -> Result<(Database, Millis), OpenError> {
    open_with(folder, SCHEMA)
}

pub(in crate::store) fn open_existing(folder: &Path) -> Result<(Database, Millis), OpenError> {
    let path = folder.join(DATABASE_FILE);
    fs::metadata(&path).map_err(io_error(&path)).and_then(|_| open(folder))
}

/// Opens a database that several processes use at once. It is locked only while it is created or migrated.
pub(super) fn open_shared(folder: &Path) -> Result<Database, OpenError> {
    let lock = lock_file(folder)?;
    lock.lock().map_err(io_error(folder))?;
    Ok(Database {
        connection: connect(folder, SCHEMA, 0)?,
        path: folder.join(DATABASE_FILE),
        heads: Heads::default(),
        _lock: None,
    })
}

/// Opens a database beside the server that holds it, and so must not migrate it.
pub(super) fn attach(folder: &Path) -> Result<Database, OpenError> {
    let path = folder.join(DATABASE_FILE);
    let connection = Connection::open(&path).map_err(sql_error(&path))?;
    check_content(&connection, &path, SCHEMA.len(), false)?;
    let version = connection.query_row("PRAGMA user_version", [], |row| row.get::<_, u32>(0));
    if (version.map_err(sql_error(&path))? as usize) < SCHEMA.len() {
        return Err(OpenError::Database {
            path,
            cause: "an older Sapper is running on it; upgrade or stop that".into(),
        });
    }
    connection.execute_batch(PRAGMAS).map_err(sql_error(&path))?;
    Ok(Database { connection, path, heads: Heads::default(), _lock: None })
}

fn open_with(folder: &Path, schema: &[M]) -> Result<(Database, Millis), OpenError> {
    let lock = hold(folder)?;
    let connection = connect(folder, schema, CHECKED_WHOLE_BYTES)?;
    let clock_ms = queries::clock(&connection).map_err(sql_error(&folder.join(DATABASE_FILE)))?;
    Ok((
        Database { connection, path: folder.join(DATABASE_FILE), heads: Heads::default(), _lock: Some(lock) },
        clock_ms,
    ))
}

fn connect(folder: &Path, schema: &[M], checked_whole_bytes: u64) -> Result<Connection, OpenError> {
    let path = folder.join(DATABASE_FILE);
    let log = fs::metadata(folder.join(format!("{DATABASE_FILE}-wal")));
    let is_empty = fs::metadata(&path).map_or(true, |file| file.len() == 0);
    if is_empty && log.as_ref().is_ok_and(|log| log.len() > 0) {
        return Err(OpenError::Corrupt {
            path,
            cause: "it is missing or empty, though its -wal file is not".into(),
        });
    }
    let bytes = check_header(&path)?;
    let mut connection = Connection::open(&path).map_err(sql_error(&path))?;
    // Closing would otherwise checkpoint the WAL into a file that is being refused.
    let keep_log = |connection: &Connection, keep| {
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keep).map_err(sql_error(&path))
    };
    keep_log(&connection, log.is_ok())?;
    check_content(&connection, &path, schema.len(), bytes <= checked_whole_bytes)?;
    keep_log(&connection, false)?;

    connection.execute_batch(PRAGMAS).map_err(sql_error(&path))?;
    let upgraded = Migrations::from_slice(schema).to_latest(&mut connection);
    upgraded.map_err(|error| OpenError::Database { path: path.clone(), cause: error.to_string() })?;
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    Ok(connection)
}

pub(super) fn back_up(folder: &Path, to: &Path) -> Result<(), OpenError> {
    let path = folder.join(DATABASE_FILE);
    fs::metadata(&path).map_err(io_error(&path))?;
    let source =
        Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(sql_error(&path))?;
    check_content(&source, &path, SCHEMA.len(), false)?;

    // An absolute path cannot be taken for a `file:` URI.
    let to = &std::path::absolute(to).map_err(io_error(to))?;
    let name = to.to_str().ok_or_else(|| io_error(to)(io::ErrorKind::InvalidFilename.into()))?;
    let copy = private_file().create_new(true).open(to).map_err(io_error(to))?;
    let copied = source.execute("VACUUM INTO ?", [name]).map_err(sql_error(&path));
    copied.and_then(|_| copy.sync_all().map_err(io_error(to))).inspect_err(|_| drop(fs::remove_file(to)))
}

/// Locks the folder against other servers until the returned file is closed.
fn hold(folder: &Path) -> Result<File, OpenError> {
    let lock = lock_file(folder)?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => Err(OpenError::InUse(folder.into())),
        Err(TryLockError::Error(cause)) => Err(io_error(folder)(cause)),
    }
}

/// Opens the lock file, creating the folder if needed.
fn lock_file(folder: &Path) -> Result<File, OpenError> {
    fs::create_dir_all(folder).map_err(io_error(folder))?;
    let path = folder.join(LOCK_FILE);
    private_file().create(true).truncate(false).open(&path).map_err(io_error(&path))
}

/// The database holds unplayed layouts, so only its owner may read it.
fn private_file() -> fs::OpenOptions {
    let mut options = File::options();
    options.read(true).write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Creates the file if needed, checks its header, and returns its length. SQLite rewrites its side
/// files even when it refuses a file, so one with a wrong header is refused here first.
fn check_header(path: &Path) -> Result<u64, OpenError> {
    const MAGIC: &[u8] = b"SQLite format 3\0";
    let file = private_file().create(true).truncate(false).open(path).map_err(io_error(path))?;
    let mut header = Vec::new();
    (&file).take(MAGIC.len() as u64).read_to_end(&mut header).map_err(io_error(path))?;
    if !header.is_empty() && header != MAGIC {
        return Err(OpenError::Corrupt { path: path.into(), cause: "it is not a database".into() });
    }
    Ok(file.metadata().map_err(io_error(path))?.len())
}

fn check_content(connection: &Connection, path: &Path, known: usize, whole: bool) -> Result<(), OpenError> {
    let number = |sql| connection.query_row(sql, [], |row| row.get::<_, i64>(0)).map_err(sql_error(path));
    let is_ours = number("PRAGMA application_id")? == i64::from(APPLICATION_ID);
    let found = number("PRAGMA user_version")? as u32;
    if found as usize > known && is_ours {
        return Err(OpenError::Newer { path: path.into(), found, known });
    }
    if number("SELECT count(*) FROM sqlite_schema")? > 0 && !is_ours {
        return Err(OpenError::Foreign(path.into()));
    }
    if whole {
        let report: String =
            connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0)).map_err(sql_error(path))?;
        if report != "ok" {
            return Err(OpenError::Corrupt { path: path.into(), cause: report.replace('\n', " ") });
        }
    }
    Ok(())
}

fn io_error(path: &Path) -> impl Fn(io::Error) -> OpenError {
    move |cause| OpenError::Io { path: path.into(), cause }
}

fn sql_error(path: &Path) -> impl Fn(rusqlite::Error) -> OpenError {
    use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
    move |error| match error.sqlite_error_code() {
        Some(DatabaseCorrupt | NotADatabase) => {
            OpenError::Corrupt { path: path.into(), cause: error.to_string() }
        }
        _ => OpenError::Database { path: path.into(), cause: error.to_string() },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_step(sql: &'static str) -> Vec<M<'static>> {
        [SCHEMA, &[M::up(sql)]].concat()
    }

    #[test]
    fn an_upgrade_keeps_the_data_and_shuts_out_the_older_version() {
        let folder = tempfile::tempdir().unwrap();
        queries::advance_clock(&open(folder.path()).unwrap().0.connection, 77).unwrap();
        let next = with_step("ALTER TABLE clock ADD COLUMN added INTEGER");
        assert_eq!(open_with(folder.path(), &next).unwrap().1, 77);
        assert!(matches!(open(folder.path()), Err(OpenError::Newer { .. })));
    }

    #[test]
    fn a_failed_upgrade_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        queries::advance_clock(&open(folder.path()).unwrap().0.connection, 77).unwrap();
        assert!(open_with(folder.path(), &with_step("DELETE FROM clock; not sql")).is_err());
        assert_eq!(open(folder.path()).unwrap().1, 77);
    }

    #[test]
    fn commits_wait_for_the_disk() {
        let folder = tempfile::tempdir().unwrap();
        let connection = open(folder.path()).unwrap().0.connection;
        let sql = "SELECT journal_mode || synchronous FROM pragma_journal_mode, pragma_synchronous";
        assert_eq!(connection.query_row(sql, [], |row| row.get::<_, String>(0)).unwrap(), "wal2");
    }

    #[test]
    fn a_database_that_cannot_grow_says_that_the_disk_is_full() {
        let folder = tempfile::tempdir().unwrap();
        let connection = open(folder.path()).unwrap().0.connection;
        connection.pragma_update(None, "max_page_count", 1).unwrap();
        let error =
            connection.execute("INSERT INTO replays VALUES (1, ?)", ["x".repeat(100_000)]).unwrap_err();
        assert_eq!(crate::store::StoreError::from(error).to_string(), "the server's disk is full");
    }
}
