//! What passes between the node that a player is connected to and the node that drives their room.
//!
//! Each such player has a WebSocket of their own to the route [`HOP_ROUTE`], which is opened with the
//! secret that the owner has put in the database. Then come a [`crate::room::JoinRequest`] and [`crate::room::Request`]s
//! one way, and [`OwnerMessage`] the other. The player's limits are kept by the first node, so no
//! address is passed on.

mod dial;
mod guide;
mod quick_match;
mod remote;
mod router;
mod serve;

pub(crate) use dial::check_own_address;
pub(crate) use router::RoomRouter;
use sapper_protocol::Refusal;
use serde::{Deserialize, Serialize};
pub(crate) use serve::{is_from_another_node, serve};

use crate::room::{Frame, Mail};

/// Nodes of two releases work together during an upgrade, so what is said under it only grows.
pub(crate) const HOP_ROUTE: &str = "/hop/1";

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OwnerMessage {
    /// With the recency of the ticket, and the first snapshot.
    Entered(u64, Frame),
    Refused(Refusal),
    Mail(Mail),
    Stopped(Refusal),
}
