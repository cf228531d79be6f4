//! The moves of a game.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::snake::Direction;
use crate::{Mark, Pos};

/// A move. `x` is the column and `y` the row, from 0.
///
/// ```
/// use sapper_protocol::{Action, Pos};
///
/// let action = Action::Open { x: 2, y: 3 };
/// assert_eq!(serde_json::to_string(&action)?, r#"{"type":"open","x":2,"y":3}"#);
/// assert_eq!(action.cell(), Some(Pos::new(2, 3)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's sentence covers its fields")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum Action {
    /// Says that the round may begin.
    Ready,
    /// Gives up the round.
    Resign,
    /// Asks for the next round.
    Again,
    /// Opens a hidden cell.
    Open { x: i64, y: i64 },
    /// Opens the unflagged neighbours of a number that has all its flags.
    Chord { x: i64, y: i64 },
    /// Sets the mark on a hidden cell.
    Mark { x: i64, y: i64, mark: Mark },
    /// In flags, opens the 5×5 cells around this one. Each player has one, to use when behind.
    Bomb { x: i64, y: i64 },
    /// In solo, stops the clock and hides the board, or goes on where `paused` is false.
    Pause { paused: bool },
    /// Asks for the best cell to open next, which comes in the state.
    Hint,
    /// Asks for every cell's chance of being a mine, which comes in a reply of its own.
    Odds,
    /// Lays a mine in the draft, or lifts it where `mine` is false.
    Lay { x: i64, y: i64, mine: bool },
    /// Chooses the cell that is opened when play begins.
    Start { x: i64, y: i64 },
    /// Lays the remaining mines, or ships.
    Fill,
    /// Replaces the draft with `rows` of `*` and `.`.
    Load { rows: Vec<String>, start: Option<Pos> },
    /// Makes the draft fair with the least change that is found.
    Repair,
    /// Empties the draft.
    Clear,
    /// Takes back the last change to the draft.
    Undo,
    /// Ends the laying.
    Seal,
    /// In tic-tac-toe, takes a cell.
    Place { x: i64, y: i64 },
    /// In battleship, places a ship from this cell on, to the right or down.
    Ship {
        x: i64,
        y: i64,
        length: usize,
        #[serde(default)]
        vertical: bool,
    },
    /// In battleship, takes back the ship on this cell.
    Lift { x: i64, y: i64 },
    /// In battleship, fires at a cell.
    Fire { x: i64, y: i64 },
    /// In snake, queues a turn. One that leads straight on or back does nothing.
    Steer { to: Direction },
    /// Makes again the last change that was taken back.
    Redo,
    /// In a duel, goes back to laying while the sweeper is not ready.
    Unseal,
    /// Begins a trial sweep of one's own draft, or ends it where `on` is false.
    TestPlay { on: bool },
    /// Shows one `step` of the solver's way through the draft, from 0, or the draft again without one.
    Explain { step: Option<u32> },
    /// In the editor, lays or lifts many mines. One that `joins` the last change is taken back with it.
    Paint {
        cells: Vec<Pos>,
        mine: bool,
        #[serde(default)]
        joins: bool,
    },
    /// In the editor, changes the board's size at its right and bottom edges.
    Resize { width: usize, height: usize },
    /// In the editor, mirrors left and right, now and while drawing.
    Mirror { on: bool },
    /// In the editor, draws `text` in mines under what is there.
    Write { text: String },
    /// In the editor, replaces the draft with `rows` of any size.
    Import { rows: Vec<String>, start: Option<Pos> },
    /// In the editor, says whether a repair must leave this mine where it is.
    Lock { x: i64, y: i64, locked: bool },
    /// After a duel's round, lets the sweeper lay the next board while the other player is offline.
    LayNext,
    /// In a race, keeps one's seat without racing, or races again where `on` is false.
    SitOut { on: bool },
    /// In a race, stops waiting: for the unready before a round, or for the slow once someone has cleared it. Only the host may.
    GoOn,
}

impl Action {
    /// The cell that it names, if it names one.
    pub fn cell(&self) -> Option<Pos> {
        match *self {
            Self::Open { x, y }
            | Self::Chord { x, y }
            | Self::Mark { x, y, .. }
            | Self::Bomb { x, y }
            | Self::Lay { x, y, .. }
            | Self::Place { x, y }
            | Self::Ship { x, y, .. }
            | Self::Lift { x, y }
            | Self::Fire { x, y }
            | Self::Lock { x, y, .. }
            | Self::Start { x, y } => Some(Pos { x, y }),
            _ => None,
        }
    }

    /// Whether a server of release 1.0 lacks it.
    #[doc(hidden)]
    pub fn is_past_1_0(&self) -> bool {
        matches!(
            self,
            Self::LayNext
                | Self::SitOut { .. }
                | Self::GoOn
                | Self::Redo
                | Self::Unseal
                | Self::TestPlay { .. }
                | Self::Explain { .. }
                | Self::Paint { .. }
                | Self::Resize { .. }
                | Self::Mirror { .. }
                | Self::Write { .. }
                | Self::Import { .. }
                | Self::Lock { .. }
        )
    }
}
