//! Starts and stops the server that a game runs on.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use crate::args::ReachArgs;
use crate::client::Client;
use crate::error::Error;
use crate::net::Route;
use crate::net::hosting;
use crate::storage::home::{Home, ServerLocation};

/// The server of one game: either started in this process, or remote.
pub(super) struct Backend {
    pub(super) location: ServerLocation,
    pub(super) route: Route,
    /// The data folder of a local game. It is deleted on close if there is nothing to resume.
    own_folder: Option<PathBuf>,
}

impl Backend {
    pub(super) async fn open(client: &Client, location: ServerLocation) -> Result<Self, Error> {
        let home = &client.home;
        let (route, own_folder) = match location.clone() {
            ServerLocation::Remote { server, ca } => (Route::Remote { server, ca }, None),
            ServerLocation::Alone { folder } => {
                let folder = home.server_folder(&folder)?;
                (
                    Route::InProcess(Arc::new(hosting::start_alone(&folder, Some(&home.archive_folder()?))?)),
                    Some(folder),
                )
            }
            ServerLocation::Hosted { listen, public_url } => {
                (Route::Hosted(client.rehost(listen, public_url).await?), None)
            }
        };
        Ok(Self { location, route, own_folder })
    }

    /// For a game that is neither resumed nor recorded.
    pub(super) fn scratch(home: &Home) -> Result<Self, Error> {
        let name = uuid::Uuid::new_v4().to_string();
        let folder = home.server_folder(&name)?;
        let route = Route::InProcess(Arc::new(hosting::start_alone(&folder, None)?));
        Ok(Self { location: ServerLocation::Alone { folder: name }, route, own_folder: Some(folder) })
    }

    pub(super) async fn host(
        client: &Client,
        listen: Option<SocketAddr>,
        public_url: Option<String>,
    ) -> Result<Self, Error> {
        let host = client.host(listen, public_url).await?;
        Ok(Self { location: host.location(), route: Route::Hosted(host), own_folder: None })
    }

    /// Opens a tunnel, if `reach` asks for one.
    pub(super) fn shared(self, reach: ReachArgs, client: &Client) -> Result<Self, Error> {
        if reach.share || reach.share_with.is_some() {
            let Route::Hosted(host) = &self.route else { return Err(Error::NotHosted) };
            host.share(reach.share_with.or(client.settings.share_with.clone()))?;
        }
        Ok(self)
    }

    /// A hosted server goes on until [`Client::stop_hosting`].
    pub(super) async fn close(self, is_finished: bool) {
        if let Route::InProcess(server) = self.route {
            server.stop().await;
        }
        if let Some(folder) = self.own_folder.filter(|_| is_finished) {
            // Ignore a failure: a leftover folder only takes up a little space.
            let _ = std::fs::remove_dir_all(folder);
        }
    }
}
