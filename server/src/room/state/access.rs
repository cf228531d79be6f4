//! Whom a room's host keeps out.

use std::collections::{BTreeMap, BTreeSet};

use sapper_protocol::{ErrorCode, PlayerId, Refusal};
use serde::{Deserialize, Serialize};

/// A room's bans and its lock.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Access {
    /// Each with their name.
    pub(crate) banned: BTreeMap<PlayerId, String>,
    /// While the room is locked: the members that it had then, who may come back.
    pub(crate) admitted: Option<BTreeSet<PlayerId>>,
}

impl Access {
    pub(crate) fn is_open(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn is_locked(&self) -> bool {
        self.admitted.is_some()
    }

    /// Whether `player`, who has no seat, may enter.
    pub(crate) fn check(&self, player: PlayerId) -> Result<(), Refusal> {
        if self.banned.contains_key(&player) {
            Err(ErrorCode::Removed.because("the host keeps you out of this room"))
        } else if self.admitted.as_ref().is_some_and(|admitted| !admitted.contains(&player)) {
            Err(ErrorCode::NotAllowed.because("the host has locked this room; ask them to unlock it"))
        } else {
            Ok(())
        }
    }
}
