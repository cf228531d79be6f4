//! Turns a room's changes into snapshots and diffs, and queues them for its connections.

pub(crate) mod audience;
mod feed;
pub(crate) mod guide;
pub(crate) mod mail;
mod patch;
pub(crate) mod publisher;
pub(crate) mod subscribers;
