//! Logs who enters a room, who is refused, and what admins do. A flood of refusals cannot flood the log.

use std::net::IpAddr;
use std::sync::Mutex;
use std::time::Duration;

use sapper_protocol::{PlayerId, RoomCode};

use crate::admin::{LoggedCommand, LoggedTarget};
use crate::token_bucket::TokenBucket;
use crate::{Config, lock};

const REFUSALS_PER_SECOND: u32 = 20;

/// Players appear by their ids, so that an erased name is in no log.
pub(crate) struct AccessLog {
    has_addresses: bool,
    refusals: Mutex<TokenBucket>,
}

impl AccessLog {
    pub(crate) fn new(config: &Config) -> Self {
        let refusals =
            TokenBucket::new(REFUSALS_PER_SECOND, Duration::from_secs(1), 10 * REFUSALS_PER_SECOND);
        Self { has_addresses: !config.no_log_addresses, refusals: refusals.into() }
    }

    pub(super) fn entered(&self, player: PlayerId, address: IpAddr, room: Option<RoomCode>) {
        tracing::info!(%player, address = self.has_addresses.then(|| display(address)), room = room.map(display), "entered a room");
    }

    pub(crate) fn admin_command(&self, command: &LoggedCommand) {
        let command = match command.target {
            Some(LoggedTarget::Network(_)) if !self.has_addresses => command.verb.clone(),
            _ => command.to_string(),
        };
        tracing::info!(command, "admin command");
    }

    pub(super) fn refused(&self, player: Option<PlayerId>, address: IpAddr, why: impl std::fmt::Debug) {
        if lock(&self.refusals).spend() {
            tracing::info!(
                player = player.map(display),
                address = self.has_addresses.then(|| display(address)),
                ?why,
                "refused"
            );
        }
    }
}
