//! The warning about text that was left out of a board, but could be part of one.

#[derive(Default)]
pub(super) struct Skipped {
    /// The numbers of the lines that resemble rows of the grid.
    pub(super) lines: Vec<usize>,
    /// Whether the board came from a game ID, and a grid stood beside it.
    pub(super) beside_id: bool,
}

impl Skipped {
    pub(super) fn warning(&self) -> Option<String> {
        let (which, what) = match self.lines.as_slice() {
            [] => {
                return self
                    .beside_id
                    .then(|| "the game ID was read, and the grid beside it was skipped".into());
            }
            [only] => (format!("line {only} was"), "it is a row"),
            [first, last] => (format!("lines {first} and {last} were"), "they are rows"),
            [first, rest @ ..] => (format!("line {first} and {} more were", rest.len()), "they are rows"),
        };
        Some(format!("{which} skipped; if {what} of the board, write * for mines and . for safe cells"))
    }
}
