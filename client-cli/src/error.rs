//! Whatever ends the program. Each message names the cause and, where there is one, the way out.

use std::io;

use sapper_protocol::Refusal;
use sapper_server::ListenError;
use sapper_server::store::OpenError;

use crate::address::AddressError;
use crate::home::HomeError;
use crate::net::NetError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Address(#[from] AddressError),
    #[error(transparent)]
    Home(#[from] HomeError),
    #[error(transparent)]
    Net(#[from] NetError),
    #[error(transparent)]
    Listen(#[from] ListenError),
    #[error(transparent)]
    Store(#[from] OpenError),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("there is no such game to resume, or it is open in another terminal; `sapper` lists them")]
    NothingToResume,
    #[error("a duel needs two; run `sapper host` and send the link to a friend")]
    NoOpponent,
    #[error("this room's game is unknown to this version of Sapper; upgrade it")]
    UnknownGame,
    #[error(transparent)]
    Terminal(#[from] io::Error),
}
