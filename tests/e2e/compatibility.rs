//! Compatibility with the messages and databases of earlier releases. Their fixtures are never changed.
//!
//! In a conversation, `ann > {…}` is sent, and `ann < {…}` must be received before the next is sent. Extra
//! messages and fields are allowed. `ROOM` and `PUZZLE` stand for the latest codes received, and `wait` lets
//! four seconds pass. To record a new conversation, write its `>` lines and run this with `SAPPER_RECORD=FILE`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use futures_util::{FutureExt, SinkExt, StreamExt};
use sapper_protocol::Replay;
use sapper_server::store::{Postgres, Sqlite};
use sapper_server::{Config, Server};
use serde_json::{Map, Value};
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Connect, Database, Home, Socket, configured, embedded, soon};

const RELEASES: [&str; 2] = ["1.0", "1.1"];

/// Keys whose values may differ: they depend on chance, the clock or the solver's choices, or are display
/// text.
const FREE_KEYS: [&str; 13] = [
    "room",
    "puzzle",
    "key",
    "salt",
    "commitment",
    "seq",
    "difficulty",
    "best",
    "message",
    "title",
    "feat",
    "clues",
    "version",
];

/// Whether the value may differ from the recording. A verdict's `steps` and the daily's `line` may, but not a
/// replay's `steps`, a `line` of marks, or what a puzzle's author wrote.
fn is_free(key: &str, recorded: &Map<String, Value>) -> bool {
    match key {
        "steps" | "line" => !recorded[key].is_array(),
        "title" | "message" if recorded.contains_key("author") => false,
        _ => key.ends_with("_ms") || FREE_KEYS.contains(&key),
    }
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

fn covers(heard: &Value, recorded: &Value) -> bool {
    match (heard, recorded) {
        (Value::Object(heard), Value::Object(fields)) => fields.iter().all(|(key, recorded)| {
            let is_alike = |heard| std::mem::discriminant(heard) == std::mem::discriminant(recorded);
            heard.get(key).is_some_and(|heard| {
                if is_free(key, fields) { is_alike(heard) } else { covers(heard, recorded) }
            })
        }),
        (Value::Array(heard), Value::Array(recorded)) => {
            heard.len() == recorded.len()
                && heard.iter().zip(recorded).all(|(heard, recorded)| covers(heard, recorded))
        }
        _ => heard == recorded,
    }
}

#[derive(Default)]
struct Conversation {
    sockets: BTreeMap<String, Socket>,
    last_room: String,
    last_puzzle: String,
}

impl Conversation {
    async fn check(server: &Server, name: &str) {
        let mut conversation = Self::default();
        let text = fs::read_to_string(fixture(name)).unwrap();
        assert!(text.contains(" < "), "{name} has not been recorded");
        for line in text.lines() {
            match line.split_once(" < ") {
                Some((who, recorded)) => conversation.expect(who, recorded).await,
                None => conversation.say(server, line).await,
            }
        }
    }

    async fn say(&mut self, server: &Server, line: &str) {
        let Some((who, message)) = line.split_once(" > ") else {
            return tokio::time::sleep(Duration::from_secs(4)).await;
        };
        if !self.sockets.contains_key(who) {
            self.sockets.insert(who.into(), server.socket().await);
        }
        let message = message.replace("ROOM", &self.last_room).replace("PUZZLE", &self.last_puzzle);
        self.sockets.get_mut(who).unwrap().send(message.into()).await.unwrap();
    }

    async fn expect(&mut self, who: &str, recorded: &str) {
        let wanted = serde_json::from_str(recorded).unwrap();
        let mut passed = Vec::new();
        while let Some(heard) = soon(&format!("{who} < {recorded} after {passed:?}"), self.hear(who)).await {
            if covers(&heard, &wanted) {
                return;
            }
            passed.push(heard.to_string());
        }
        panic!("{who} never heard {recorded}, but only {passed:?}");
    }

    async fn hear(&mut self, who: &str) -> Option<Value> {
        loop {
            if let Message::Text(text) = self.sockets.get_mut(who)?.next().await?.ok()? {
                let heard: Value = serde_json::from_str(&text).unwrap();
                self.last_room = heard["room"].as_str().unwrap_or(&self.last_room).into();
                self.last_puzzle = heard["puzzle"].as_str().unwrap_or(&self.last_puzzle).into();
                return Some(heard);
            }
        }
    }
}

/// Puzzles expire by the calendar, and the fixtures only get older.
fn keeping_puzzles() -> Config {
    configured(|config| config.limits.keep_puzzle_days = u32::MAX)
}

fn server_on_database_of(release: &str) -> (Server, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(fixture(release).join("sapper.db"), folder.path().join("sapper.db")).unwrap();
    (Server::start(Sqlite::open(folder.path()).unwrap(), keeping_puzzles()), folder)
}

async fn record(name: &str) {
    let (server, _folder) =
        name.strip_suffix("/stored.txt").map_or_else(|| embedded(Config::default()), server_on_database_of);
    let mut conversation = Conversation::default();
    let mut lines = Vec::new();
    for line in fs::read_to_string(fixture(name)).unwrap().lines() {
        assert!(!line.contains(" < "), "{name} has been recorded already");
        conversation.say(&server, line).await;
        lines.push(line.to_owned());
        // On a paused clock, this returns once every task is idle.
        tokio::time::sleep(Duration::from_millis(20)).await;
        for who in conversation.sockets.keys().cloned().collect::<Vec<_>>() {
            while let Some(Some(heard)) = conversation.hear(&who).now_or_never() {
                lines.push(format!("{who} < {heard}"));
            }
        }
    }
    fs::write(fixture(name), lines.join("\n") + "\n").unwrap();
}

#[tokio::test(start_paused = true)]
async fn the_conversations_of_each_release_go_as_recorded() {
    if let Ok(name) = std::env::var("SAPPER_RECORD") {
        return record(&name).await;
    }
    for name in ["1.0/duel", "1.0/modes", "1.0/games", "1.0/errors", "1.1/puzzles", "1.1/people"] {
        Conversation::check(&embedded(Config::default()).0, &format!("{name}.txt")).await;
    }
}

#[tokio::test]
async fn an_embedded_database_of_each_release_opens_whole() {
    for release in RELEASES {
        Conversation::check(&server_on_database_of(release).0, &format!("{release}/stored.txt")).await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_postgresql_database_of_each_release_opens_whole() {
    for release in RELEASES {
        let database = Database::start();
        let dump = fs::read_to_string(fixture(release).join("postgres.sql")).unwrap();
        database.sql().await.batch_execute(&dump).await.unwrap();
        let store = Postgres::connect(&database.url.parse().unwrap(), |_| String::new()).await.unwrap();
        Conversation::check(&Server::start(store, keeping_puzzles()), &format!("{release}/stored.txt")).await;
    }
}

#[tokio::test]
async fn a_replay_file_of_1_0_opens_whole() {
    let file = fixture("1.0/replay.json");
    let text = fs::read_to_string(&file).unwrap();
    let home = Home::new();
    let written_again = serde_json::to_value(Replay::from_json(&text).unwrap()).unwrap();
    assert!(covers(&written_again, &serde_json::from_str(&text).unwrap()));
    assert!(home.run(&format!("replay {}", file.display()), "doubt").await.contains("a forced guess"));
}

fn home_of(release: &str) -> Home {
    let home = Home::new();
    let copied = std::process::Command::new("cp")
        .arg("-R")
        .arg(fixture(release).join("home/."))
        .arg(home.path())
        .status();
    assert!(copied.unwrap().success());
    home
}

#[tokio::test]
async fn a_clients_home_of_1_0_keeps_its_game_its_records_and_its_settings() {
    let home = home_of("1.0");
    let resumed = home.run("resume", "who").await;
    assert!(resumed.contains("1 F 2 # # # #") && resumed.contains("zoe"), "{resumed}");
    assert!(home.run("records", "").await.contains("zoe cleared it"));
}

#[tokio::test]
async fn a_clients_home_of_1_1_keeps_its_draft_its_identities_and_its_new_name() {
    let home = home_of("1.1");
    let resumed = home.run("resume", "who").await;
    assert!(resumed.contains("2  . * * . .") && resumed.contains("Zoe B"), "{resumed}");
    let export = "identity export --server http://127.0.0.1:7901";
    assert!(home.run(export, "").await.contains("#me=bbbbbbbbbbbb4bbb8bbbbbbbbbbbbbbb"));
    let earlier = home.run(&format!("{export} --earlier"), "").await;
    assert!(earlier.contains("#me=720215639e684f04a6670e714844cd8a"), "{earlier}");
}
