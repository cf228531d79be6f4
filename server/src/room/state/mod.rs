//! The part of a room that is stored, and the event log that stores it.

pub(crate) mod access;
pub(crate) mod chat;
pub(crate) mod data;
pub(crate) mod journal;
mod participants;
mod recorder;
pub(crate) mod seated;
