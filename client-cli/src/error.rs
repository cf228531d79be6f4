//! Errors that end the program. Each message names the cause and, where there is one, the fix.

use std::io::{self, Write};

use sapper_games::minefield::{DealError, Unsolved};
use sapper_games::minesweeper::SettingsError;
use sapper_protocol::ReplayError;

use crate::address::AddressError;
use crate::args::GameArgsError;
use crate::game::board_size::BoardSizeError;
use crate::net::NetError;
use crate::net::hosting::HostingError;
use crate::storage::board_file::BoardFileError;
use crate::storage::home::HomeError;
use crate::storage::replay_file::ReplayFileError;

/// Any error that a command can fail with.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Address(#[from] AddressError),
    #[error(transparent)]
    Home(#[from] HomeError),
    #[error(transparent)]
    Net(#[from] NetError),
    #[error(transparent)]
    Hosting(#[from] HostingError),
    #[error(transparent)]
    GameArgs(#[from] GameArgsError),
    #[error(transparent)]
    OwnBoard(#[from] BoardSizeError),
    #[error("there is no such game to resume, or it is open in another terminal; `sapper` lists them")]
    NothingToResume,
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
    #[error("name a server with --server, or with `server` in the settings file")]
    NoServer,
    #[error("this puzzle is your own; to see how people fare, run: sapper puzzles LINK")]
    OwnPuzzle,
    #[error("--share and --public-url are for a game that was begun with sapper host")]
    NotHosted,
    #[error("that is not a personal link; one looks like https://mines.example.org/#me= and 32 characters")]
    NotPersonal,
    #[error("this machine keeps no replay with that key; if it is from a server, add --server URL")]
    NoLocalReplay,
    #[error("you have finished no round yet")]
    NoRound,
    #[error("cancelled")]
    Cancelled,
    #[error(transparent)]
    SettingsFile(#[from] crate::storage::settings::SettingsError),
    #[error(transparent)]
    ReplayFile(#[from] ReplayFileError),
    #[error("the replay cannot be shown: {0}")]
    Replay(#[from] ReplayError),
    #[error(transparent)]
    Terminal(#[from] io::Error),
}

impl Error {
    /// The error as a sentence. It is sanitised, since it may quote a server.
    pub(crate) fn sentence(&self) -> String {
        crate::game::text::sentence(&sapper_protocol::printable(&self.to_string()))
    }
}

/// Prints an error or a warning on standard error. It is sanitised, since it may quote a server or a file.
pub(crate) fn report(problem: &str) {
    let _ = writeln!(io::stderr(), "sapper: {}", sapper_protocol::printable(problem));
}
