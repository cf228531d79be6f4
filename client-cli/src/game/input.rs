//! Input on a cell, independent of keys, mouse and typed commands.

/// What the player wants to do with a cell. Each game turns it into an `Action`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellInput {
    /// Opens the cell or, while laying, lays or lifts a mine.
    Press,
    /// Like `Press`, but places a ship vertically.
    PressDownwards,
    Chord,
    Flag,
    Question,
    Start,
    Lock,
    Bomb,
}
