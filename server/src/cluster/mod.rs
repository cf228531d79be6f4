//! Proxying between the node that a player is connected to and the node that owns their room.
//!
//! Each proxied player has their own WebSocket (a hop) to [`HOP_ROUTE`], authenticated with the secret that
//! the owner stored in the database. The player's node sends a [`crate::room::JoinRequest`] and then
//! [`crate::room::Request`]s, and the owner sends [`OwnerMessage`]s. The player's node enforces the rate
//! limits, and forwards only a hash of their IP address.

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

/// Two releases run side by side during a rolling upgrade, so this route's messages may only be extended.
pub(crate) const HOP_ROUTE: &str = "/hop/1";

/// What a room's owner sends to the node that proxies a player.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OwnerMessage {
    /// The player has joined. Holds the recency of their `ConnectionId`, and the first snapshot.
    Entered(u64, Frame),
    Refused(Refusal),
    Mail(Mail),
    Stopped(Refusal),
}
