//! Tic-tac-toe.

use sapper_protocol::Phase;
use sapper_protocol::tictactoe::cell::MARKS;
use sapper_protocol::tictactoe::{GRID, State, title};

use super::GameGuide;
use crate::model::{Line, ToolKind};
use crate::view::MemberView;

impl GameGuide for State {
    fn title(&self, view: &MemberView) -> String {
        title(view.board(GRID).map_or(0, |grid| grid.size().width), self.run)
    }

    fn boards(&self, _: &MemberView) -> Vec<&'static str> {
        vec![GRID]
    }

    fn rules(&self) -> Vec<&'static str> {
        vec![
            "Take turns to mark a cell. The first to get enough marks in a row wins: across, down or diagonally.",
        ]
    }

    fn headline(&self, view: &MemberView) -> Option<Line> {
        Some(Line::from(match self.line.first().zip(self.line.last()) {
            Some((first, last)) => format!("{} won, from {first} to {last}.", view.winners()),
            _ if view.is_in(Phase::Waiting) && view.is_awaited() => {
                format!("{} in a row win. Are you ready?", self.run)
            }
            _ if view.has_turn() => format!("Your turn: place an {}.", view.letter(view.me?, &MARKS)?),
            _ => return None,
        }))
    }

    fn tools(&self, view: &MemberView) -> Vec<ToolKind> {
        Vec::from_iter(view.has_turn().then_some(ToolKind::Place))
    }

    fn letters(&self) -> &'static [u8] {
        &MARKS
    }
}
