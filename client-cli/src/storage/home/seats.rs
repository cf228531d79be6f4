//! Which player this process is.
//!
//! A server and a name have numbered identities, each a token. A process locks the one that it
//! uses in a room, so a second terminal with the same name takes the next and is another player.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sapper_protocol::{RoomCode, Token};
use serde::{Deserialize, Serialize};

use super::identities::{key, token_at};
use super::{Home, HomeError, unwritable, write_private};
use crate::address::ServerUrl;

/// Which server a room is on, and how to get to it again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ServerLocation {
    Remote { server: ServerUrl, ca: Option<PathBuf> },
    Hosted { listen: SocketAddr, public_url: Option<String> },
    Alone { folder: String },
}

/// A seat as it is remembered between runs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedSeat {
    #[serde(rename = "place")]
    pub(crate) location: ServerLocation,
    pub(crate) room: RoomCode,
    pub(crate) name: String,
    pub(crate) token: Token,
    /// What the menu says of the game.
    pub(crate) summary: String,
    identity: u32,
    terminal: u32,
}

/// An exclusive lock on one identity in one room, held until it is dropped.
#[derive(Debug)]
pub(crate) struct SeatFile {
    path: PathBuf,
    identity: u32,
    identity_path: PathBuf,
    filed_name: String,
    _lock: File,
}

impl Home {
    /// The seats that no running process holds: this terminal's first, and then the most recent first.
    pub(crate) fn resumable_seats(&self) -> Vec<SavedSeat> {
        self.seats().into_iter().filter(|seat| matches!(self.retake_seat(seat), Ok(Some(_)))).collect()
    }

    /// A server that a running process hosts for a game with a seat in this home. One on `port` is preferred.
    pub(crate) fn hosted_now(&self, port: u16) -> Option<ServerLocation> {
        let in_use = self.seats().into_iter().filter(|seat| matches!(self.retake_seat(seat), Ok(None)));
        let hosted = in_use.filter_map(|seat| match seat.location {
            ServerLocation::Hosted { listen, .. } => Some((listen.port() == port, seat.location)),
            _ => None,
        });
        hosted.max_by_key(|(is_on_port, _)| *is_on_port).map(|(_, location)| location)
    }

    /// Forgets the seats that this home has saved on a server, once another player takes `name` there.
    pub(crate) fn forget_seats(&self, token: &Token) {
        for seat in self.seats().iter().filter(|seat| seat.token == *token) {
            if let Ok(Some(file)) = self.retake_seat(seat) {
                file.forget();
            }
        }
    }

    fn seats(&self) -> Vec<SavedSeat> {
        let files =
            fs::read_dir(self.data.join("seats")).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut seats: Vec<(SavedSeat, SystemTime)> = files
            .filter(|path| path.extension().is_some_and(|ending| ending == "json"))
            .filter_map(|path| Some((read_seat(&path)?, fs::metadata(&path).ok()?.modified().ok()?)))
            .collect();
        seats.sort_by_key(|(seat, modified)| Reverse((seat.is_of_this_terminal(), *modified)));
        seats.into_iter().map(|(seat, _)| seat).collect()
    }

    /// Whether `name` left `seat` in that room, also under an earlier name.
    pub(crate) fn is_seat_of(
        &self,
        seat: &SavedSeat,
        location: &ServerLocation,
        name: &str,
        room: RoomCode,
    ) -> bool {
        seat.room == room && key(&seat.location) == key(location) && self.is_same_player(&seat.name, name)
    }

    /// Locks the first identity of `name` that has no seat in `room`. With `may_return`, an identity that has
    /// a saved seat there is tried first.
    pub(crate) fn take_seat(
        &self,
        location: &ServerLocation,
        name: &str,
        room: RoomCode,
        may_return: bool,
    ) -> Result<SeatFile, HomeError> {
        let seats = self.seats().into_iter().filter(|seat| self.is_seat_of(seat, location, name, room));
        let seated: Vec<u32> = seats.map(|seat| seat.identity).collect();
        let earlier = seated.iter().copied().filter(|_| may_return);
        let mut identities = earlier.chain((0..).filter(|identity| !seated.contains(identity)));
        loop {
            if let Some(file) = self.lock_seat(location, name, room, identities.next().unwrap_or_default())? {
                return Ok(file);
            }
        }
    }

    /// `None` if another process has taken it meanwhile.
    pub(crate) fn retake_seat(&self, seat: &SavedSeat) -> Result<Option<SeatFile>, HomeError> {
        self.lock_seat(&seat.location, &seat.name, seat.room, seat.identity)
    }

    fn lock_seat(
        &self,
        location: &ServerLocation,
        name: &str,
        room: RoomCode,
        identity: u32,
    ) -> Result<Option<SeatFile>, HomeError> {
        let stem = self.identity_stem(location, name, identity);
        let path = self.folder("seats")?.join(format!("{room}-{stem}.json"));
        let identity_path = self.folder("tokens")?.join(stem);
        Ok(try_lock(&path)?.map(|lock| SeatFile {
            path,
            identity,
            identity_path,
            filed_name: self.filed_name(name),
            _lock: lock,
        }))
    }
}

impl SavedSeat {
    pub(crate) fn is_of_this_terminal(&self) -> bool {
        self.terminal == terminal()
    }
}

impl SeatFile {
    /// The token of this seat, or else of its identity.
    pub(crate) fn token(&self) -> Result<Token, HomeError> {
        read_seat(&self.path).map_or_else(|| token_at(&self.identity_path), |seat| Ok(seat.token))
    }

    pub(crate) fn save(
        &self,
        location: ServerLocation,
        room: RoomCode,
        token: Token,
        summary: String,
    ) -> Result<(), HomeError> {
        let seat = SavedSeat {
            location,
            room,
            name: self.filed_name.clone(),
            token,
            summary,
            identity: self.identity,
            terminal: terminal(),
        };
        let json = serde_json::to_vec(&seat).map_err(|error| unwritable(&self.path)(error.into()))?;
        write_private(&self.path, &json)
    }

    /// Deletes the saved seat. A failure is ignored, since the seat then merely stays in the menu.
    pub(crate) fn forget(&self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl Drop for SeatFile {
    fn drop(&mut self) {
        if !self.path.exists() {
            let _ = fs::remove_file(self.path.with_extension("lock"));
        }
    }
}

fn read_seat(path: &Path) -> Option<SavedSeat> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// Locks a separate file, because saving replaces the seat's file.
fn try_lock(seat: &Path) -> Result<Option<File>, HomeError> {
    let path = seat.with_extension("lock");
    let file = super::open_private(&path).map_err(unwritable(&path))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) => Err(HomeError::Unwritable { path, cause }),
    }
}

/// The parent shell's process id. It lets two terminals with the same name each find their own seat again.
fn terminal() -> u32 {
    #[cfg(unix)]
    return std::os::unix::process::parent_id();
    #[cfg(not(unix))]
    0
}

#[cfg(test)]
impl Home {
    pub(crate) fn leave_seat_of_another_terminal(
        &self,
        location: ServerLocation,
        name: &str,
        room: RoomCode,
    ) {
        let file = self.take_seat(&location, name, room, false).unwrap();
        file.save(location, room, Token::generate(), String::new()).unwrap();
        let seat = SavedSeat { terminal: terminal() + 1, ..read_seat(&file.path).unwrap() };
        fs::write(&file.path, serde_json::to_vec(&seat).unwrap()).unwrap();
    }
}
