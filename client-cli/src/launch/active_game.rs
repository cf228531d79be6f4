//! One sitting at a game: entering its room, remembering the seat, and tidying up afterwards.

use sapper_protocol::minesweeper::cell;
use sapper_protocol::{ClientMessage, GameSettings, Phase, Role, RoomCode, Token};

use super::backend::Venue;
use crate::error::Error;
use crate::game::new_room::NewRoom;
use crate::game::view::Seen;
use crate::game::{story, tutorial};
use crate::net::{Connection, Link, NetError, Session};
use crate::storage::home::{Home, Place, SeatFile};

pub(super) enum Entrance {
    Create(NewRoom),
    Match(Option<GameSettings>),
    Lesson,
    Join {
        room: RoomCode,
        seat: SeatFile,
        watch: bool,
    },
    /// Only into the seat that we hold, never into another.
    Resume(RoomCode, SeatFile),
}

pub(crate) struct Sitting {
    pub(crate) session: Session,
    venue: Venue,
    name: String,
    token: Token,
    seat: Option<SeatFile>,
}

impl Sitting {
    pub(super) async fn enter(
        home: &Home,
        venue: Venue,
        name: String,
        entrance: Entrance,
    ) -> Result<Self, Error> {
        let token = match entrance.seat() {
            Some(seat) => seat.token(),
            None => home.first_token(&venue.place, &name)?,
        };
        let (session, token) = match connect(&venue, &name, token, &entrance).await {
            Ok(entered) => entered,
            Err(error) => {
                let is_gone = matches!(&error, Error::Net(error) if error.is_seat_gone());
                entrance.seat().filter(|_| is_gone).into_iter().for_each(SeatFile::forget);
                venue.close(is_gone || entrance.seat().is_none()).await;
                return Err(error);
            }
        };
        let seat = match entrance {
            Entrance::Join { seat, .. } | Entrance::Resume(_, seat) => Some(seat),
            Entrance::Lesson => None,
            _ => Some(home.take_seat(&venue.place, &name, session.seen.code(), false)?),
        };
        if let Place::Remote { server, .. } = &venue.place {
            home.keep_last_server(server)?;
        }
        let game = Self { session, venue, name, token, seat };
        game.remember(game.session.seen.game().role != Role::Watcher)?;
        Ok(game)
    }

    /// Stops any server of our own, and returns what to tell the player.
    pub(crate) async fn finish(self) -> Result<Vec<String>, Error> {
        let seen = &self.session.seen;
        let is_alone = seen.room().members.len() == 1 && !seen.is_laying();
        let has_marks =
            seen.field().cells().iter().any(|&shown| matches!(shown, cell::FLAG | cell::QUESTION));
        let is_idle =
            is_alone && (seen.game().phase == Phase::Over || (seen.game().clock.is_none() && !has_marks));
        let is_done = seen.is_lesson || (is_idle && matches!(self.venue.place, Place::Alone { .. }));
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

impl Entrance {
    fn seat(&self) -> Option<&SeatFile> {
        match self {
            Self::Join { seat, .. } | Self::Resume(_, seat) => Some(seat),
            Self::Create(_) | Self::Match(_) | Self::Lesson => None,
        }
    }
}

async fn connect(
    venue: &Venue,
    name: &str,
    token: Option<Token>,
    entrance: &Entrance,
) -> Result<(Session, Token), Error> {
    let mut connection = Connection::open(venue.route.clone(), name, token).await?;
    // Kept before the seat is taken, so that a crash in between cannot lock us out of it.
    entrance.seat().map(|seat| seat.keep_token(&connection.token)).transpose()?;
    let snapshot = match entrance {
        Entrance::Create(NewRoom { game, bots, is_public }) => {
            let created =
                connection.enter(ClientMessage::Create { game: game.clone(), public: *is_public }).await?;
            for &strength in bots {
                connection.ask(ClientMessage::AddBot { strength }).await?;
            }
            if bots.is_empty() { created } else { connection.come_back(created.room).await? }
        }
        Entrance::Match(game) => connection.enter(ClientMessage::QuickMatch { game: game.clone() }).await?,
        Entrance::Lesson => {
            connection.enter(ClientMessage::Create { game: tutorial::settings(), public: false }).await?
        }
        &Entrance::Join { room, watch, .. } => {
            connection.enter(ClientMessage::Join { room: room.to_string(), watch }).await?
        }
        Entrance::Resume(room, _) => Some(connection.come_back(*room).await?)
            .filter(|snapshot| snapshot.state.game.role != Role::Watcher)
            .ok_or_else(NetError::seat_lost)?,
    };
    let (token, server) = (connection.token.clone(), venue.public_address(connection.public_url.as_deref()));
    let link = Link::start(connection, snapshot.room);
    let mut seen = Seen::new(token.player(), server, snapshot).map_err(NetError::from)?;
    seen.is_lesson = matches!(entrance, Entrance::Lesson);
    seen.is_hosted_here = matches!(venue.place, Place::Hosted { .. });
    Ok((Session::new(link, seen), token))
}
