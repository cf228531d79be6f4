//! Whether the mines that are revealed are those that were sealed.

use sapper_protocol::Board;
use sapper_protocol::minesweeper::{cell, commitment};

use super::RoomView;

/// What the commitment shows, once a round is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SealCheck {
    NeverMoved,
    /// The layout fits, but the commitment was first seen together with it.
    Unwitnessed,
    Broken,
}

impl RoomView {
    /// Checks the revealed layout against the commitment, and against every cell that was opened.
    pub(crate) fn proof(&self) -> Option<SealCheck> {
        let result = self.game().result.as_ref()?;
        let witnessed = self.promise.as_ref().map(|(_, promised)| promised);
        let promised = witnessed.or(self.details.commitment.as_ref())?;
        let holds = self.layout().zip(result.salt.as_ref()).is_some_and(|(layout, salt)| {
            *promised == commitment(salt, layout, self.details.start) && explains(layout, &self.field)
        });
        Some(match (holds, witnessed) {
            (false, _) => SealCheck::Broken,
            (true, Some(_)) => SealCheck::NeverMoved,
            (true, None) => SealCheck::Unwitnessed,
        })
    }
}

/// Whether the mines of `layout` give every number and explosion of `field`.
fn explains(layout: &Board, field: &Board) -> bool {
    let size = field.size();
    let is_mine = |cell: &usize| layout[*cell] == cell::MINE;
    layout.size() == size
        && (0..size.area()).all(|cell| match cell::number(field[cell]) {
            Some(number) => {
                !is_mine(&cell) && size.neighbours(cell).filter(is_mine).count() == usize::from(number)
            }
            None => field[cell] != cell::EXPLODED || is_mine(&cell),
        })
}

#[cfg(test)]
mod tests {
    use sapper_protocol::minesweeper::{FIELD, LAYOUT};
    use serde_json::json;

    use super::*;
    use crate::game::view::tests::{BOB, snapshot};

    #[test]
    fn a_server_that_moves_a_mine_or_lies_about_a_number_is_caught() {
        let hash = |row| commitment("salt", &Board::from_rows(&[row]).unwrap(), None);
        let over = |field, layout| {
            let result = json!({"outcome": "exploded", "winners": [], "salt": "salt"});
            let state = json!({"phase": "over", "commitment": hash(layout), "result": result});
            snapshot(state, &[(FIELD, &[field]), (LAYOUT, &[layout])])
        };
        let proof = |field, layout| {
            let playing = snapshot(json!({"commitment": hash("1*1")}), &[(FIELD, &["###"])]);
            let mut view = RoomView::new(BOB, None, playing).unwrap();
            assert_eq!(view.proof(), None);
            view.replace(over(field, layout)).unwrap();
            view.proof()
        };
        assert_eq!(proof("1X#", "1*1"), Some(SealCheck::NeverMoved));
        assert_eq!(proof("##X", "01*"), Some(SealCheck::Broken));
        assert_eq!(proof("0X#", "1*1"), Some(SealCheck::Broken));
        assert_eq!(proof("1*X", "1*1"), Some(SealCheck::Broken));
        assert_eq!(
            RoomView::new(BOB, None, over("1X#", "1*1")).unwrap().proof(),
            Some(SealCheck::Unwitnessed)
        );
    }
}
