//! The folder in which the client keeps its settings, its tokens, its seats and its own servers' games.

mod identities;
mod seats;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
pub(crate) use seats::{SavedSeat, SeatFile, ServerLocation};

use crate::address::ServerUrl;

const SETTINGS_FILE: &str = "settings.toml";
const LAST_SERVER_FILE: &str = "last-server";

/// Why the home folder cannot be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum HomeError {
    #[error("there is no home folder to keep games in; set SAPPER_HOME")]
    Missing,
    #[error("cannot write to {path}: {cause}; set SAPPER_HOME to a folder that you can write to")]
    Unwritable { path: PathBuf, cause: io::Error },
}

/// The paths of the client's data folder and settings file.
#[derive(Clone, Debug)]
pub(crate) struct Home {
    data: PathBuf,
    settings: PathBuf,
}

impl Home {
    pub(crate) fn find() -> Result<Self, HomeError> {
        if let Some(folder) = std::env::var_os("SAPPER_HOME").filter(|folder| !folder.is_empty()) {
            return Ok(Self::in_folder(Path::new(&folder)));
        }
        let platform = etcetera::base_strategy::choose_native_strategy().map_err(|_| HomeError::Missing)?;
        Ok(Self {
            data: platform.data_dir().join("sapper"),
            settings: platform.config_dir().join("sapper").join(SETTINGS_FILE),
        })
    }

    pub(crate) fn in_folder(folder: &Path) -> Self {
        Self { data: folder.into(), settings: folder.join(SETTINGS_FILE) }
    }

    pub(crate) fn settings_path(&self) -> &Path {
        &self.settings
    }

    pub(crate) fn last_server(&self) -> Option<ServerUrl> {
        std::fs::read_to_string(self.data.join(LAST_SERVER_FILE)).ok()?.parse().ok()
    }

    pub(crate) fn keep_last_server(&self, server: &ServerUrl) -> Result<(), HomeError> {
        let is_new = self.last_server().as_ref() != Some(server);
        if is_new {
            write_private(&self.data.join(LAST_SERVER_FILE), server.to_string().as_bytes())
        } else {
            Ok(())
        }
    }

    /// Where all the servers that run in this home keep their finished rounds.
    pub(crate) fn archive_folder(&self) -> Result<PathBuf, HomeError> {
        self.folder("archive")
    }

    /// The data folder of one in-process server.
    pub(crate) fn server_folder(&self, name: &str) -> Result<PathBuf, HomeError> {
        Ok(self.folder("games")?.join(name))
    }

    /// Returns a subfolder, creating it if need be with access for its owner only.
    fn folder(&self, name: &str) -> Result<PathBuf, HomeError> {
        let path = self.data.join(name);
        let mut builder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&path).map_err(unwritable(&path))?;
        Ok(path)
    }
}

/// Replaces a file atomically. Only its owner can read it.
pub(crate) fn write_private(path: &Path, content: &[u8]) -> Result<(), HomeError> {
    let write = || {
        // Write through a symlink rather than replace it, as when the settings are kept in a repository.
        let path = &path.canonicalize().unwrap_or_else(|_| path.into());
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(content)?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(io::Error::from)
    };
    write().map_err(unwritable(path))
}

fn open_private(path: &Path) -> io::Result<std::fs::File> {
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> HomeError {
    move |cause| HomeError::Unwritable { path: path.into(), cause }
}
