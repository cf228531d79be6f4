//! A member's view on the wire, and a client's copy of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Board, BoardError, Patch, RoomCode, Run, State, merge};

/// A member's whole view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Snapshot {
    /// The room.
    pub room: RoomCode,
    /// The next diff has this number plus one.
    pub seq: u64,
    /// Everything but the boards.
    pub state: State,
    /// The boards, by name.
    pub boards: BTreeMap<String, Board>,
}

/// One change to a member's view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Diff {
    /// One more than that of the snapshot or diff before it.
    pub seq: u64,
    /// A merge patch of the state.
    #[serde(default, skip_serializing_if = "Patch::is_empty")]
    pub state: Patch,
    /// The changed cells of each board that has any.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub cells: BTreeMap<String, Vec<Run>>,
}

/// Why a diff does not fit a replica. A fresh `join` mends any of them.
#[derive(Debug, thiserror::Error)]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum ReplicaError {
    /// A diff was missed or came twice.
    #[error("diff {got} does not follow {last}")]
    OutOfOrder {
        /// The replica's number.
        last: u64,
        /// The diff's number.
        got: u64,
    },
    /// The diff names a board that the view lacks.
    #[error("the diff names an unknown board")]
    UnknownBoard,
    /// The cells do not fit their board.
    #[error(transparent)]
    Cells(#[from] BoardError),
    /// The patched state is not a state.
    #[error("the diff breaks the state: {0}")]
    State(#[from] serde_json::Error),
}

/// A client's copy of its view: a snapshot with the diffs since then applied.
///
/// ```
/// use sapper_protocol::Replica;
/// use serde_json::{from_value, json};
///
/// let state = json!({"kind": "tictactoe", "run": 3, "phase": "playing", "round": 1, "role": "watcher",
///     "members": {}, "now_ms": 0});
/// let boards = json!({"grid": {"width": 3, "height": 3, "rows": ["...", "...", "..."]}});
/// let snapshot = json!({"room": "K7QM2XHD", "seq": 7, "state": state, "boards": boards});
///
/// let mut replica = Replica::new(from_value(snapshot)?);
/// replica.apply(&from_value(json!({"seq": 8, "cells": {"grid": [[1, 1, "X"]]}}))?)?;
/// assert_eq!(replica.view().boards["grid"].rows()[1], ".X.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replica {
    view: Snapshot,
    /// Patches apply to JSON, and the typed state is read from the result.
    json: Map<String, Value>,
}

impl Replica {
    /// Begins at `snapshot`.
    pub fn new(snapshot: Snapshot) -> Self {
        Self { json: merge::object(&snapshot.state), view: snapshot }
    }

    /// The view as it stands.
    pub fn view(&self) -> &Snapshot {
        &self.view
    }

    /// Applies the next diff. After an error the replica is of no further use.
    pub fn apply(&mut self, diff: &Diff) -> Result<(), ReplicaError> {
        if self.view.seq.checked_add(1) != Some(diff.seq) {
            return Err(ReplicaError::OutOfOrder { last: self.view.seq, got: diff.seq });
        }
        for (name, runs) in &diff.cells {
            let board = self.view.boards.get_mut(name).ok_or(ReplicaError::UnknownBoard)?;
            runs.iter().try_for_each(|run| board.apply(run))?;
        }
        if !diff.state.is_empty() {
            merge::apply(&mut self.json, &diff.state);
            self.view.state = State::deserialize(&self.json)?;
        }
        self.view.seq = diff.seq;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{Details, Envelope, Outcome, Phase, Role, ServerMessage};

    fn from_a_newer_server() -> Replica {
        let message = json!({
            "type": "snapshot", "id": 2, "room": "K7QM2XHD", "seq": 41, "new": true,
            "state": {"kind": "chess", "phase": "bidding", "round": 1, "role": "judge", "members": {},
                      "now_ms": 0, "new": {"a": 1}},
            "boards": {"field": {"width": 2, "height": 1, "rows": ["~#"]}},
        });
        match serde_json::from_value(message).unwrap() {
            Envelope { message: ServerMessage::Snapshot(snapshot), id: Some(2) } => Replica::new(snapshot),
            other => panic!("{other:?}"),
        }
    }

    fn diff(json: Value) -> Diff {
        serde_json::from_value(json).unwrap()
    }

    #[test]
    fn additions_to_the_protocol_are_put_up_with() {
        let mut replica = from_a_newer_server();
        let state = json!({"new": {"b": 2}, "result": {"outcome": "mate", "winners": []}});
        replica.apply(&diff(json!({"seq": 42, "state": state, "cells": {"field": [[1, 0, "K"]]}}))).unwrap();
        let game = &replica.view().state.game;
        assert_eq!(
            (&game.details, game.phase, game.role),
            (&Details::Unknown, Phase::Unknown, Role::Unknown)
        );
        assert_eq!(game.result.as_ref().unwrap().outcome, Outcome::Unknown);
        assert_eq!(replica.view().boards["field"].rows(), ["~K"]);
        let message = serde_json::from_str(r#"{"type":"weather","rain":1}"#);
        assert_eq!(message.ok(), Some(Envelope { message: ServerMessage::Unknown, id: None }));
    }

    #[test]
    fn a_missed_diff_is_noticed() {
        let error = from_a_newer_server().apply(&diff(json!({"seq": 43}))).unwrap_err();
        assert!(matches!(error, ReplicaError::OutOfOrder { last: 41, got: 43 }));
    }
}
