//! From what the player asked for to a seat in a room.

mod game;
mod venue;

use std::net::SocketAddr;

use game::Entrance;
pub(crate) use game::Game;
use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{GameSettings, RoomCode, Strength, printable};
use venue::Venue;

use crate::address::{AddressError, ServerUrl, read_invite};
use crate::args::{Command, Player};
use crate::error::Error;
use crate::home::{Home, Place, Seat};

pub(crate) enum Plan {
    Play(NewRoom),
    Host { room: NewRoom, listen: Option<SocketAddr>, public_url: Option<String> },
    New { room: NewRoom, server: ServerUrl },
    Join { server: ServerUrl, room: RoomCode, manner: Manner },
    Resume(Seat),
}

pub(crate) struct NewRoom {
    pub(crate) game: GameSettings,
    pub(crate) bot: Option<Strength>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Manner {
    /// In a seat that was left earlier under this name, if there is one.
    Return,
    AsNewPlayer,
    Watch,
}

impl Plan {
    pub(crate) fn from_command(command: Command, home: &Home) -> Result<Self, Error> {
        Ok(match command {
            Command::Play(game) => Self::Play(game.into_room(Mode::Solo)?),
            Command::Host { game, listen, public_url } => Self::Host {
                room: game.into_room(Mode::Duel)?,
                listen,
                public_url: public_url.map(|url| url.to_string()),
            },
            Command::New { game, server } => Self::New { room: game.into_room(Mode::Duel)?, server },
            Command::Join { link, server, watch } => {
                let (server, room) = read_invite(&link.join(" "), server)?;
                Self::Join { server, room, manner: if watch { Manner::Watch } else { Manner::Return } }
            }
            Command::Resume { code } => {
                let seat =
                    home.resumable_seats().into_iter().find(|seat| code.is_none_or(|code| code == seat.room));
                Self::Resume(seat.ok_or(Error::NothingToResume)?)
            }
        })
    }

    pub(crate) fn from_link(link: &str) -> Result<Self, AddressError> {
        read_invite(link, None).map(|(server, room)| Self::Join { server, room, manner: Manner::Return })
    }

    /// The seats that other terminals left in the room to be joined, where nothing says whether
    /// this is one of those players or their friend. Guessing could show a sweeper the mines.
    pub(crate) fn doubtful_seats(&self, home: &Home, player: &Player) -> Vec<Seat> {
        let Self::Join { server, room, manner: Manner::Return } = self else { return Vec::new() };
        let place = Place::Remote { server: server.clone(), ca: None };
        let seats =
            home.resumable_seats().into_iter().filter(|seat| seat.is_of(&place, &name_of(player), *room));
        let seats: Vec<Seat> = seats.collect();
        let is_clear =
            seats.iter().any(Seat::is_of_this_terminal) || (player.name.is_some() && seats.len() == 1);
        if is_clear { Vec::new() } else { seats }
    }

    pub(crate) async fn launch(self, home: &Home, player: Player) -> Result<Game, Error> {
        let mut name = name_of(&player);
        let remote =
            |server| Place::Remote { server, ca: player.ca.map(|ca| std::path::absolute(&ca).unwrap_or(ca)) };
        let (place, entrance) = match self {
            Self::Play(NewRoom { mut game, bot }) => {
                let GameSettings::Minesweeper(settings) = &mut game;
                // Nobody is wronged by a hint against a bot.
                settings.hints = Some(true);
                let bot = bot.or((settings.mode == Some(Mode::Duel)).then_some(Strength::Medium));
                (
                    Place::Alone { folder: uuid::Uuid::new_v4().to_string() },
                    Entrance::Create(NewRoom { game, bot }),
                )
            }
            Self::Host { room, listen, public_url } => {
                return Game::enter(
                    home,
                    Venue::host(home, listen, public_url)?,
                    name,
                    Entrance::Create(room),
                )
                .await;
            }
            Self::New { room, server } => (remote(server), Entrance::Create(room)),
            Self::Join { server, room, manner: Manner::Watch } => (remote(server), Entrance::Watch(room)),
            Self::Join { server, room, manner } => {
                let place = remote(server);
                let seat = home.take_seat(&place, &name, room, manner == Manner::Return)?;
                (place, Entrance::Sit(room, seat))
            }
            Self::Resume(seat) => {
                let file = home.retake_seat(&seat)?.ok_or(Error::NothingToResume)?;
                name = seat.name;
                (seat.place, Entrance::Resume(seat.room, file))
            }
        };
        Game::enter(home, Venue::open(home, place)?, name, entrance).await
    }
}

fn name_of(player: &Player) -> String {
    let login = ["USER", "USERNAME", "LOGNAME"].iter().find_map(|variable| std::env::var(variable).ok());
    let login: String = printable(&login.unwrap_or_default()).chars().take(20).collect();
    player.name.clone().unwrap_or(if login.is_empty() { "player".into() } else { login })
}
