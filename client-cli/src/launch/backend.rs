//! Starts and stops the server that a game runs on.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use crate::address::ServerUrl;
use crate::error::Error;
use crate::net::Route;
use crate::net::hosting::{self, Host};
use crate::storage::home::{Home, ServerLocation};

/// The server of one game: either started in this process, or remote.
pub(super) struct Backend {
    pub(super) location: ServerLocation,
    pub(super) route: Route,
    /// The data folder of a local game. It is deleted on close if there is nothing to resume.
    own_folder: Option<PathBuf>,
}

impl Backend {
    pub(super) fn open(home: &Home, location: ServerLocation) -> Result<Self, Error> {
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
                (Route::Hosted(Arc::new(Host::resume(home, listen, public_url)?)), None)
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

    pub(super) fn host(
        home: &Home,
        listen: Option<SocketAddr>,
        public_url: Option<String>,
    ) -> Result<Self, Error> {
        let host = Host::start(home, listen, public_url.clone())?;
        let location = ServerLocation::Hosted { listen: host.listen(), public_url };
        Ok(Self { location, route: Route::Hosted(Arc::new(host)), own_folder: None })
    }

    /// The address that goes into invite links.
    pub(super) fn public_address(&self, announced: Option<&str>) -> Option<ServerUrl> {
        announced.and_then(|url| url.parse().ok()).or_else(|| match &self.location {
            ServerLocation::Remote { server, .. } => Some(server.clone()),
            ServerLocation::Hosted { .. } | ServerLocation::Alone { .. } => None,
        })
    }

    pub(super) async fn close(self, is_finished: bool) {
        match self.route {
            Route::InProcess(server) => server.stop().await,
            Route::Hosted(host) => host.stop().await,
            Route::Remote { .. } => {}
        }
        if let Some(folder) = self.own_folder.filter(|_| is_finished) {
            // Ignore a failure: a leftover folder only takes up a little space.
            let _ = std::fs::remove_dir_all(folder);
        }
    }
}
