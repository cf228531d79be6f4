//! Snake.

use sapper_protocol::snake::cell::{CRASH, HEADS};
use sapper_protocol::snake::{KIND, State};
use sapper_protocol::{Action, Details, Outcome, Phase, Pos, Size};

use super::Game;
use crate::game::view::RoomView;

/// Our own snake's, or else any that is left.
pub(crate) fn head_to_follow(view: &RoomView) -> Option<Pos> {
    let Details::Snake(_) = view.game().details else { return None };
    let heads = view.letter(view.me).map(|own| own as u8).into_iter().chain([CRASH]).chain(HEADS);
    let field = view.field();
    heads
        .filter_map(|head| field.cells().iter().position(|&shown| shown == head))
        .map(|at| field.size().pos(at))
        .next()
}

impl Game for State {
    fn kind(&self) -> &'static str {
        KIND
    }

    fn title(&self, size: Size) -> String {
        format!("{KIND} {size}")
    }

    fn headline(&self, view: &RoomView) -> Option<String> {
        let game = view.game();
        let winners = view.winners();
        let eaten = game.scores.iter().flat_map(|scores| scores.values()).max().unwrap_or(&0);
        Some(match (game.phase, game.result.as_ref().map(|result| result.outcome)) {
            (_, Some(Outcome::Cleared)) => format!("The board is full. {winners} won."),
            (_, Some(_)) if winners.is_empty() && self.crashed.len() > 1 => {
                "The last snakes crashed together: a tie.".into()
            }
            (_, Some(_)) if winners.is_empty() => format!("The round is over, with {eaten} eaten."),
            (_, Some(_)) => format!("{winners} lasted longest."),
            _ if self.crashed.contains(&view.me) => {
                "You are out. The round goes on until it is decided.".into()
            }
            (Phase::Waiting, _) if view.is_asked() && game.clock.is_some() => {
                "The round was cut off, and waits. Are you ready?".into()
            }
            (Phase::Waiting, _) if view.is_asked() => "Eat, grow, and hit nothing. Are you ready?".into(),
            (Phase::Playing, _) if view.is_seated() => format!("You are snake {}.", view.letter(view.me)?),
            (Phase::Playing, _) => "The snakes are on their way.".into(),
            _ => return None,
        })
    }

    fn landmarks(&self) -> &'static str {
        "ABCD*"
    }

    fn help(&self) -> &'static str {
        "Snake needs the full screen, or the browser."
    }

    fn press(&self, _: &RoomView, _: Pos, _: bool) -> Result<Action, String> {
        Err("snake is steered, in the full-screen client or the browser".into())
    }
}
