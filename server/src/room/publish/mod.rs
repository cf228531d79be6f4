//! Turns a room's changes into snapshots and diffs, and queues them for its connections.

mod feed;
pub(crate) mod guide;
pub(crate) mod mail;
pub(crate) mod subscribers;
