//! Whoever holds a seat.

use sapper_protocol::{PlayerId, Strength};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Seated {
    pub(super) player: PlayerId,
    pub(super) name: String,
    pub(super) bot: Option<Strength>,
}

impl Seated {
    pub(super) fn person(player: PlayerId, name: &str) -> Self {
        Self { player, name: name.into(), bot: None }
    }
}
