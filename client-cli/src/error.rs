//! Whatever ends the program. Each message names the cause and, where there is one, the way out.

use std::io;

use sapper_games::minesweeper::{DealError, SettingsError, Unsolved};
use sapper_protocol::{Refusal, ReplayError};
use sapper_server::ListenError;
use sapper_server::store::OpenError;

use crate::address::AddressError;
use crate::board_file::BoardFileError;
use crate::home::HomeError;
use crate::net::NetError;
use crate::replay_file::ReplayFileError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Address(#[from] AddressError),
    #[error(transparent)]
    Home(#[from] HomeError),
    #[error(transparent)]
    Net(#[from] NetError),
    #[error("{0}; choose another with --listen")]
    Listen(#[from] ListenError),
    #[error(transparent)]
    Store(#[from] OpenError),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("there is no such game to resume, or it is open in another terminal; `sapper` lists them")]
    NothingToResume,
    #[error("{0}; the game's link names that port, so free it and resume again")]
    Rehost(ListenError),
    #[error(transparent)]
    BoardFile(#[from] BoardFileError),
    #[error(transparent)]
    GameSettings(#[from] SettingsError),
    #[error(transparent)]
    Deal(#[from] DealError),
    #[error(transparent)]
    Unsolved(#[from] Unsolved),
    #[error("a binary MBF file holds one board; for more, use --format mbf-hex")]
    OneBoardOnly,
    #[error("a bot needs a seat, and {0} has only {1} besides yours")]
    NoSeatForBot(&'static str, usize),
    #[error(
        "{0} does not take those flags: tictactoe takes --size and --run, snake --width and --height, and battleship none"
    )]
    StrayFlag(&'static str),
    #[error("name a server with --server, or with `server` in the settings file")]
    NoServer,
    #[error("cancelled")]
    Cancelled,
    #[error(transparent)]
    SettingsFile(#[from] crate::settings::SettingsError),
    #[error(transparent)]
    ReplayFile(#[from] ReplayFileError),
    #[error("the replay cannot be shown: {0}")]
    Replay(#[from] ReplayError),
    #[error("this room's game is unknown to this version of Sapper; upgrade it")]
    UnknownGame,
    #[error(transparent)]
    Terminal(#[from] io::Error),
}
