//! Minesweeper. Keys and typed commands toggle a mark or a mine, but the protocol takes the new state, so
//! this module computes it from the view.

use sapper_protocol::minesweeper::{State, cell};
use sapper_protocol::{Action, Board, Mark, Phase, Pos};

use super::Game;
use crate::game::input::CellInput;
use crate::game::view::RoomView;

const HELP: &str = "  c4           open it; while laying, lay or lift a mine
  flag c4      put a flag on or take it off; mark c4 does so with a question mark
  chord c4     open all around a number that has its flags
  bomb c4      in flags, once and when behind: open the 5 by 5 cells around it
  hint, odds   the best next cell; every cell's chance of a mine
  pause        in solo, stop the clock; save FILE writes the board, once you may see it
Laying:        start c4, fill, repair, undo, redo, clear, seal, unseal, puzzle (for a whole group)
Trying it:     test, solve (then next, back, hardest, end), draft (back to it)
The editor:    write WORDS, mirror, resize 20 12, load FILE, lock c4, repair, publish TITLE | MESSAGE,
               spoilers (the board as text for a chat)
After a round: publish, ranking, own (lay your own), try (a board that you missed), reveal
The board: # hidden, F flag, ? mark, * mine, + unlocked mine, X a mine hit, ! wrong flag, S start, A and B found mines.";

impl Game for State {
    fn kind(&self) -> &'static str {
        "minesweeper"
    }

    fn highlights(&self, view: &RoomView) -> [Vec<Pos>; 2] {
        let is_number = |&pos: &Pos| view.field().get(pos).and_then(cell::number).is_some();
        [Vec::from_iter(self.last_move.filter(is_number)), Vec::new()]
    }

    fn help(&self) -> &'static str {
        HELP
    }

    fn cell_words(&self) -> &'static [(u8, &'static str)] {
        &[
            (cell::HIDDEN, "hidden"),
            (cell::SAFE, "empty"),
            (cell::FLAG, "flag"),
            (cell::QUESTION, "marked"),
            (cell::MINE, "mine"),
            (cell::EXPLODED, "exploded"),
            (cell::WRONG_FLAG, "wrong flag"),
            (b'S', "start"),
            (b'+', "unlocked mine"),
        ]
    }

    fn action(&self, view: &RoomView, input: CellInput, pos: Pos) -> Result<Action, String> {
        let Pos { x, y } = pos;
        let field = expected_field(view);
        let shown = field.get(pos).filter(|_| view.is_sweeping() || view.has_turn());
        let number = shown.and_then(cell::number);
        let toggle = |mark| Action::Mark {
            x,
            y,
            mark: if shown == Some(cell::marked(mark)) { Mark::None } else { mark },
        };
        match input {
            CellInput::Lock => Ok(Action::Lock { x, y, locked: self.unlocked.contains(&pos) }),
            CellInput::Press if view.game().phase == Phase::Laying && self.test_play.is_none() => {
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
            CellInput::Flag if view.was_just_flagged(pos) => {
                Err(format!("someone else has just flagged {pos}"))
            }
            CellInput::Flag => Ok(toggle(Mark::Flag)),
            CellInput::Question => Ok(toggle(Mark::Question)),
        }
    }
}

/// The field with the pending marks applied, since the player can type faster than the server replies.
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
