//! Battleship.

use sapper_protocol::battleship::{ENEMY, KIND, OWN, Shot, State, cell};
use sapper_protocol::{Action, Member, Outcome, Phase, PlayerId, count};

use super::GameGuide;
use crate::model::{Line, Note, Offer, OfferKind, ToolKind};
use crate::view::MemberView;

fn is_placing(view: &MemberView) -> bool {
    view.is_in(Phase::Laying) && view.is_awaited()
}

/// Such as `bob fired at c4: a hit. `, or nothing.
fn last_shot(state: &State, view: &MemberView) -> String {
    let Some(Shot { by, cell }) = state.last_shot else { return String::new() };
    let target = view.board(if Some(by) == state.own_player { ENEMY } else { OWN });
    let effect = match target.and_then(|board| board.get(cell)) {
        Some(cell::HIT) => "a hit",
        Some(cell::SUNK) => "sunk",
        _ => "a miss",
    };
    format!("{} fired at {cell}: {effect}. ", view.subject(Some(by)))
}

impl GameGuide for State {
    fn title(&self, _: &MemberView) -> String {
        KIND.into()
    }

    fn boards(&self, view: &MemberView) -> Vec<&'static str> {
        if view.is_in(Phase::Laying) { vec![OWN] } else { vec![ENEMY, OWN] }
    }

    fn captions(&self, view: &MemberView) -> [String; 2] {
        let caption = |player: Option<PlayerId>, afloat: &[usize]| {
            let owner = match player {
                Some(player) if view.is_me(player) => "your".into(),
                Some(player) => view.name(player) + "'s",
                None => "the enemy's".into(),
            };
            format!("{owner} fleet: {}", count(afloat.len(), "ship"))
        };
        let own = caption(self.own_player, &self.own_afloat);
        if view.is_in(Phase::Laying) {
            [own, String::new()]
        } else {
            [caption(self.enemy_player, &self.enemy_afloat), own]
        }
    }

    fn rules(&self) -> Vec<&'static str> {
        vec![
            "Place ten ships so that none touches another, and seal your fleet. Then take turns to fire at the other fleet.",
            "A hit lets you fire again. Whoever sinks the whole fleet wins.",
        ]
    }

    fn headline(&self, view: &MemberView) -> Option<Line> {
        Some(Line::from(match (view.game.phase, self.to_place.first(), self.enemy_player) {
            (_, Some(&length), _) if is_placing(view) => {
                format!(
                    "Place a ship of {}: {} to go. Ships may not touch.",
                    count(length, "cell"),
                    self.to_place.len()
                )
            }
            _ if is_placing(view) => "Your fleet is placed. Seal it when you like it.".into(),
            (Phase::Laying, ..) if !view.is_seated() => "The fleets are being placed.".into(),
            (Phase::Laying, _, Some(enemy)) => {
                format!("Sealed. {} is still placing ships.", view.name(enemy))
            }
            (Phase::Laying, _, None) => "Sealed. Waiting for a friend to join.".into(),
            _ if view.outcome() == Some(Outcome::Sunk) => format!("{} sank the whole fleet.", view.winners()),
            _ if view.has_turn() => last_shot(self, view) + "Your turn: fire.",
            _ => format!("{}{} is to fire.", last_shot(self, view), view.name(view.game.turn?)),
        }))
    }

    fn notes(&self, view: &MemberView) -> Vec<Note> {
        let (verb, ships) = match view.game.phase {
            Phase::Laying => ("place", &self.to_place),
            Phase::Playing if view.is_seated() => ("sink", &self.enemy_afloat),
            _ => return Vec::new(),
        };
        let lengths = ships.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
        Vec::from_iter(
            (!ships.is_empty()).then(|| Note::text(format!("Lengths still to {verb}: {lengths}."))),
        )
    }

    fn tools(&self, view: &MemberView) -> Vec<ToolKind> {
        Vec::from_iter(
            is_placing(view).then_some(ToolKind::Ship).or(view.has_turn().then_some(ToolKind::Fire)),
        )
    }

    fn offers(&self, view: &MemberView) -> Vec<Offer> {
        if !is_placing(view) {
            return Vec::new();
        }
        let is_whole = self.to_place.is_empty();
        vec![
            Offer::local(OfferKind::Rotate, "rotate"),
            Offer::act(OfferKind::Fill, "fill", Action::Fill).primary_if(!is_whole),
            Offer::act(OfferKind::Clear, "clear", Action::Clear),
            Offer::act(OfferKind::Seal, "seal", Action::Seal).primary_if(is_whole),
        ]
    }

    fn status(&self, view: &MemberView, _: PlayerId, member: &Member) -> Option<&'static str> {
        view.is_in(Phase::Laying).then_some(if member.ready { "has sealed" } else { "places ships" })
    }
}
