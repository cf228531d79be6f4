//! The client's configuration, and its queries to a server from outside any room.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sapper_protocol::{ClientMessage, Replay, ServerMessage, Token, printable};

use crate::address::ServerUrl;
use crate::args::Options;
use crate::error::Error;
use crate::net::hosting;
use crate::net::{Connection, NetError, Route};
use crate::storage::home::{Home, ServerLocation};
use crate::storage::replay_file;
use crate::storage::settings::Settings;

/// The player's home folder and settings: the settings file, overridden by the command line.
pub(crate) struct Client {
    pub(crate) home: Home,
    pub(crate) settings: Settings,
    /// Whether the name was given on the command line, in which case it tells two terminals apart.
    pub(crate) is_named: bool,
    ca: Option<PathBuf>,
}

impl Client {
    pub(crate) fn new(options: Options) -> Result<Self, Error> {
        let home = Home::find()?;
        let mut settings = Settings::read(home.settings_path())?;
        let is_named = options.name.is_some();
        settings.name = options.name.or(settings.name);
        settings.theme = options.theme.unwrap_or(settings.theme);
        settings.ascii |= options.ascii;
        settings.timer &= !options.no_timer;
        settings.bell &= !options.no_bell;
        Ok(Self { home, settings, is_named, ca: options.ca.map(|ca| std::path::absolute(&ca).unwrap_or(ca)) })
    }

    #[cfg(test)]
    pub(crate) fn in_home(home: Home) -> Self {
        Self { home, settings: Settings::default(), is_named: false, ca: None }
    }

    pub(crate) fn name(&self) -> String {
        let login = ["USER", "USERNAME", "LOGNAME"].iter().find_map(|variable| std::env::var(variable).ok());
        let login: String = printable(&login.unwrap_or_default()).chars().take(20).collect();
        self.settings.name.clone().unwrap_or(if login.is_empty() { "player".into() } else { login })
    }

    pub(crate) fn remote(&self, server: ServerUrl) -> ServerLocation {
        ServerLocation::Remote { server, ca: self.ca.clone() }
    }

    /// The server named in the settings, or else the last one played on.
    pub(crate) fn usual_server(&self) -> Option<ServerUrl> {
        self.settings.server.clone().or_else(|| self.home.last_server())
    }

    pub(crate) fn server_or_usual(&self, given: Option<ServerUrl>) -> Result<ServerUrl, Error> {
        given.or_else(|| self.usual_server()).ok_or(Error::NoServer)
    }

    /// `source` is a file, or the key of a replay on `server` or on this machine.
    pub(crate) async fn replay(&self, source: &Path, server: Option<&ServerUrl>) -> Result<Replay, Error> {
        let is_key = |text: &&str| {
            text.len() >= 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit()) && !source.exists()
        };
        let Some(key) = source.to_str().filter(is_key) else { return Ok(replay_file::read(source)?) };
        let question = ClientMessage::Replay { key: Some(key.to_lowercase()), round: None };
        match self.look_up(server, [question]).await?.pop() {
            Some(ServerMessage::Replay { replay }) => Ok(*replay),
            _ => Err(NetError::Unreadable("not a replay".into()).into()),
        }
    }

    /// Asks `server` or, without one, the archive of the games that were played on this machine.
    pub(crate) async fn look_up<const N: usize>(
        &self,
        server: Option<&ServerUrl>,
        questions: [ClientMessage; N],
    ) -> Result<Vec<ServerMessage>, Error> {
        let location = server
            .map_or(ServerLocation::Alone { folder: String::new() }, |server| self.remote(server.clone()));
        let token = self.home.first_token(&location, &self.name())?;
        if let ServerLocation::Remote { server, ca } = location {
            return ask(Route::Remote { server, ca }, &self.name(), token, questions).await;
        }
        let archive = Arc::new(hosting::start_archive(&self.home)?);
        let answers = ask(Route::InProcess(archive.clone()), &self.name(), token, questions).await;
        archive.stop().await;
        answers
    }
}

pub(crate) async fn ask<const N: usize>(
    route: Route,
    name: &str,
    token: Option<Token>,
    questions: [ClientMessage; N],
) -> Result<Vec<ServerMessage>, Error> {
    let mut connection = Connection::open(route, name, token).await?;
    let mut answers = Vec::new();
    for question in questions {
        answers.push(connection.ask(question).await?);
    }
    Ok(answers)
}
