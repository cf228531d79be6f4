//! What a player means by pointing at a cell. Keys and typed lines toggle, but the protocol wants
//! the end result, so that is worked out here from what is seen.

use sapper_protocol::minesweeper::{cell, mine_rows};
use sapper_protocol::{Action, Mark, Phase, Pos, Role};

use crate::seen::Seen;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Touch {
    /// Opens the cell or, while laying, lays or lifts a mine.
    Press,
    Chord,
    Flag,
    Question,
    Start,
}

/// The action to send, or why there is no point in sending one. The server judges the rest.
pub(crate) fn action(touch: Touch, pos: Pos, seen: &Seen) -> Result<Action, String> {
    let Pos { x, y } = pos;
    let shown = seen.field().get(pos).filter(|_| seen.is(Phase::Playing, Role::Sweeper));
    let number = shown.and_then(cell::number);
    let toggle =
        |mark, marked| Action::Mark { x, y, mark: if shown == Some(marked) { Mark::None } else { mark } };
    match touch {
        Touch::Press if seen.game().phase == Phase::Laying => {
            Ok(Action::Lay { x, y, mine: !seen.has_mine(pos) })
        }
        Touch::Start => Ok(match seen.layout().filter(|_| seen.details().start == Some(pos)) {
            Some(layout) if !seen.details().rules.fair => {
                Action::Load { rows: mine_rows(layout), start: None }
            }
            _ => Action::Start { x, y },
        }),
        Touch::Chord if shown.is_some() => check_chord(pos, number, seen).map(|()| Action::Chord { x, y }),
        Touch::Chord => Ok(Action::Chord { x, y }),
        _ if number.is_some() => Err(format!("{pos} is already open; choose a hidden cell")),
        Touch::Press if shown == Some(cell::FLAG) => {
            Err(format!("{pos} is flagged; take the flag off to open it"))
        }
        Touch::Press => Ok(Action::Open { x, y }),
        Touch::Flag => Ok(toggle(Mark::Flag, cell::FLAG)),
        Touch::Question => Ok(toggle(Mark::Question, cell::QUESTION)),
    }
}

fn check_chord(pos: Pos, number: Option<u8>, seen: &Seen) -> Result<(), String> {
    let field = seen.field();
    let (number, cell) =
        number.zip(field.size().cell(pos)).ok_or(format!("{pos} is hidden; chord an open number"))?;
    let around =
        |kinds: &[u8]| field.size().neighbours(cell).filter(|&other| kinds.contains(&field[other])).count();
    match around(&[cell::FLAG]) {
        _ if around(&[cell::HIDDEN, cell::QUESTION]) == 0 => {
            Err(format!("nothing is left to open around {pos}"))
        }
        flags if flags == usize::from(number) => Ok(()),
        flags => {
            Err(format!("{pos} shows {number} and has {flags} flagged beside it; a chord needs as many"))
        }
    }
}
