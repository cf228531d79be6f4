//! What passes between the node that a player is connected to and the node that drives their room.
//!
//! Each such player has a WebSocket of their own to the route [`HOP_ROUTE`], which is opened with the
//! secret that the owner has put in the database. Then come a [`Knock`] and [`super::Request`]s
//! one way, and [`Relayed`] the other. The player's limits are kept by the first node, so no
//! address is passed on.

pub(super) mod dial;

use sapper_protocol::{Refusal, RoomCode};
use serde::{Deserialize, Serialize};

use super::{Frame, Intent, Mail, Visitor};

/// Nodes of two releases work together during an upgrade, so what is said under it only grows.
pub(crate) const HOP_ROUTE: &str = "/hop/1";

/// A wish to enter a room.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Knock {
    pub(super) room: RoomCode,
    pub(super) visitor: Visitor,
    pub(super) intent: Intent,
    /// For someone whose room has stopped: the recency of their ticket, which yields to any issued since.
    pub(super) earlier: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Relayed {
    /// With the recency of the ticket, and the first snapshot.
    Entered(u64, Frame),
    Refused(Refusal),
    Mail(Mail),
    Stopped(Refusal),
}
