//! The client's configuration, and its queries to a server from outside any room.

mod records;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use sapper_guide::Sheet;
use sapper_protocol::{ClientMessage, PlayerId, RoomCode, ServerMessage, Token, printable};
use tokio::sync::Mutex;

use crate::address::ServerUrl;
use crate::args::Options;
use crate::error::Error;
use crate::game::sheet::sheet_of;
use crate::net::hosting::{self, Host};
use crate::net::{Connection, NetError, Route};
use crate::storage::home::{Home, SavedSeat, ServerLocation};
use crate::storage::settings::Settings;

/// The player's home folder and settings: the settings file, overridden by the command line.
pub(crate) struct Client {
    pub(crate) home: Home,
    pub(crate) settings: Settings,
    /// Whether the name was given on the command line, in which case it tells two terminals apart.
    pub(crate) is_named: bool,
    ca: Option<PathBuf>,
    /// The server that this process hosts. It outlives a game that leads to another, so that its links keep working.
    host: Mutex<Option<Arc<Host>>>,
}

/// A player on one server.
#[derive(Clone)]
pub(crate) struct Account {
    pub(crate) location: ServerLocation,
    pub(crate) name: String,
    /// `None` for a player whom the server has yet to meet.
    pub(crate) token: Option<Token>,
}

/// What a server said to some questions.
pub(crate) struct Answers {
    pub(crate) messages: Vec<ServerMessage>,
    pub(crate) me: PlayerId,
    /// The address for links, if others can reach that server.
    pub(crate) server: Option<ServerUrl>,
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
        Ok(Self {
            home,
            settings,
            is_named,
            ca: options.ca.map(|ca| std::path::absolute(&ca).unwrap_or(ca)),
            host: Mutex::default(),
        })
    }

    #[cfg(test)]
    pub(crate) fn in_home(home: Home) -> Self {
        Self { home, settings: Settings::default(), is_named: false, ca: None, host: Mutex::default() }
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

    /// Asks `server` or, without one, the archive of the games that were played on this machine.
    pub(crate) async fn look_up<const N: usize>(
        &self,
        server: Option<&ServerUrl>,
        questions: [ClientMessage; N],
    ) -> Result<Vec<ServerMessage>, Error> {
        Ok(self.ask(&self.account(server)?, questions).await?.messages)
    }

    /// The player who follows a link to a puzzle on `server`. The link of a puzzle that they published on this
    /// machine looks remote too, but there they would have another identity, and not be its author.
    pub(crate) async fn account_for_puzzle(
        &self,
        server: &ServerUrl,
        code: RoomCode,
    ) -> Result<Account, Error> {
        let answers =
            self.look_up(None, [ClientMessage::Puzzle { puzzle: code.to_string(), page: None }]).await;
        // Only the author is sent a report.
        if !matches!(answers.as_deref(), Ok([ServerMessage::Puzzle(puzzle)]) if puzzle.report.is_some()) {
            return self.account(Some(server));
        }
        let local = self.account(None)?;
        Ok(Account { location: self.home.hosted_now(server.port()).unwrap_or(local.location), ..local })
    }

    /// Changes the player's name, and keeps their seats and records.
    pub(crate) async fn rename(&mut self, name: &str) -> Result<(), Error> {
        let request = || [ClientMessage::SetName { name: name.into() }];
        self.look_up(None, request()).await?;
        if let Some(server) = self.usual_server() {
            // A server that is down learns the name with the next game there.
            let _ = self.look_up(Some(&server), request()).await;
        }
        self.home.rename(&self.name(), name)?;
        self.settings.name = Some(name.into());
        Ok(Settings::store(self.home.settings_path(), "name", name.into())?)
    }

    /// The usual player on `server`, or on this machine.
    pub(crate) fn account(&self, server: Option<&ServerUrl>) -> Result<Account, Error> {
        let location = server
            .map_or(ServerLocation::Alone { folder: String::new() }, |server| self.remote(server.clone()));
        Ok(Account {
            token: Some(self.home.first_token(&location, &self.name())?),
            location,
            name: self.name(),
        })
    }

    pub(crate) async fn ask<const N: usize>(
        &self,
        account: &Account,
        questions: [ClientMessage; N],
    ) -> Result<Answers, Error> {
        let route = match account.location.clone() {
            ServerLocation::Remote { server, ca } => Route::Remote { server, ca },
            ServerLocation::Hosted { listen, public_url } => {
                Route::Hosted(self.rehost(listen, public_url).await?)
            }
            ServerLocation::Alone { .. } => Route::InProcess(Arc::new(hosting::start_archive(&self.home)?)),
        };
        let answers = ask(route.clone(), account, questions).await;
        if let Route::InProcess(archive) = route {
            archive.stop().await;
        }
        answers
    }

    /// Gives up a saved seat. One on a server that cannot be reached is only forgotten.
    pub(crate) async fn drop_seat(&self, seat: &SavedSeat) -> Result<(), Error> {
        self.home.retake_seat(seat)?.ok_or(Error::NothingToResume)?.forget();
        match &seat.location {
            ServerLocation::Remote { .. } => drop(
                self.ask(&Account::of_seat(seat), [ClientMessage::DropGame { room: seat.room.to_string() }])
                    .await,
            ),
            ServerLocation::Alone { folder } => std::fs::remove_dir_all(self.home.server_folder(folder)?)?,
            ServerLocation::Hosted { .. } => {}
        }
        Ok(())
    }

    /// Starts to host, in place of anything that was hosted before.
    pub(crate) async fn host(
        &self,
        listen: Option<SocketAddr>,
        public_url: Option<String>,
    ) -> Result<Arc<Host>, Error> {
        self.stop_hosting().await;
        let host = Arc::new(Host::start(&self.home, listen, public_url)?);
        Ok(self.host.lock().await.insert(host).clone())
    }

    /// Hosts a port that has been hosted before, unless this process is doing so already.
    pub(crate) async fn rehost(
        &self,
        listen: SocketAddr,
        public_url: Option<String>,
    ) -> Result<Arc<Host>, Error> {
        if let Some(host) = self.host.lock().await.clone().filter(|host| host.listen() == listen) {
            return Ok(host);
        }
        self.stop_hosting().await;
        let host = Arc::new(Host::resume(&self.home, listen, public_url)?);
        Ok(self.host.lock().await.insert(host).clone())
    }

    pub(crate) async fn stop_hosting(&self) {
        if let Some(host) = self.host.lock().await.take() {
            host.stop().await;
        }
    }
}

async fn ask<const N: usize>(
    route: Route,
    account: &Account,
    questions: [ClientMessage; N],
) -> Result<Answers, Error> {
    let mut connection = Connection::open(route, &account.name, account.token.clone()).await?;
    let mut messages = Vec::new();
    for question in questions {
        messages.push(connection.ask(question).await?);
    }
    Ok(Answers { messages, me: connection.token.player(), server: connection.public_address() })
}

impl Account {
    pub(crate) fn of_seat(seat: &SavedSeat) -> Self {
        Self { location: seat.location.clone(), name: seat.name.clone(), token: Some(seat.token.clone()) }
    }
}

impl Answers {
    /// How to show the last answer.
    pub(crate) fn sheet(&self) -> Result<Sheet, NetError> {
        let sheet = self.messages.last().and_then(|answer| sheet_of(answer, self.me));
        sheet.ok_or_else(|| NetError::Unreadable("not the answer to that".into()))
    }
}
