//! The lifecycle of one game: entering its room, saving the seat, and cleaning up afterwards.

use sapper_guide::Offer;
use sapper_protocol::minesweeper::cell;
use sapper_protocol::{ClientMessage, GameSettings, Phase, Role, RoomCode, Token};

use super::backend::Backend;
use crate::client::Account;
use crate::error::Error;
use crate::game::new_room::NewRoom;
use crate::game::text;
use crate::game::view::RoomView;
use crate::net::tunnel::TunnelStatus;
use crate::net::{Connection, Link, NetError, Route, Session};
use crate::storage::home::{Home, SeatFile, ServerLocation};

/// How to enter a room.
pub(super) enum EntryRequest {
    Create(NewRoom),
    /// Takes an offer that makes a room, as the player with that token.
    Offered(Box<Offer>, Option<Token>),
    Match(Option<GameSettings>),
    Lesson,
    Join {
        room: RoomCode,
        seat: SeatFile,
        watch: bool,
    },
    /// Returns to the seat that we hold, and fails rather than take another.
    Resume(RoomCode, SeatFile),
}

/// A game in progress: the session, the server that it runs on, and the seat to save.
pub(crate) struct ActiveGame {
    pub(crate) session: Session,
    backend: Backend,
    name: String,
    token: Token,
    seat: Option<SeatFile>,
}

impl ActiveGame {
    pub(super) async fn enter(
        home: &Home,
        backend: Backend,
        name: String,
        entry: EntryRequest,
    ) -> Result<Self, Error> {
        let token = match (entry.seat(), &entry) {
            (Some(seat), _) => Some(seat.token()?),
            (_, EntryRequest::Offered(_, Some(token))) => Some(token.clone()),
            _ => Some(home.first_token(&backend.location, &name)?),
        };
        let (session, token) = match connect(&backend, &name, token, &entry).await {
            Ok(entered) => entered,
            Err(error) => {
                let is_gone = matches!(&error, Error::Net(error) if error.is_seat_gone());
                if is_gone && let Some(seat) = entry.seat() {
                    seat.forget();
                }
                backend.close(is_gone || entry.seat().is_none()).await;
                return Err(error);
            }
        };
        let seat = match entry {
            EntryRequest::Join { seat, .. } | EntryRequest::Resume(_, seat) => Some(seat),
            EntryRequest::Lesson => None,
            _ => Some(home.take_seat(&backend.location, &name, session.view.code(), false)?),
        };
        if let ServerLocation::Remote { server, .. } = &backend.location {
            home.keep_last_server(server)?;
        }
        let game = Self { session, backend, name, token, seat };
        game.remember(game.session.view.game().role != Role::Watcher)?;
        Ok(game)
    }

    pub(crate) fn account(&self) -> Account {
        Account {
            location: self.backend.location.clone(),
            name: self.name.clone(),
            token: Some(self.token.clone()),
        }
    }

    /// How an author who is back in the editor gets to the page of the puzzle that they have just published.
    pub(crate) fn way_to_results(&self, puzzle: RoomCode) -> Option<String> {
        let view = &self.session.view;
        // The author's identity is filed under the address that was dialled, which may not be the public one.
        let server = match &self.backend.location {
            ServerLocation::Remote { server, .. } => Some(server),
            _ => view.server.as_ref(),
        };
        let link = server.map(|server| format!(" {server}/p/{puzzle}")).unwrap_or_default();
        view.is_drawing().then(|| format!("Published. For its results, run: sapper puzzles{link}"))
    }

