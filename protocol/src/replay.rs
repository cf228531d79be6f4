//! A finished round, move by move. It holds the cells that each move changed, so showing it takes
//! no rules. Its JSON is also the replay file.

use serde::{Deserialize, Deserializer, Serialize};
use serde_with::skip_serializing_none;

use crate::{Action, Board, BoardError, Millis, RoundSummary, Run};

/// The version of the replay format that this crate writes, and the newest that it reads.
pub const REPLAY_VERSION: u32 = 1;

/// No replay is longer than this.
pub const MAX_REPLAY_BYTES: usize = 16 << 20;

/// A finished round.
///
/// ```
/// let file = r#"{"sapper_replay": 1,
///     "round": {"key": "k", "game": "solo", "title": "", "ended_ms": 0, "outcome": "cleared", "players": []},
///     "boards": [{"start": {"width": 2, "height": 1, "rows": ["1#"]}}],
///     "steps": [{"at_ms": 900, "changes": [[0, [[1, 0, "F"]]]]}]}"#;
/// let replay = sapper_protocol::Replay::from_json(file)?;
/// assert_eq!(replay.boards_after(1)?[0].rows(), ["1F"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Replay {
    /// The format's version. The key also tells a replay from other JSON.
    pub sapper_replay: u32,
    /// Who played what, and how it ended.
    pub round: RoundSummary,
    /// The boards as they were when play began.
    pub boards: Vec<ReplayBoard>,
    /// The moves, in order.
    pub steps: Vec<Step>,
    /// The round was too long to keep whole, and the last step stands for all the rest.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut: bool,
}

/// One board of a [`Replay`].
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct ReplayBoard {
    /// Whose it is, as an index into the round's players. A shared board is nobody's.
    pub owner: Option<usize>,
    /// Its cells before the first step.
    pub start: Board,
    /// What lay hidden under them.
    pub hidden: Option<Board>,
    /// The board was dealt around the first move, which therefore risked nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub first_is_safe: bool,
}

/// A move, or a change that nobody made, such as the end of the time.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Step {
    /// What the round's clock showed.
    pub at_ms: Millis,
    /// Who moved, as an index into the round's players.
    pub by: Option<usize>,
    /// The move, unless it is from a newer version.
    #[serde(default, deserialize_with = "known_action")]
    pub action: Option<Action>,
    /// What changed.
    pub changes: Vec<Change>,
    /// Absent where there was nothing to judge, or the position was too hard.
    pub judged: Option<Judgement>,
}

fn known_action<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Action>, D::Error> {
    serde_json::Value::deserialize(deserializer).map(|json| Action::deserialize(json).ok())
}

/// The index of a board, and the cells that changed on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Change(pub usize, pub Vec<Run>);

/// What the solver makes of a move, from what the player could see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum Judgement {
    /// It could not go wrong.
    Safe,
    /// It could, but so could every other.
    Guess,
    /// There was a sure move, or this one was sure to fail.
    Mistake,
    /// A judgement from a newer version.
    #[serde(other)]
    Unknown,
}

/// Why some text is not a replay.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum ReplayError {
    #[error("it is not a Sapper replay, which is JSON with the key sapper_replay")]
    Foreign,
    #[error("it has version {0}, and this Sapper reads up to {REPLAY_VERSION}; upgrade it")]
    Newer(u64),
    #[error("it is damaged: {0}")]
    Json(#[from] serde_json::Error),
    #[error("it has no board")]
    NoBoard,
    #[error("step {step} is damaged: {cause}")]
    #[cfg_attr(not(feature = "internal"), non_exhaustive)]
    Step { step: usize, cause: BoardError },
}

impl Replay {
    /// Reads a replay file, and checks that every step fits its board.
    pub fn from_json(text: &str) -> Result<Self, ReplayError> {
        #[derive(Deserialize)]
        struct Version {
            sapper_replay: u64,
        }
        match serde_json::from_str(text) {
            Ok(Version { sapper_replay }) if sapper_replay > REPLAY_VERSION.into() => {
                return Err(ReplayError::Newer(sapper_replay));
            }
            Err(_) if !text.contains("\"sapper_replay\"") => return Err(ReplayError::Foreign),
            _ => {}
        }
        let replay: Self = serde_json::from_str(text)?;
        replay.boards_after(replay.steps.len()).map(drop).map(|()| replay)
    }

    /// The boards once the first `steps` have been made.
    pub fn boards_after(&self, steps: usize) -> Result<Vec<Board>, ReplayError> {
        let mut boards: Vec<Board> = self.boards.iter().map(|board| board.start.clone()).collect();
        for (step, number) in self.steps.iter().take(steps).zip(1..) {
            step.apply(&mut boards).map_err(|cause| ReplayError::Step { step: number, cause })?;
        }
        if boards.is_empty() { Err(ReplayError::NoBoard) } else { Ok(boards) }
    }
}

impl Step {
    /// Makes its changes.
    pub fn apply(&self, boards: &mut [Board]) -> Result<(), BoardError> {
        self.changes.iter().try_for_each(|Change(index, runs)| {
            let board = boards.get_mut(*index).ok_or(BoardError::OffBoard)?;
            runs.iter().try_for_each(|run| board.apply(run))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = r###"{"sapper_replay":1,"new":true,
        "round":{"key":"k","game":"solo","title":"t","ended_ms":0,"outcome":"cleared","players":[]},
        "boards":[{"start":{"width":2,"height":1,"rows":["##"]}}],
        "steps":[{"at_ms":0,"changes":[[0,[[0,0,"1"]]]]},{"at_ms":9,"changes":[[0,[[1,0,"F"]]]]}]}"###;

    #[test]
    fn the_steps_add_up() {
        let replay = Replay::from_json(FILE).unwrap();
        let rows = [0, 1, 2, 3].map(|steps| replay.boards_after(steps).unwrap()[0].rows().concat());
        assert_eq!(rows, ["##", "1#", "1F", "1F"]);
    }

    #[test]
    fn a_move_from_a_newer_version_leaves_its_changes() {
        let action_of = |kind| {
            let action = format!(r#""at_ms":9,"action":{{"type":"{kind}","x":1,"y":0}}"#);
            let replay = Replay::from_json(&FILE.replace(r#""at_ms":9"#, &action)).unwrap();
            assert_eq!(replay.boards_after(2).unwrap()[0].rows(), ["1F"]);
            replay.steps[1].action.clone()
        };
        assert_eq!(["open", "dig"].map(action_of), [Some(Action::Open { x: 1, y: 0 }), None]);
    }

    #[test]
    fn a_bad_file_is_refused_by_its_cause() {
        for (text, cause) in [
            ("*..".into(), "not a Sapper replay"),
            ("{}".into(), "not a Sapper replay"),
            (r#"{"sapper_replay":2,"moves":0}"#.into(), "version 2"),
            (FILE[..200].into(), "damaged: EOF"),
            (FILE.replace("[1,0,", "[2,0,"), "step 2 is damaged"),
            (FILE.replace("[[0,[[0", "[[1,[[0"), "step 1 is damaged"),
        ] as [(String, _); _]
        {
            let message = Replay::from_json(&text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
