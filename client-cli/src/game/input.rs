//! What a player means by pointing at a cell. Keys and typed lines toggle, but the protocol wants
//! the end result, so that is worked out here from what is seen.

use sapper_protocol::minesweeper::cell;
use sapper_protocol::{Action, Board, Mark, Phase, Pos};

use crate::game::kinds;
use crate::game::view::Seen;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Touch {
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

/// The action to send, or why there is no point in sending one. The server judges the rest.
pub(crate) fn action(touch: Touch, pos: Pos, seen: &Seen) -> Result<Action, String> {
    if let Some(game) = kinds::of(seen) {
        return match touch {
            Touch::Press | Touch::PressDownwards => game.press(seen, pos, touch == Touch::PressDownwards),
            _ => Err(format!("that is a move of Minesweeper, and this is {}", game.kind())),
        };
    }
    let Pos { x, y } = pos;
    let field = expected_field(seen);
    let shown = field.get(pos).filter(|_| seen.is_sweeping() || seen.has_turn());
    let number = shown.and_then(cell::number);
    let toggle =
        |mark| Action::Mark { x, y, mark: if shown == Some(cell::marked(mark)) { Mark::None } else { mark } };
    match touch {
        Touch::Press if seen.game().phase == Phase::Laying => {
            Ok(Action::Lay { x, y, mine: !expects_mine(pos, seen) })
        }
        Touch::PressDownwards => Err("only a ship has a direction".into()),
        Touch::Start => Ok(Action::Start { x, y }),
        Touch::Bomb => Ok(Action::Bomb { x, y }),
        Touch::Chord if shown.is_some() => check_chord(pos, number, &field).map(|()| Action::Chord { x, y }),
        Touch::Chord => Ok(Action::Chord { x, y }),
        _ if number.is_some() || shown.is_some_and(cell::is_known_mine) => {
            Err(format!("{pos} is already open; choose a hidden cell"))
        }
        Touch::Press if shown == Some(cell::FLAG) => {
            Err(format!("{pos} is flagged; take the flag off to open it"))
        }
        Touch::Press => Ok(Action::Open { x, y }),
        Touch::Flag if seen.was_just_flagged(pos) => Err(format!("someone else has just flagged {pos}")),
        Touch::Flag => Ok(toggle(Mark::Flag)),
        Touch::Question => Ok(toggle(Mark::Question)),
    }
}

/// The field once the marks on their way have landed. Keys come faster than answers.
fn expected_field(seen: &Seen) -> Board {
    let mut field = seen.field().clone();
    for (_, action) in &seen.unanswered {
        if let &Action::Mark { x, y, mark } = action
            && let Some(at) = field.size().cell(Pos { x, y }).filter(|&at| cell::number(field[at]).is_none())
        {
            field[at] = cell::marked(mark);
        }
    }
    field
}

fn expects_mine(pos: Pos, seen: &Seen) -> bool {
    let latest = seen.unanswered.iter().rev().find_map(|(_, action)| match *action {
        Action::Lay { x, y, mine } if Pos::new(x, y) == pos => Some(mine),
        _ => None,
    });
    latest.unwrap_or_else(|| seen.has_mine(pos))
}

fn check_chord(pos: Pos, number: Option<u8>, field: &Board) -> Result<(), String> {
    let (number, cell) =
        number.zip(field.size().cell(pos)).ok_or(format!("{pos} is hidden; chord an open number"))?;
    let around =
        |kinds: &[u8]| field.size().neighbours(cell).filter(|&other| kinds.contains(&field[other])).count();
    match around(&[cell::FLAG, cell::EXPLODED]) {
        _ if around(&[cell::HIDDEN, cell::QUESTION]) == 0 => {
            Err(format!("nothing is left to open around {pos}"))
        }
        flags if flags == usize::from(number) => Ok(()),
        flags => {
            Err(format!("{pos} shows {number} and has {flags} flagged beside it; a chord needs as many"))
        }
    }
}
