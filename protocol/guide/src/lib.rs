//! What a player is told about a room, and which actions they are offered.
//!
//! [`guide`] decides both from the player's own view, so it cannot leak a secret. The terminal client
//! calls it on its replica. The page gets the result from its server.
//!
//! This crate is a part of Sapper's programs, and any release may change it.

mod games;
mod model;
pub mod phrases;
mod room;
#[cfg(test)]
mod schema;
mod seal;
mod view;

pub use games::minesweeper::analysis;
pub use model::{
    Choice, Confirmation, Countdown, Guide, Line, Note, Offer, OfferKind, RosterEntry, Tone, Tool, ToolKind,
};
pub use room::guide;
pub use seal::{SealCheck, SealWitness};
pub use view::MemberView;
