//! Each loaded room is an actor: one task owns it, and connections reach it through its inbox.

mod bots;
pub(crate) mod connection;
mod idle;
pub(crate) mod inbox;
mod jobs;
pub(crate) mod loaded;
pub(crate) mod task;