    /// Stops any server of our own, and returns what to tell the player.
    pub(crate) async fn finish(self) -> Result<Vec<String>, Error> {
        let view = &self.session.view;
        let is_alone = view.room().members.len() == 1 && view.game().phase != Phase::Laying;
        let is_puzzle = view.minesweeper().is_some_and(|state| state.puzzle.is_some());
        let has_marks =
            view.field().cells().iter().any(|&shown| matches!(shown, cell::FLAG | cell::QUESTION));
        let is_idle =
            is_alone && (view.game().phase == Phase::Over || (view.game().clock.is_none() && !has_marks));
        let is_done = view.is_lesson()
            || (is_idle && (is_puzzle || matches!(self.backend.location, ServerLocation::Alone { .. })));
        let keeps_seat = !(is_done || self.session.has_left || view.game().role == Role::Watcher);
        self.remember(keeps_seat)?;
        let mut farewell = Vec::new();
        if keeps_seat {
            farewell.push(format!("Your game is saved. To go on: sapper resume {}", view.code()));
        }
        if keeps_seat && matches!(self.backend.location, ServerLocation::Hosted { .. }) {
            let has_tunnel = view.sharing.as_ref().is_some_and(|sharing| sharing.tunnel != TunnelStatus::Off);
            farewell.push(
                if has_tunnel {
                    "Add --share for a new link, since a tunnel's address changes."
                } else {
                    "The link works again as soon as you do."
                }
                .into(),
            );
        }
        drop(self.session);
        self.backend.close(!keeps_seat).await;
        Ok(farewell)
    }

    fn remember(&self, keeps_seat: bool) -> Result<(), Error> {
        let view = &self.session.view;
        match &self.seat {
            Some(seat) if keeps_seat => {
                seat.save(
                    self.backend.location.clone(),
                    view.code(),
                    self.token.clone(),
                    text::summary(view),
                )?;
            }
            Some(seat) => seat.forget(),
            None => {}
        }
        Ok(())
    }
}

impl EntryRequest {
    fn seat(&self) -> Option<&SeatFile> {
        match self {
            Self::Join { seat, .. } | Self::Resume(_, seat) => Some(seat),
            Self::Create(_) | Self::Offered(..) | Self::Match(_) | Self::Lesson => None,
        }
    }
}

async fn connect(
    backend: &Backend,
    name: &str,
    token: Option<Token>,
    entry: &EntryRequest,
) -> Result<(Session, Token), Error> {
    let mut connection = Connection::open(backend.route.clone(), name, token).await?;

    let snapshot = match entry {
        EntryRequest::Create(NewRoom { game, bots, is_public, .. }) => {
            let created =
                connection.enter(ClientMessage::Create { game: game.clone(), public: *is_public }).await?;
            for &strength in bots {
                connection.ask(ClientMessage::AddBot { strength }).await?;
            }
            if bots.is_empty() { created } else { connection.come_back(created.room).await? }
        }
        EntryRequest::Offered(offer, _) => {
            let created = connection.enter(offer.request.clone().ok_or(Error::Cancelled)?).await?;
            match offer.then.clone() {
                Some(next) => {
                    connection.ask(next).await?;
                    connection.come_back(created.room).await?
                }
                None => created,
            }
        }
        EntryRequest::Match(game) => {
            connection.enter(ClientMessage::QuickMatch { game: game.clone() }).await?
        }
        EntryRequest::Lesson => {
            connection.enter(ClientMessage::Create { game: sapper_guide::lesson(), public: false }).await?
        }
        &EntryRequest::Join { room, watch, .. } => {
            connection.enter(ClientMessage::Join { room: room.to_string(), watch }).await?
        }
        EntryRequest::Resume(room, _) => Some(connection.come_back(*room).await?)
            .filter(|snapshot| snapshot.state.game.role != Role::Watcher)
            .ok_or_else(|| {
                NetError::seat_lost(connection.public_address().map(|server| server.invite_link(*room)))
            })?,
    };
    let token = connection.token.clone();
    let server = connection.public_address();
    let link = Link::start(connection, snapshot.room);
    let view = RoomView::new(token.player(), server, snapshot).map_err(NetError::from)?;

    let host = if let Route::Hosted(host) = &backend.route { Some(host.clone()) } else { None };
    Ok((Session::new(link, view, host), token))
}
