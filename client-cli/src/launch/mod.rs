//! From what the player asked for to a seat in a room, and the tidying up afterwards.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{ClientMessage, ErrorCode, GameSettings, Phase, Role, RoomCode, Token, printable};
use sapper_server::Server;

use crate::address::{AddressError, ServerUrl, read_invite};
use crate::args::{Command, Player};
use crate::error::Error;
use crate::home::{Home, Place, Seat, SeatFile};
use crate::net::{Connection, Link, NetError, Route, Session};
use crate::seen::Seen;
use crate::{hosting, story};

pub(crate) enum Plan {
    Play(GameSettings),
    Host { game: GameSettings, listen: Option<SocketAddr>, public_url: Option<String> },
    New { game: GameSettings, server: ServerUrl },
    Join { server: ServerUrl, room: RoomCode, watch: bool },
    Resume(Seat),
}

enum Entrance {
    Create(GameSettings),
    Sit(RoomCode, SeatFile),
    Watch(RoomCode),
}

/// A server that has been started, or is to be dialled.
struct Venue {
    place: Place,
    route: Route,
    /// Deleted once it holds nothing to come back to.
    own_folder: Option<PathBuf>,
}

/// A game under way.
pub(crate) struct Game {
    pub(crate) session: Session,
    venue: Venue,
    name: String,
    token: Token,
    seat: Option<SeatFile>,
}

impl Plan {
    pub(crate) fn from_command(command: Command, home: &Home) -> Result<Self, Error> {
        Ok(match command {
            Command::Play(game) => Self::Play(game.settings(Mode::Solo)),
            Command::Host { game, listen, public_url } => Self::Host {
                game: game.settings(Mode::Duel),
                listen,
                public_url: public_url.map(|url| url.to_string()),
            },
            Command::New { game, server } => Self::New { game: game.settings(Mode::Duel), server },
            Command::Join { link, server, watch } => {
                let (server, room) = read_invite(&link.join(" "), server)?;
                Self::Join { server, room, watch }
            }
            Command::Resume { code } => {
                let seat =
                    home.resumable_seats().into_iter().find(|seat| code.is_none_or(|code| code == seat.room));
                Self::Resume(seat.ok_or(Error::NothingToResume)?)
            }
        })
    }

    pub(crate) fn from_link(link: &str) -> Result<Self, AddressError> {
        read_invite(link, None).map(|(server, room)| Self::Join { server, room, watch: false })
    }

    pub(crate) async fn launch(self, home: &Home, Player { name, ca }: Player) -> Result<Game, Error> {
        let mut name = name.unwrap_or_else(login_name);
        let remote =
            |server| Place::Remote { server, ca: ca.map(|ca| std::path::absolute(&ca).unwrap_or(ca)) };
        let (place, entrance) = match self {
            Self::Play(GameSettings::Minesweeper(game)) if game.mode == Some(Mode::Duel) => {
                return Err(Error::NoOpponent);
            }
            Self::Play(game) => {
                (Place::Alone { folder: uuid::Uuid::new_v4().to_string() }, Entrance::Create(game))
            }
            Self::Host { game, listen, public_url } => {
                return enter(home, Venue::host(home, listen, public_url)?, name, Entrance::Create(game))
                    .await;
            }
            Self::New { game, server } => (remote(server), Entrance::Create(game)),
            Self::Join { server, room, watch: true } => (remote(server), Entrance::Watch(room)),
            Self::Join { server, room, watch: false } => {
                let place = remote(server);
                let seat = home.take_seat(&place, &name, room)?;
                (place, Entrance::Sit(room, seat))
            }
            Self::Resume(seat) => {
                let file = home.retake_seat(&seat)?.ok_or(Error::NothingToResume)?;
                name = seat.name;
                (seat.place, Entrance::Sit(seat.room, file))
            }
        };
        enter(home, Venue::open(home, place)?, name, entrance).await
    }
}

fn login_name() -> String {
    let login = ["USER", "USERNAME", "LOGNAME"].iter().find_map(|variable| std::env::var(variable).ok());
    let name: String = printable(&login.unwrap_or_default()).chars().take(20).collect();
    if name.is_empty() { "player".into() } else { name }
}

