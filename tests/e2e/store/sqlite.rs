//! The folders and files that the embedded store refuses.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use sapper_server::store::{Sqlite, Store};

use super::create;

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap())).collect()
}

pub(super) fn sql(folder: &Path) -> rusqlite::Connection {
    rusqlite::Connection::open(folder.join("sapper.db")).unwrap()
}

#[tokio::test]
async fn a_folder_is_held_by_one_store_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let first = Sqlite::open(folder.path()).unwrap();
    assert!(Sqlite::open(folder.path()).err().unwrap().to_string().contains("another server is using"));
    first.close().await;
    assert!(Sqlite::open(folder.path()).is_ok());
}

#[tokio::test]
async fn an_unusable_database_is_refused_by_name_and_left_untouched() {
    fn overwrite(folder: &Path, change: fn(&mut Vec<u8>)) {
        let mut bytes = fs::read(folder.join("sapper.db")).unwrap();
        change(&mut bytes);
        fs::write(folder.join("sapper.db"), bytes).unwrap();
    }
    type Damage = fn(&Path);
    let cases: [(&str, Damage); 6] = [
        ("missing or empty", |folder| {
            overwrite(folder, Vec::clear);
            fs::write(folder.join("sapper.db-wal"), "moves").unwrap();
        }),
        ("newer Sapper", |folder| sql(folder).execute_batch("PRAGMA user_version = 99").unwrap()),
        ("another program's", |folder| sql(folder).execute_batch("PRAGMA application_id = 7").unwrap()),
        ("corrupt", |folder| overwrite(folder, |bytes| bytes.fill(b'x'))),
        ("corrupt", |folder| overwrite(folder, |bytes| bytes[8192..].fill(0xff))),
        ("corrupt", |folder| overwrite(folder, |bytes| bytes.truncate(10_000))),
    ];
    for (cause, damage) in cases {
        let folder = tempfile::tempdir().unwrap();
        let store = Sqlite::open(folder.path()).unwrap();
        create(&store, 1, "A", 0).await.unwrap();
        store.close().await;
        damage(folder.path());
        let before = files(folder.path());
        let message = Sqlite::open(folder.path()).err().unwrap().to_string();
        assert!(message.contains(cause) && message.contains("sapper.db"), "{message}");
        assert!(files(folder.path()) == before, "refusing with '{message}' changed the folder");
    }
}
