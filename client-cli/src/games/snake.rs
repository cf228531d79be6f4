//! Snake.

use sapper_protocol::snake::{FIELD, KIND, State};
use sapper_protocol::{Action, Outcome, Phase, Pos, Size};

use super::Game;
use crate::seen::Seen;
use crate::story;

impl Game for State {
    fn kind(&self) -> &'static str {
        KIND
    }

    fn title(&self, size: Size) -> String {
        format!("{KIND} {size}")
    }

    fn boards(&self, _: Phase) -> (&'static str, Option<&'static str>) {
        (FIELD, None)
    }

    fn headline(&self, seen: &Seen) -> Option<String> {
        let (game, winners) = (seen.game(), story::winners(seen));
        let eaten = game.scores.iter().flat_map(|scores| scores.values()).max().unwrap_or(&0);
        Some(match (game.phase, game.result.as_ref().map(|result| result.outcome)) {
            (_, Some(Outcome::Cleared)) => format!("The board is full. {winners} won."),
            (_, Some(_)) if winners.is_empty() && self.crashed.len() > 1 => {
                "The last snakes crashed together: a tie.".into()
            }
            (_, Some(_)) if winners.is_empty() => format!("The round is over, with {eaten} eaten."),
            (_, Some(_)) => format!("{winners} lasted longest."),
            _ if self.crashed.contains(&seen.me) => {
                "You are out. The round goes on until it is decided.".into()
            }
            (Phase::Waiting, _) if seen.is_asked() && game.clock.is_some() => {
                "The round was cut off, and waits. Are you ready?".into()
            }
            (Phase::Waiting, _) if seen.is_asked() => "Eat, grow, and hit nothing. Are you ready?".into(),
            (Phase::Playing, _) if seen.is_seated() => format!("You are snake {}.", seen.letter(seen.me)?),
            (Phase::Playing, _) => "The snakes are on their way.".into(),
            _ => return None,
        })
    }

    fn press(&self, _: &Seen, _: Pos, _: bool) -> Result<Action, String> {
        Err("snake is steered, in the full-screen client or the browser".into())
    }
}
