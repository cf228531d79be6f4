//! The commands that change what is stored of a player or a room, wherever that is.

use std::collections::BTreeMap;

use sapper_protocol::{PlayerId, PuzzleChange, RoomCode};

use super::{Admin, AdminError, ERASED_NAME, Order};
use crate::net::Kick;
use crate::room::{RoomOrder, RoomReport};
use crate::store::Restriction;

impl Admin<'_> {
    /// The player keeps `name` until that restriction is lifted.
    pub(crate) async fn rename(self, player: PlayerId, name: &str) -> Result<(), AdminError> {
        self.store.restrict(Restriction::Name, &player.to_string(), name).await?;
        self.order(Order::Reload).await?;
        self.order(Order::Kick(player, Kick::Renamed)).await?;
        self.store.rename_in_lists(player, name).await?;
        let rooms = Vec::from_iter(self.store.rooms_mentioning(player).await?);
        let reports = self.order_rooms(&rooms, &RoomOrder::Rename { player, name: name.into() }).await?;
        self.store.rename_in_rounds(player, player, name).await?;
        self.order(Order::ForgetReplays).await?;
        check_obeyed(&rooms, &reports)
    }

    /// The others keep their games, with a nameless stand-in whose seat nobody can take. Returns whether the
    /// player was known at all.
    pub(crate) async fn erase(self, player: PlayerId) -> Result<bool, AdminError> {
        let stand_in = PlayerId::from_number(rand::random_range(u64::from(u32::MAX)..u64::MAX));
        self.order(Order::Kick(player, Kick::Erased)).await?;
        // Rooms come first, since a round that ends meanwhile moves from there to the archive.
        let rooms = Vec::from_iter(self.store.rooms_mentioning(player).await?);
        let reports = self.order_rooms(&rooms, &RoomOrder::Erase { player, stand_in }).await?;
        let own = reports.iter().filter(|(_, report)| report.people == [stand_in]);
        self.close_rooms(&own.map(|(&code, _)| code).collect::<Vec<_>>()).await?;

        for code in self.store.puzzles_of(player).await? {
            self.store.archive.change_puzzle(code, PuzzleChange::Delete).await?;
        }
        let is_named = !self.store.archive.names([player].into()).await?.is_empty();
        let rounds = self.store.rename_in_rounds(player, stand_in, ERASED_NAME).await?;
        self.store.delete_records(player).await?;
        self.order(Order::ForgetReplays).await?;
        check_obeyed(&rooms, &reports).map(|()| is_named || rounds > 0 || !rooms.is_empty())
    }

    /// Deletes the rooms. Their finished rounds stay.
    pub(crate) async fn close_rooms(self, codes: &[RoomCode]) -> Result<(), AdminError> {
        for &code in codes {
            self.store.delete_room(code).await?;
        }
        self.order_rooms(codes, &RoomOrder::Close).await?;
        Ok(self.store.purge_journals().await?)
    }
}

fn check_obeyed(rooms: &[RoomCode], reports: &BTreeMap<RoomCode, RoomReport>) -> Result<(), AdminError> {
    rooms.iter().find(|code| !reports.contains_key(code)).map_or(Ok(()), |&code| Err(AdminError::Room(code)))
}