async fn enter(home: &Home, venue: Venue, name: String, entrance: Entrance) -> Result<Game, Error> {
    let is_new = matches!(entrance, Entrance::Create(_));
    let (token, request, seat) = match entrance {
        Entrance::Create(game) => {
            (home.first_token(&venue.place, &name)?, ClientMessage::Create { game }, None)
        }
        Entrance::Sit(room, seat) => {
            (seat.token(), ClientMessage::Join { room: room.to_string(), watch: false }, Some(seat))
        }
        // A token that holds a seat would take it back, so a watcher is always someone new.
        Entrance::Watch(room) => (None, ClientMessage::Join { room: room.to_string(), watch: true }, None),
    };
    let entered = async {
        let mut connection = Connection::open(venue.route.clone(), &name, token).await?;
        // Kept before the seat is taken, so that a crash in between cannot lock us out of it.
        seat.as_ref().map(|seat| seat.keep_token(&connection.token)).transpose()?;
        let snapshot = connection.enter(request).await?;
        let (token, server) =
            (connection.token.clone(), venue.public_address(connection.public_url.as_deref()));
        let link = Link::start(connection, &snapshot);
        Ok((Session::new(link, Seen::new(token.player(), server, snapshot)?), token))
    };
    let (session, token) = match entered.await {
        Ok(entered) => entered,
        Err(error) => {
            let is_gone =
                matches!(&error, Error::Net(NetError::Refused(it)) if it.code == ErrorCode::NoSuchRoom);
            seat.iter().filter(|_| is_gone).for_each(SeatFile::forget);
            venue.close(is_new || is_gone).await;
            return Err(error);
        }
    };
    let seat = if is_new { Some(home.take_seat(&venue.place, &name, session.seen.code())?) } else { seat };
    let game = Game { session, venue, name, token, seat };
    game.remember(game.session.seen.game().role != Role::Watcher)?;
    Ok(game)
}

impl Game {
    /// Stops any server of our own, and returns what to tell the player.
    pub(crate) async fn finish(self) -> Result<Vec<String>, Error> {
        let seen = &self.session.seen;
        let is_idle_solo = seen.details().mode == Mode::Solo
            && (seen.game().phase == Phase::Over || seen.game().clock.is_none());
        let is_done = is_idle_solo && matches!(self.venue.place, Place::Alone { .. });
        let keeps_seat = !(is_done || self.session.has_left || seen.game().role == Role::Watcher);
        self.remember(keeps_seat)?;
        let mut farewell = Vec::new();
        if keeps_seat {
            farewell.push(format!("Your game is saved. To go on: sapper resume {}", seen.code()));
        }
        if keeps_seat && matches!(self.venue.place, Place::Hosted { .. }) {
            farewell.push("The link works again as soon as you do.".into());
        }
        drop(self.session);
        self.venue.close(!keeps_seat).await;
        Ok(farewell)
    }

    fn remember(&self, keeps_seat: bool) -> Result<(), Error> {
        let seen = &self.session.seen;
        match &self.seat {
            Some(seat) if keeps_seat => {
                seat.save(
                    self.venue.place.clone(),
                    seen.code(),
                    &self.name,
                    self.token.clone(),
                    story::summary(seen),
                )?;
            }
            Some(seat) => seat.forget(),
            None => {}
        }
        Ok(())
    }
}

impl Venue {
    fn open(home: &Home, place: Place) -> Result<Self, Error> {
        let (route, own_folder) = match place.clone() {
            Place::Remote { server, ca } => (Route::Remote { server, ca }, None),
            Place::Alone { folder } => {
                (in_process(hosting::start_alone(home, &folder)?), Some(home.server_folder(&folder)?))
            }
            Place::Hosted { listen, public_url } => match Self::host(home, Some(listen), public_url) {
                Err(Error::Listen(error))
                    if error.is_in_use() && hosting::is_hosted_next_door(home, listen.port()) =>
                {
                    let ip =
                        if listen.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { listen.ip() };
                    (
                        Route::Remote {
                            server: SocketAddr::new(ip, listen.port()).to_string().parse()?,
                            ca: None,
                        },
                        None,
                    )
                }
                hosted => return hosted,
            },
        };
        Ok(Self { place, route, own_folder })
    }

    fn host(home: &Home, listen: Option<SocketAddr>, public_url: Option<String>) -> Result<Self, Error> {
        let listener = hosting::open_port(listen)?;
        let listen = listener.local_addr()?;
        let route = in_process(hosting::start_hosted(home, listener, public_url.as_deref())?);
        Ok(Self { place: Place::Hosted { listen, public_url }, route, own_folder: None })
    }

    /// The address that goes into invite links.
    fn public_address(&self, announced: Option<&str>) -> Option<ServerUrl> {
        announced.and_then(|url| url.parse().ok()).or_else(|| match &self.place {
            Place::Remote { server, .. } => Some(server.clone()),
            Place::Hosted { listen, .. } => {
                format!("http://{}", hosting::reachable_address(*listen)).parse().ok()
            }
            Place::Alone { .. } => None,
        })
    }

    async fn close(self, is_spent: bool) {
        if let Route::InProcess(server) = self.route {
            server.stop().await;
        }
        if let Some(folder) = self.own_folder.filter(|_| is_spent) {
            // A folder that stays behind only takes up a little space.
            let _ = std::fs::remove_dir_all(folder);
        }
    }
}

fn in_process(server: Server) -> Route {
    Route::InProcess(Arc::new(server))
}
