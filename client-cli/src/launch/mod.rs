//! Turns a command or a menu choice into a running game.

mod active_game;
mod backend;

use std::net::SocketAddr;

pub(crate) use active_game::ActiveGame;
use active_game::EntryRequest;
use backend::Backend;
use sapper_guide::{Offer, OfferKind};
use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{ClientMessage, GameSettings, RoomCode, ServerMessage};

use crate::address::{AddressError, ServerUrl, Target, read_invite};
use crate::args::{GameCommand, ReachArgs};
use crate::client::{Account, Client};
use crate::error::Error;
use crate::game::new_room::NewRoom;
use crate::storage::home::{SavedSeat, ServerLocation};

/// The game that the player has asked to start, join or resume.
#[derive(Clone)]
pub(crate) enum Plan {
    Play(NewRoom),
    Host {
        room: NewRoom,
        listen: Option<SocketAddr>,
        reach: ReachArgs,
    },
    New {
        room: NewRoom,
        server: ServerUrl,
    },
    Quick {
        game: Option<GameSettings>,
        server: ServerUrl,
    },
    Join {
        server: ServerUrl,
        room: RoomCode,
        join_as: JoinAs,
    },
    Resume(SavedSeat, ReachArgs),
    Lesson,
    /// An offer that makes a room or goes back to one.
    Offered(Account, Box<Offer>),
    Puzzle {
        server: ServerUrl,
        code: RoomCode,
    },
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
            GameCommand::Host { game, listen, reach } => {
                Self::Host { room: game.into_room(Mode::Duel)?, listen, reach }
            }
            GameCommand::New { game, server } => Self::New {
                room: game.into_room(Mode::Duel)?,
                server: client.server_or_usual(server.server)?,
            },
            GameCommand::Quick { mode, server } => {
                Self::Quick { game: mode, server: client.server_or_usual(server.server)? }
            }
            GameCommand::Learn => Self::Lesson,
            GameCommand::Join { link, server, watch } => Self::of_link(
                read_invite(&link.join(" "), server)?,
                if watch { JoinAs::Watch } else { JoinAs::Return },
            ),
            GameCommand::Resume { code, reach } => {
                let seat = client
                    .home
                    .resumable_seats()
                    .into_iter()
                    .find(|seat| code.is_none_or(|code| code == seat.room));
                Self::Resume(seat.ok_or(Error::NothingToResume)?, reach)
            }
        })
    }

    pub(crate) fn from_link(link: &str) -> Result<Self, AddressError> {
        read_invite(link, None).map(|link| Self::of_link(link, JoinAs::Return))
    }

    fn of_link((server, target): (ServerUrl, Target), join_as: JoinAs) -> Self {
        match target {
            Target::Room(room) => Self::Join { server, room, join_as },
            Target::Puzzle(code) => Self::Puzzle { server, code },
        }
    }

    pub(crate) fn warning(&self) -> Option<&str> {
        let (Self::Play(room) | Self::Host { room, .. } | Self::New { room, .. }) = self else { return None };
        room.warning.as_deref()
    }

    /// Seats that other terminals left in the room to join, if we cannot tell whether this is one of those
    /// players or their friend. The player must be asked, since a wrong guess could show a sweeper the mines.
    pub(crate) fn ambiguous_seats(&self, client: &Client) -> Vec<SavedSeat> {
        let Self::Join { server, room, join_as: JoinAs::Return } = self else { return Vec::new() };
        let mut seats = client.home.resumable_seats();
        let location = client.remote(server.clone());
        seats.retain(|seat| client.home.is_seat_of(seat, &location, &client.name(), *room));
        let is_clear =
            seats.iter().any(SavedSeat::is_of_this_terminal) || (client.is_named && seats.len() == 1);
        if is_clear { Vec::new() } else { seats }
    }

    pub(crate) async fn launch(self, client: &Client) -> Result<ActiveGame, Error> {
        let home = &client.home;
        let mut name = client.name();
        let remote = |server| Backend::open(client, client.remote(server));
        let alone =
            || Backend::open(client, ServerLocation::Alone { folder: uuid::Uuid::new_v4().to_string() });
        let (backend, entry) = match self {
            Self::Play(room) if let Some(seat) = running_daily(&room, client) => {
                return Box::pin(Self::Resume(seat, ReachArgs::default()).launch(client)).await;
            }
            Self::New { room, server }
                if room.game == Mode::Daily.into()
                    && let Some(code) = running_daily_on(&server, client).await? =>
            {
                return Box::pin(Self::Join { server, room: code, join_as: JoinAs::Return }.launch(client))
                    .await;
            }
            Self::Play(room) => (alone().await?, EntryRequest::Create(room.for_one())),
            Self::Puzzle { server, code } => {
                let account = client.account(Some(&server))?;
                let offer = puzzle_entry(client, &account, code).await?;
                return Box::pin(Self::Offered(account, offer.into()).launch(client)).await;
            }
            Self::Offered(account, offer) if let Some(seat) = saved_seat_for(&offer, &account, client) => {
                return Box::pin(Self::Resume(seat, ReachArgs::default()).launch(client)).await;
            }
            Self::Offered(account, offer) => {
                name = account.name;
                let backend = match account.location {
                    ServerLocation::Alone { .. } => alone().await?,
                    location => Backend::open(client, location).await?,
                };
                (backend, EntryRequest::Offered(offer, account.token))
            }
            Self::Lesson => (Backend::scratch(home)?, EntryRequest::Lesson),
            Self::Host { room, listen, reach } => {
                let backend =
                    Backend::host(client, listen, reach.public_url.as_ref().map(ToString::to_string)).await?;
                (backend.shared(reach, client)?, EntryRequest::Create(room))
            }
            Self::New { room, server } => (remote(server).await?, EntryRequest::Create(room)),
            Self::Quick { game, server } => (remote(server).await?, EntryRequest::Match(game)),
            Self::Join { server, room, join_as } => {
                let backend = remote(server).await?;
                // Joining with a seated token would take that seat back, so a watcher
                // uses an identity without a seat.
                let seat = home.take_seat(&backend.location, &name, room, join_as == JoinAs::Return)?;
                (backend, EntryRequest::Join { room, seat, watch: join_as == JoinAs::Watch })
            }
            Self::Resume(mut seat, reach) => {
                match (&mut seat.location, &reach.public_url) {
                    (ServerLocation::Hosted { public_url, .. }, Some(url)) => {
                        *public_url = Some(url.to_string())
                    }
                    (_, Some(_)) => return Err(Error::NotHosted),
                    _ => {}
                }
                let file = home.retake_seat(&seat)?.ok_or(Error::NothingToResume)?;
                if !home.is_same_player(&seat.name, &name) {
                    name = seat.name;
                }
                (
                    Backend::open(client, seat.location).await?.shared(reach, client)?,
                    EntryRequest::Resume(seat.room, file),
                )
            }
        };
        ActiveGame::enter(home, backend, name, entry).await
    }
}

