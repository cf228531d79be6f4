//! What the player sees: the full-screen client, plain mode, and the menu that both show.

pub(crate) mod frontend;
pub(crate) mod identity;
pub(crate) mod menu;
pub(crate) mod navigate;
pub(crate) mod plain;
pub(crate) mod play;
mod tui;
