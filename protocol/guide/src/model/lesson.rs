//! The lesson's next move.

use sapper_protocol::Pos;
use serde::Serialize;
use serde_with::skip_serializing_none;

/// What the lesson asks for. The headline says why.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LessonStep {
    /// What to do.
    pub action: LessonMove,
    /// Where to do it.
    #[cfg_attr(test, schemars(with = "(i64, i64)"))]
    pub cell: Pos,
    /// The number that justifies it.
    #[cfg_attr(test, schemars(with = "Option<(i64, i64)>"))]
    pub clue: Option<Pos>,
}

/// The moves that the lesson teaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum LessonMove {
    Open,
    Flag,
    Chord,
}
