//! Compatibility with the journals that earlier releases stored, and with their messages between nodes.
//!
//! In `records.txt`, blank lines separate rooms. A `>` line is a step of the script that made the
//! room, and the `<` lines after it are the journal entries that it produced. To record a new file,
//! write its script and run this test with `SAPPER_RECORD=FILE`.

use std::fs;
use std::path::{Path, PathBuf};

use sapper_protocol::PlayerId;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::cluster::OwnerMessage;
use crate::room::harness::test_room::TestRoom;
use crate::room::state::journal::{Journal, UPGRADES, checkpoint, read};
use crate::room::{JoinRequest, Request};
use crate::store::JournalEntry;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures").join(name)
}

/// The files of that name from every release, as one text.
fn of_all_releases(name: &str, separator: &str) -> String {
    ["1.0", "1.1"].map(|release| fs::read_to_string(fixture(release).join(name)).unwrap()).join(separator)
}

fn write_entry(JournalEntry { format, is_checkpoint, body }: &JournalEntry) -> String {
    format!("< {format} {} {body}\n", if *is_checkpoint { "checkpoint" } else { "event" })
}

fn read_entry(line: &str) -> Option<JournalEntry> {
    let [format, kind, body] =
        line.strip_prefix("< ")?.splitn(3, ' ').collect::<Vec<_>>().try_into().unwrap();
    Some(JournalEntry {
        format: format.parse().unwrap(),
        is_checkpoint: kind == "checkpoint",
        body: body.into(),
    })
}

fn record_room(script: &str) -> String {
    let mut test = None::<TestRoom>;
    let mut text = String::new();
    let mut written = 0;
    for line in script.lines().map(|line| line.strip_prefix("> ").expect("it has been recorded already")) {
        let test = test.get_or_insert_with(|| TestRoom::created_by(line).unwrap());
        match line {
            "checkpoint" => test.stored.push(checkpoint(test.room.data())),
            _ if written > 0 => assert!(test.follow(line), "{line}"),
            _ => {}
        }
        text += &format!("> {line}\n");
        text.extend(test.stored[written..].iter().map(write_entry));
        written = test.stored.len();
    }
    text
}

/// Asserts that `now` contains all of `recorded`. It may have extra fields, but no extra players.
fn assert_covers(now: &Value, recorded: &Value, path: &str) {
    match (now, recorded) {
        (Value::Object(now), Value::Object(recorded)) => {
            let is_new_player =
                |key: &&String| key.parse::<PlayerId>().is_ok() && !recorded.contains_key(*key);
            assert_eq!(now.keys().find(is_new_player), None, "at {path}");
            for (key, recorded) in recorded {
                assert_covers(now.get(key).unwrap_or(&Value::Null), recorded, &format!("{path}.{key}"));
            }
        }
        (Value::Array(now), Value::Array(recorded)) if now.len() == recorded.len() => {
            now.iter().zip(recorded).for_each(|(now, recorded)| assert_covers(now, recorded, path));
        }
        _ => assert_eq!(now, recorded, "at {path}"),
    }
}

/// Replaying the events after a checkpoint must give the next one, which shows that no stored field
/// has changed its name or meaning.
#[test]
fn the_records_of_each_release_add_up() {
    if let Ok(path) = std::env::var("SAPPER_RECORD").map(|name| fixture(&name)) {
        let rooms: Vec<_> = fs::read_to_string(&path).unwrap().split("\n\n").map(record_room).collect();
        return fs::write(path, rooms.join("\n")).unwrap();
    }
    for room in of_all_releases("records.txt", "\n").split("\n\n") {
        let entries: Vec<JournalEntry> = room.lines().filter_map(read_entry).collect();
        let checkpoints: Vec<usize> = (0..entries.len()).filter(|&at| entries[at].is_checkpoint).collect();
        assert!(checkpoints.len() > 2 && checkpoints.ends_with(&[entries.len() - 1]), "{room}");
        for &[from, to] in checkpoints.array_windows() {
            for part in [from..to, to..to + 1] {
                let data = serde_json::to_value(Journal::restore(&entries[part]).unwrap().data()).unwrap();
                assert_covers(&data, &read(&entries[to], UPGRADES).unwrap(), "table");
            }
        }
    }
}

#[test]
fn the_messages_between_nodes_of_each_release_are_read_and_written_alike() {
    fn written_again<T: Serialize + DeserializeOwned>(json: &str) -> Value {
        serde_json::to_value(serde_json::from_str::<T>(json).unwrap()).unwrap()
    }
    for line in of_all_releases("hop.txt", "").lines() {
        let (kind, json) = line.split_once(' ').unwrap();
        let again = match kind {
            "knock" => written_again::<JoinRequest>(json),
            "request" => written_again::<Request>(json),
            _ => written_again::<OwnerMessage>(json),
        };
        assert_covers(&again, &serde_json::from_str(json).unwrap(), kind);
    }
}