/// The way into an attempt at a puzzle, which leaves it to the player to say `ready`.
async fn puzzle_entry(client: &Client, account: &Account, code: RoomCode) -> Result<Offer, Error> {
    let answers =
        client.ask(account, [ClientMessage::Puzzle { puzzle: code.to_string(), page: None }]).await?;
    let begin = answers.sheet()?.offers.into_iter().find(|offer| offer.kind == OfferKind::Begin);
    Ok(Offer { then: None, ..begin.ok_or(Error::OwnPuzzle)? })
}

/// A game on this machine is saved only while it is unfinished.
fn running_daily(room: &NewRoom, client: &Client) -> Option<SavedSeat> {
    let is_daily = |seat: &SavedSeat| {
        matches!(seat.location, ServerLocation::Alone { .. })
            && seat.summary.starts_with(Mode::Daily.name())
            && client.home.is_same_player(&seat.name, &client.name())
    };
    client.home.resumable_seats().into_iter().find(is_daily).filter(|_| room.game == Mode::Daily.into())
}

async fn running_daily_on(server: &ServerUrl, client: &Client) -> Result<Option<RoomCode>, Error> {
    Ok(match client.look_up(Some(server), [ClientMessage::Daily { day: None }]).await?.pop() {
        Some(ServerMessage::Daily(daily)) => daily.room,
        _ => None,
    })
}

fn saved_seat_for(offer: &Offer, account: &Account, client: &Client) -> Option<SavedSeat> {
    let Some(ClientMessage::Join { room, .. }) = &offer.request else { return None };
    let is_own =
        |seat: &SavedSeat| seat.room.to_string() == *room && account.token.as_ref() == Some(&seat.token);
    client.home.resumable_seats().into_iter().find(is_own)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::storage::home::Home;

    #[test]
    fn a_seat_that_another_terminal_left_is_asked_about_also_after_a_rename() {
        let folder = tempfile::tempdir().unwrap();
        let mut client = Client::in_home(Home::in_folder(folder.path()));
        let plan = Plan::from_link("http://127.0.0.1:7878/r/K7QM2XHD").unwrap();
        let Plan::Join { server, room, .. } = plan.clone() else { unreachable!() };
        client.home.leave_seat_of_another_terminal(client.remote(server), &client.name(), room);
        assert_eq!(plan.ambiguous_seats(&client).len(), 1);

        client.home.rename(&client.name(), "renamed").unwrap();
        client.settings.name = Some("renamed".into());
        assert_eq!(plan.ambiguous_seats(&client).len(), 1);
        client.settings.name = Some("a friend".into());
        assert!(plan.ambiguous_seats(&client).is_empty());
    }

    #[test]
    fn going_on_with_a_game_never_takes_the_seat_of_another_player_of_this_home() {
        let folder = tempfile::tempdir().unwrap();
        let client = Client::in_home(Home::in_folder(folder.path()));
        let mut account = client.account(Some(&"127.0.0.1:7878".parse().unwrap())).unwrap();
        client.home.leave_seat_of_another_terminal(
            account.location.clone(),
            "ann",
            "K7QM2XHD".parse().unwrap(),
        );
        let join = ClientMessage::Join { room: "K7QM2XHD".into(), watch: false };
        let offer = Offer { request: Some(join), ..sapper_guide::drop_game(String::new()) };
        assert!(saved_seat_for(&offer, &account, &client).is_none());
        account.token = client.home.resumable_seats().pop().map(|seat| seat.token);
        assert!(saved_seat_for(&offer, &account, &client).is_some());
    }
}
