//! The commands of `sapper-server admin`.

use std::fmt::Display;

use sapper_protocol::{PlayerId, RoomCode};

use crate::admin::{BanTarget, LoggedCommand, LoggedTarget};

#[derive(Debug, clap::Args)]
pub(in crate::cli) struct AdminArgs {
    #[command(subcommand)]
    pub(super) command: Command,

    /// Print JSON
    #[arg(long, global = true)]
    pub(super) json: bool,
}

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    /// List the stored rooms, and who is connected to each
    Rooms,
    /// List everyone who is connected, with their address
    Who,
    /// Find the ids of the players whose name contains NAME
    Find { name: String },
    /// Show a room's chat
    Chat { code: RoomCode },
    /// List what players have reported
    Reports,
    /// List the bans, the forced names and the unranked players
    Restrictions,
    /// List the latest admin commands
    Log,
    /// Give a player a name that they cannot change, also in old rounds and replays
    Rename {
        #[arg(value_parser = person)]
        player: PlayerId,
        name: String,
    },
    /// Disconnect a player, an address or a network, and refuse them from now on
    Ban { target: BanTarget },
    /// Undo a ban
    Unban { target: BanTarget },
    /// Keep a player off every ranking
    Unrank { player: PlayerId },
    /// Undo rename and unrank: the player chooses their name again, and is ranked
    Pardon { player: PlayerId },
    /// Send everyone out of a room, and delete it
    Close { code: RoomCode },
    /// Remove the lines of a room's chat that contain TEXT
    RemoveChat {
        code: RoomCode,
        #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
        text: String,
    },
    /// Delete a puzzle, with its ranking and its replays
    RemovePuzzle { code: RoomCode },
    /// Delete the reports about a player, a puzzle or a room
    Dismiss {
        #[arg(value_parser = report_target)]
        target: String,
    },
    /// Print all that is stored about a player
    Export { player: PlayerId },
    /// Erase a player's name, chat, puzzles and records. It cannot be undone
    Erase {
        #[arg(value_parser = person)]
        player: PlayerId,
    },
}

impl Command {
    pub(super) fn for_log(&self) -> LoggedCommand {
        let id = |target: &dyn Display| Some(LoggedTarget::Id(target.to_string()));
        let banned = |target: &BanTarget| match target {
            BanTarget::Player(player) => id(player),
            BanTarget::Network(network) => Some(LoggedTarget::Network(network.to_string())),
        };
        let (verb, target) = match self {
            Self::Rooms => ("rooms", None),
            Self::Who => ("who", None),
            Self::Find { .. } => ("find", None),
            Self::Chat { code } => ("chat", id(code)),
            Self::Reports => ("reports", None),
            Self::Restrictions => ("restrictions", None),
            Self::Log => ("log", None),
            Self::Rename { player, .. } => ("rename", id(player)),
            Self::Ban { target } => ("ban", banned(target)),
            Self::Unban { target } => ("unban", banned(target)),
            Self::Unrank { player } => ("unrank", id(player)),
            Self::Pardon { player } => ("pardon", id(player)),
            Self::Close { code } => ("close", id(code)),
            Self::RemoveChat { code, .. } => ("remove-chat", id(code)),
            Self::RemovePuzzle { code } => ("remove-puzzle", id(code)),
            Self::Dismiss { target } => ("dismiss", id(target)),
            Self::Export { player } => ("export", id(player)),
            Self::Erase { player } => ("erase", id(player)),
        };
        LoggedCommand { verb: verb.into(), target }
    }
}

/// Bots and the author of the starter puzzles have small numbers for ids, and are the same in every room.
fn person(text: &str) -> Result<PlayerId, &'static str> {
    text.parse()
        .ok()
        .filter(|&player| player > PlayerId::from_number(u64::MAX))
        .ok_or("give a person's id from `admin find`")
}

/// An id or a code, spelled as the store spells it.
fn report_target(text: &str) -> Result<String, &'static str> {
    let player = text.parse::<PlayerId>().map(|player| player.to_string());
    let target = player.or_else(|_| text.parse::<RoomCode>().map(|code| code.to_string()));
    target.map_err(|_| "give a player's id or a code from `admin reports`")
}
