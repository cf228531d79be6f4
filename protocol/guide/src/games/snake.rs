//! Snake.

use sapper_protocol::snake::cell::HEADS;
use sapper_protocol::snake::{FIELD, KIND, State};
use sapper_protocol::{Outcome, Phase};

use super::{GameGuide, Traits};
use crate::model::{Line, ToolKind};
use crate::view::MemberView;

impl GameGuide for State {
    fn title(&self, view: &MemberView) -> String {
        view.board(FIELD).map_or(KIND.into(), |field| format!("{KIND} {}", field.size()))
    }

    fn boards(&self, _: &MemberView) -> Vec<&'static str> {
        vec![FIELD]
    }

    fn rules(&self) -> Vec<&'static str> {
        vec![
            "Your snake never stops. Steer it to the food, which makes it longer and faster.",
            "Hitting a wall or a snake puts you out. The last snake wins.",
        ]
    }

    fn headline(&self, view: &MemberView) -> Option<Line> {
        let winners = view.winners();
        let eaten = view.game.scores.iter().flat_map(|scores| scores.values()).max().unwrap_or(&0);
        Some(Line::from(match (view.game.phase, view.outcome()) {
            (_, Some(Outcome::Cleared)) => format!("The board is full. {winners} won."),
            (_, Some(_)) if !winners.is_empty() => format!("{winners} lasted longest."),
            (_, Some(_)) if self.crashed.len() > 1 => "The last snakes crashed together: a tie.".into(),
            (_, Some(_)) => format!("The round is over, with {eaten} eaten."),
            _ if self.crashed.iter().any(|&player| view.is_me(player)) => {
                "You are out. The round goes on until it is decided.".into()
            }
            (Phase::Waiting, _) if !view.is_awaited() => return None,
            (Phase::Waiting, _) if view.is_under_way() => {
                "The round was cut off, and waits. Are you ready?".into()
            }
            (Phase::Waiting, _) => "Eat, grow, and hit nothing. Are you ready?".into(),
            _ if view.is_seated() => format!("You are snake {}.", view.letter(view.me?, &HEADS)?),
            _ => "The snakes are on their way.".into(),
        }))
    }

    fn tools(&self, view: &MemberView) -> Vec<ToolKind> {
        Vec::from_iter((self.heading.is_some() && view.outcome().is_none()).then_some(ToolKind::Steer))
    }

    fn letters(&self) -> &'static [u8] {
        &HEADS
    }

    fn traits(&self, _: &MemberView) -> Traits {
        Traits { outlasts_resignation: true, scores_alone: true, ..Traits::default() }
    }
}
