//! Turns a command or a menu choice into a running game.

mod active_game;
mod backend;

use std::net::SocketAddr;

pub(crate) use active_game::ActiveGame;
use active_game::EntryRequest;
use backend::Backend;
use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{GameSettings, RoomCode};

use crate::address::{AddressError, ServerUrl, read_invite};
use crate::args::GameCommand;
use crate::client::Client;
use crate::error::Error;
use crate::game::new_room::NewRoom;
use crate::storage::home::{SavedSeat, ServerLocation};

/// The game that the player has asked to start, join or resume.
#[derive(Clone)]
pub(crate) enum Plan {
    Play(NewRoom),
    Host { room: NewRoom, listen: Option<SocketAddr>, public_url: Option<String> },
    New { room: NewRoom, server: ServerUrl },
    Quick { game: Option<GameSettings>, server: ServerUrl },
    Join { server: ServerUrl, room: RoomCode, join_as: JoinAs },
    Resume(SavedSeat),
    Lesson,
}

/// Which identity to use when joining a room.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum JoinAs {
    /// Takes back a seat that was left earlier under this name, if there is one.
    Return,
    AsNewPlayer,
    Watch,
}

impl Plan {
    pub(crate) fn from_command(command: GameCommand, client: &Client) -> Result<Self, Error> {
        Ok(match command {
            GameCommand::Play(game) => Self::Play(game.into_room(Mode::Solo)?),
            GameCommand::Host { game, listen, public_url } => Self::Host {
                room: game.into_room(Mode::Duel)?,
                listen,
                public_url: public_url.map(|url| url.to_string()),
            },
            GameCommand::New { game, server } => Self::New {
                room: game.into_room(Mode::Duel)?,
                server: client.server_or_usual(server.server)?,
            },
            GameCommand::Quick { mode, server } => {
                Self::Quick { game: mode, server: client.server_or_usual(server.server)? }
            }
            GameCommand::Learn => Self::Lesson,
            GameCommand::Join { link, server, watch } => {
                let (server, room) = read_invite(&link.join(" "), server)?;
                Self::Join { server, room, join_as: if watch { JoinAs::Watch } else { JoinAs::Return } }
            }
            GameCommand::Resume { code } => {
                let seat = client
                    .home
                    .resumable_seats()
                    .into_iter()
                    .find(|seat| code.is_none_or(|code| code == seat.room));
                Self::Resume(seat.ok_or(Error::NothingToResume)?)
            }
        })
    }

    pub(crate) fn from_link(link: &str) -> Result<Self, AddressError> {
        read_invite(link, None).map(|(server, room)| Self::Join { server, room, join_as: JoinAs::Return })
    }

    /// Seats that other terminals left in the room to join, if we cannot tell whether this is one of those
    /// players or their friend. The player must be asked, since a wrong guess could show a sweeper the mines.
    pub(crate) fn ambiguous_seats(&self, client: &Client) -> Vec<SavedSeat> {
        let Self::Join { server, room, join_as: JoinAs::Return } = self else { return Vec::new() };
        let mut seats = client.home.resumable_seats();
        seats.retain(|seat| seat.is_of(&client.remote(server.clone()), &client.name(), *room));
        let is_clear =
            seats.iter().any(SavedSeat::is_of_this_terminal) || (client.is_named && seats.len() == 1);
        if is_clear { Vec::new() } else { seats }
    }

    pub(crate) async fn launch(self, client: &Client) -> Result<ActiveGame, Error> {
        let home = &client.home;
        let mut name = client.name();
        let remote = |server| Backend::open(home, client.remote(server));
        let (backend, entry) = match self {
            Self::Play(room) => {
                let location = ServerLocation::Alone { folder: uuid::Uuid::new_v4().to_string() };
                (Backend::open(home, location)?, EntryRequest::Create(room.for_one()))
            }
            Self::Lesson => (Backend::scratch(home)?, EntryRequest::Lesson),
            Self::Host { room, listen, public_url } => {
                (Backend::host(home, listen, public_url)?, EntryRequest::Create(room))
            }
            Self::New { room, server } => (remote(server)?, EntryRequest::Create(room)),
            Self::Quick { game, server } => (remote(server)?, EntryRequest::Match(game)),
            Self::Join { server, room, join_as } => {
                let backend = remote(server)?;
                // Joining with a seated token would take that seat back, so a watcher
                // uses an identity without a seat.
                let seat = home.take_seat(&backend.location, &name, room, join_as == JoinAs::Return)?;
                (backend, EntryRequest::Join { room, seat, watch: join_as == JoinAs::Watch })
            }
            Self::Resume(seat) => {
                let file = home.retake_seat(&seat)?.ok_or(Error::NothingToResume)?;
                name = seat.name;
                (Backend::open(home, seat.location)?, EntryRequest::Resume(seat.room, file))
            }
        };
        ActiveGame::enter(home, backend, name, entry).await
    }
}
