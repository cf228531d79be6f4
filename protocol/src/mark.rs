//! What a sweeper puts on a cell.

use serde::{Deserialize, Serialize};

/// A sweeper's note on a hidden cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum Mark {
    /// A mine: the cell cannot be opened.
    Flag,
    /// Only a reminder.
    Question,
    /// No mark.
    None,
}
