//! What a player is told about a room, and which actions they are offered.
//!
//! [`guide`] decides both from the player's own view, so it cannot leak a secret. The terminal client
//! calls it on its replica. The page gets the result from its server.
//!
//! [`sheet`] does the same for the answer to a look-up.
//!
//! This crate is a part of Sapper's programs, and any release may change it.

mod games;
mod model;
pub mod phrases;
mod room;
#[cfg(test)]
mod schema;
mod seal;
mod sheets;
mod view;

pub use games::minesweeper::analysis;
pub use games::minesweeper::lesson::lesson;
pub use model::{
    Choice, Concealed, Confirmation, Countdown, Field, FieldInput, Guide, LessonMove, LessonStep, Line,
    MineDisplay, Note, Offer, OfferKind, Picture, Plot, RosterEntry, Row, Section, Share, Sheet, Tone, Tool,
    ToolKind,
};
pub use room::guide;
pub use seal::{SealCheck, SealWitness};
pub use sheets::{Reader, ago, blank_draft, drop_game, puzzle_facts, puzzle_title, results, sheet};
pub use view::MemberView;
