//! What a player can mean by pointing at a cell.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellInput {
    /// Opens the cell or, while laying, lays or lifts a mine.
    Press,
    /// As a press, but a ship is laid down the board and not across it.
    PressDownwards,
    Chord,
    Flag,
    Question,
    Start,
    Bomb,
}
