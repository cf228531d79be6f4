//! Whoever holds a seat.

use sapper_protocol::{PlayerId, Strength};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// A person or bot who holds a seat.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Seated {
    pub(crate) player: PlayerId,
    pub(crate) name: String,
    pub(crate) bot: Option<Strength>,
}

impl Seated {
    pub(crate) fn person(player: PlayerId, name: &str) -> Self {
        Self { player, name: name.into(), bot: None }
    }
}
