//! Where replays are read from and saved to.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sapper_protocol::{MAX_REPLAY_BYTES, Replay, ReplayError, text_file};

/// Why a replay file could not be read or written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReplayFileError {
    #[error("cannot read {path}: {cause}")]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{path}: {cause}")]
    Broken { path: PathBuf, cause: ReplayError },
    #[error("cannot write {path}: {cause}")]
    Unwritable { path: PathBuf, cause: io::Error },
}

pub(crate) fn read(path: &Path) -> Result<Replay, ReplayFileError> {
    let text = File::open(path).and_then(|file| text_file::read_undamaged(file, MAX_REPLAY_BYTES));
    let text = text.map_err(|cause| ReplayFileError::Unreadable { path: path.into(), cause })?;
    Replay::from_json(&text).map_err(|cause| ReplayFileError::Broken { path: path.into(), cause })
}

/// Never replaces a file.
pub(crate) fn write_new(path: &Path, replay: &Replay) -> Result<(), ReplayFileError> {
    let write = || {
        let json = serde_json::to_string(replay)?;
        writeln!(File::create_new(path)?, "{json}")
    };
    write().map_err(|cause| ReplayFileError::Unwritable { path: path.into(), cause })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_text_is_read_as_it_was_written_or_not_at_all() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let title_read = |title: &[u8]| {
            let before =
                br##"{"sapper_replay":1,"boards":[{"start":{"width":1,"height":1,"rows":["#"]}}],"steps":[],
                "round":{"key":"k","game":"solo","ended_ms":0,"outcome":"cleared","players":[],"title":""##;
            std::fs::write(&file, [before, title, b"\"}}"].concat()).unwrap();
            super::read(file.path()).map(|replay| replay.round.title)
        };
        assert_eq!(title_read("Zoë \u{fffd}".as_bytes()).unwrap(), "Zoë \u{fffd}");
        assert!(title_read(b"Zo\xeb").unwrap_err().to_string().contains("not text in UTF-8 or UTF-16"));
    }
}
