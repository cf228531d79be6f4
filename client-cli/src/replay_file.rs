//! Where replays are read from and saved to.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sapper_protocol::{ClientMessage, MAX_REPLAY_BYTES, Replay, ReplayError, ServerMessage, printable};

use crate::address::ServerUrl;
use crate::client::Client;
use crate::error::Error;
use crate::net::NetError;
use crate::text_file;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ReplayFileError {
    #[error("cannot read {path}: {cause}")]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{path}: {cause}")]
    Broken { path: PathBuf, cause: ReplayError },
    #[error("cannot write {path}: {cause}")]
    Unwritable { path: PathBuf, cause: io::Error },
}

/// `source` is a file, or the key of a replay on `server` or on this machine.
pub(crate) async fn find(
    client: &Client,
    source: &Path,
    server: Option<&ServerUrl>,
) -> Result<Replay, Error> {
    let is_key = |text: &&str| {
        text.len() >= 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit()) && !source.exists()
    };
    let Some(key) = source.to_str().filter(is_key) else { return Ok(read(source)?) };
    let question = ClientMessage::Replay { key: Some(key.to_lowercase()), round: None };
    match client.look_up(server, [question]).await?.pop() {
        Some(ServerMessage::Replay { replay }) => Ok(*replay),
        _ => Err(NetError::Unreadable("not a replay".into()).into()),
    }
}

fn read(path: &Path) -> Result<Replay, ReplayFileError> {
    let text = File::open(path).and_then(|file| text_file::read(file, MAX_REPLAY_BYTES));
    let text = text.map_err(|cause| ReplayFileError::Unreadable { path: path.into(), cause })?;
    Replay::from_json(&text).map_err(|cause| ReplayFileError::Broken { path: path.into(), cause })
}

/// Saves it, by default into the current folder, and says where.
pub(crate) fn save(replay: &Replay, path: Option<PathBuf>) -> Result<String, ReplayFileError> {
    // What a server or a file calls a round must not choose the folder.
    let word = |text: &str| text.chars().filter(char::is_ascii_alphanumeric).take(10).collect::<String>();
    let usual = || format!("sapper-{}-{}.json", word(&replay.round.game), word(&replay.round.key)).into();
    let path = path.unwrap_or_else(usual);
    let write = || {
        let json = serde_json::to_string(replay)?;
        writeln!(File::create_new(&path)?, "{json}")
    };
    write().map_err(|cause| ReplayFileError::Unwritable { path: path.clone(), cause })?;
    Ok(format!("Saved as {}. Open it with sapper replay.", printable(&path.to_string_lossy())))
}
