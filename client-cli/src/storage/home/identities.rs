//! The tokens that prove who this player is. Each server and each name has its own.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use sapper_protocol::Token;
use sha2::{Digest, Sha256};

use super::{Home, HomeError, ServerLocation, unwritable, write_private};

/// Holds the player's name and the name that their tokens are filed under, one to a line.
const RENAMED_FILE: &str = "renamed";

impl Home {
    /// The token that `name` makes new rooms with. It is made on first use.
    pub(crate) fn first_token(&self, location: &ServerLocation, name: &str) -> Result<Token, HomeError> {
        token_at(&self.token_path(location, name)?)
    }

    /// The same, unless there is none yet.
    pub(crate) fn known_token(
        &self,
        location: &ServerLocation,
        name: &str,
    ) -> Result<Option<Token>, HomeError> {
        Ok(read_token(&self.token_path(location, name)?))
    }

    /// Makes `token` the one of `name`, and keeps the one that it replaces.
    pub(crate) fn import_token(
        &self,
        location: &ServerLocation,
        name: &str,
        token: &Token,
    ) -> Result<(), HomeError> {
        let path = self.token_path(location, name)?;
        if let Some(replaced) = read_token(&path).filter(|replaced| replaced != token) {
            let earlier = self
                .earlier_tokens(location, name)?
                .into_iter()
                .filter(|it| *it != replaced)
                .chain([replaced.clone()]);
            write_private(
                &path.with_extension("earlier"),
                earlier.map(|token| token.to_string() + "\n").collect::<String>().as_bytes(),
            )?;
            self.forget_seats(&replaced);
        }
        write_private(&path, token.to_string().as_bytes())
    }

    pub(crate) fn earlier_tokens(
        &self,
        location: &ServerLocation,
        name: &str,
    ) -> Result<Vec<Token>, HomeError> {
        let text = fs::read_to_string(self.token_path(location, name)?.with_extension("earlier"))
            .unwrap_or_default();
        Ok(text.lines().filter_map(|line| line.parse().ok()).collect())
    }

    /// Lets the name `new` use the tokens of `old`, and so keep its seats and records.
    pub(crate) fn rename(&self, old: &str, new: &str) -> Result<(), HomeError> {
        write_private(&self.data.join(RENAMED_FILE), format!("{new}\n{}", self.filed_name(old)).as_bytes())
    }

    pub(crate) fn is_same_player(&self, name: &str, other: &str) -> bool {
        self.filed_name(name) == self.filed_name(other)
    }

    /// A hash, since neither an address nor a name is safe in a path.
    pub(super) fn identity_stem(&self, location: &ServerLocation, name: &str, identity: u32) -> String {
        format!(
            "{}-{identity}",
            hex::encode(&Sha256::digest(format!("{}\n{}", key(location), self.filed_name(name)))[..16])
        )
    }

    pub(super) fn filed_name(&self, name: &str) -> String {
        let renamed = fs::read_to_string(self.data.join(RENAMED_FILE)).unwrap_or_default();
        renamed.split_once('\n').filter(|(new, _)| *new == name).map_or(name, |(_, filed)| filed).into()
    }

    fn token_path(&self, location: &ServerLocation, name: &str) -> Result<PathBuf, HomeError> {
        Ok(self.folder("tokens")?.join(self.identity_stem(location, name, 0)))
    }
}

/// The key that tokens are stored under. Each server has its own, so no token is sent to another server.
pub(super) fn key(location: &ServerLocation) -> String {
    match location {
        ServerLocation::Remote { server, .. } => server.to_string(),
        // Local servers share an archive, so the player has the same identity on all of them.
        ServerLocation::Hosted { .. } | ServerLocation::Alone { .. } => "this machine".into(),
    }
}

/// Reads the token in that file, or makes one. Of several processes that do so at once, the first decides.
pub(super) fn token_at(path: &Path) -> Result<Token, HomeError> {
    if let Some(token) = read_token(path) {
        return Ok(token);
    }
    let token = Token::generate();
    let mut file =
        tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path)).map_err(unwritable(path))?;
    write!(file, "{token}").and_then(|()| file.as_file().sync_all()).map_err(unwritable(path))?;
    match file.persist_noclobber(path) {
        Ok(_) => Ok(token),
        Err(_) => read_token(path)
            .map_or_else(|| write_private(path, token.to_string().as_bytes()).map(|()| token), Ok),
    }
}

fn read_token(path: &Path) -> Option<Token> {
    fs::read_to_string(path).ok()?.trim().parse().ok()
}
