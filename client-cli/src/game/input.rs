//! What a player means by pointing at a cell. Keys and typed lines toggle, but the protocol wants
//! the end result, so that is worked out here from what is seen.

use sapper_protocol::minesweeper::cell;
use sapper_protocol::{Action, Board, Mark, Phase, Pos};

use crate::game::kinds;
use crate::game::view::RoomView;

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

/// The action to send, or why there is no point in sending one. The server judges the rest.
pub(crate) fn action(input: CellInput, pos: Pos, view: &RoomView) -> Result<Action, String> {
    if let Some(game) = kinds::of(view) {
        return match input {
            CellInput::Press | CellInput::PressDownwards => {
                game.press(view, pos, input == CellInput::PressDownwards)
            }
            _ => Err(format!("that is a move of Minesweeper, and this is {}", game.kind())),
        };
    }
    let Pos { x, y } = pos;
    let field = expected_field(view);
    let shown = field.get(pos).filter(|_| view.is_sweeping() || view.has_turn());
    let number = shown.and_then(cell::number);
    let toggle =
        |mark| Action::Mark { x, y, mark: if shown == Some(cell::marked(mark)) { Mark::None } else { mark } };
    match input {
        CellInput::Press if view.game().phase == Phase::Laying => {
            Ok(Action::Lay { x, y, mine: !expects_mine(pos, view) })
        }
        CellInput::PressDownwards => Err("only a ship has a direction".into()),
        CellInput::Start => Ok(Action::Start { x, y }),
        CellInput::Bomb => Ok(Action::Bomb { x, y }),
        CellInput::Chord if shown.is_some() => {
            check_chord(pos, number, &field).map(|()| Action::Chord { x, y })
        }
        CellInput::Chord => Ok(Action::Chord { x, y }),
        _ if number.is_some() || shown.is_some_and(cell::is_known_mine) => {
            Err(format!("{pos} is already open; choose a hidden cell"))
        }
        CellInput::Press if shown == Some(cell::FLAG) => {
            Err(format!("{pos} is flagged; take the flag off to open it"))
        }
        CellInput::Press => Ok(Action::Open { x, y }),
        CellInput::Flag if view.was_just_flagged(pos) => Err(format!("someone else has just flagged {pos}")),
        CellInput::Flag => Ok(toggle(Mark::Flag)),
        CellInput::Question => Ok(toggle(Mark::Question)),
    }
}

/// The field once the marks on their way have landed. Keys come faster than answers.
fn expected_field(view: &RoomView) -> Board {
    let mut field = view.field().clone();
    for (_, action) in &view.pending {
        if let &Action::Mark { x, y, mark } = action
            && let Some(at) = field.size().cell(Pos { x, y }).filter(|&at| cell::number(field[at]).is_none())
        {
            field[at] = cell::marked(mark);
        }
    }
    field
}

fn expects_mine(pos: Pos, view: &RoomView) -> bool {
    let latest = view.pending.iter().rev().find_map(|(_, action)| match *action {
        Action::Lay { x, y, mine } if Pos::new(x, y) == pos => Some(mine),
        _ => None,
    });
    latest.unwrap_or_else(|| view.has_mine(pos))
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
