//! The proof that laid mines never moved.

use sha2::{Digest, Sha256};

use super::mine_rows;
use crate::{Board, Pos};

/// The hex SHA-256 of `SALT:ROWS` or `SALT:ROWS:X,Y`. The server shows it when `layout` is sealed;
/// a client works it out again once it is given the layout and the salt.
///
/// ```
/// use sapper_protocol::Board;
/// use sapper_protocol::minesweeper::commitment;
///
/// let sealed = commitment("salt", &Board::from_rows(&["1*", "11"])?, None);
/// assert_ne!(commitment("salt", &Board::from_rows(&["*1", "11"])?, None), sealed);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn commitment(salt: &str, layout: &Board, start: Option<Pos>) -> String {
    let rows = mine_rows(layout).join("/");
    let start = start.map(|Pos { x, y }| format!(":{x},{y}")).unwrap_or_default();
    hex::encode(Sha256::digest(format!("{salt}:{rows}{start}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_what_sha256sum_prints() {
        let layout = Board::from_rows(&["1*", "11"]).unwrap();
        assert_eq!(
            commitment("ab", &layout, None),
            "23eb0aa4644e2ea1ad4e021d3a5b3b53d5ba14622532c5bbfdd1bc885bca0305"
        );
        assert_eq!(
            commitment("ab", &layout, Some(Pos::new(0, 1))),
            "70b311615181faac67a69d886ca20c61d59a725e110e092c7c741a533aaf85b9"
        );
    }
}
