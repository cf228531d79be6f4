//! What the logs say about an admin command.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An admin command without the names and chat that it was given, since those may be erased.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LoggedCommand {
    pub(crate) verb: String,
    pub(crate) target: Option<LoggedTarget>,
}

/// What a command acts on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LoggedTarget {
    /// A player's id, or the code of a room or a puzzle.
    Id(String),
    /// Personal data, which a server may be set to leave out of its log.
    Network(String),
}

impl fmt::Display for LoggedCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.target {
            Some(LoggedTarget::Id(target) | LoggedTarget::Network(target)) => {
                write!(f, "{} {target}", self.verb)
            }
            None => f.write_str(&self.verb),
        }
    }
}
