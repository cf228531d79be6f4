//! What the client keeps on disk: its home folder, its settings, and board and replay files.

pub(crate) mod board_file;
pub(crate) mod home;
pub(crate) mod replay_file;
pub(crate) mod saving;
pub(crate) mod settings;
