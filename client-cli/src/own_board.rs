//! A board's measures, as a player types them. Whether they make a game is for the server to say.

use std::str::FromStr;

#[derive(Debug, thiserror::Error)]
#[error("a board is its columns, rows and mines, such as 20x12 40")]
pub(crate) struct NotABoard;

pub(crate) struct OwnBoard {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) mines: usize,
}

impl FromStr for OwnBoard {
    type Err = NotABoard;

    fn from_str(typed: &str) -> Result<Self, NotABoard> {
        let words = typed.split(|c: char| c.is_whitespace() || "xX×,/".contains(c));
        let numbers: Result<Vec<usize>, _> = words.filter(|word| !word.is_empty()).map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[width, height, mines]) => Ok(Self { width, height, mines }),
            _ => Err(NotABoard),
        }
    }
}
