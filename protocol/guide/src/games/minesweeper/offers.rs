//! What a layer and a sweeper can do.

use sapper_protocol::minesweeper::{LAYOUT, Mode, State};
use sapper_protocol::{Action, Phase};

use super::{is_laying, is_sweeping, is_unfair};
use crate::model::{Offer, OfferKind, ToolKind};
use crate::view::MemberView;

pub(super) fn tools(state: &State, view: &MemberView) -> Vec<ToolKind> {
    if is_laying(view) {
        vec![ToolKind::Lay, ToolKind::Start]
    } else if is_sweeping(state, view) {
        vec![ToolKind::Open, ToolKind::Flag, ToolKind::Mark]
    } else if view.has_turn() {
        [ToolKind::Open].into_iter().chain(may_bomb(state, view).then_some(ToolKind::Bomb)).collect()
    } else {
        Vec::new()
    }
}

fn may_bomb(state: &State, view: &MemberView) -> bool {
    let (Some(me), Some(scores)) = (view.me, &view.game.scores) else { return false };
    state.bombs.contains(&me) && scores.get(&me) < scores.values().max()
}

pub(super) fn offers(state: &State, view: &MemberView) -> Vec<Offer> {
    let mut offers = if is_laying(view) { laying(state) } else { Vec::new() };
    if is_sweeping(state, view) && state.rules.hints {
        offers.push(Offer::act(OfferKind::Hint, "hint", Action::Hint));
        offers.push(Offer::local(OfferKind::Odds, "odds"));
    }
    if state.mode == Mode::Solo && view.is_under_way() && view.is_seated() {
        let label = if state.paused { "go on" } else { "pause" };
        offers.push(Offer::act(OfferKind::Pause, label, Action::Pause { paused: !state.paused }));
    }
    if view.is_in(Phase::Over) && state.daily.is_some() && view.is_seated() {
        offers.push(Offer::local(OfferKind::CopyResult, "copy my result"));
    }
    if view.is_in(Phase::Over) && view.board(LAYOUT).is_some() {
        offers.push(Offer::local(OfferKind::Save, "save board"));
    }
    offers
}

fn laying(state: &State) -> Vec<Offer> {
    let needs_fill = state.mines_left > 0 || state.suggested_start.is_some();
    let is_refused = state.rules.fair && (is_unfair(state) || state.start.is_none());
    let mut offers = vec![
        Offer::act(OfferKind::Fill, "fill", Action::Fill).primary_if(needs_fill),
        Offer::act(OfferKind::Undo, "undo", Action::Undo),
        Offer::act(OfferKind::Clear, "clear", Action::Clear),
    ];
    if is_unfair(state) {
        offers.push(Offer::act(OfferKind::Repair, "repair", Action::Repair).primary_if(state.rules.fair));
    }
    offers.push(
        Offer::act(OfferKind::Seal, "seal", Action::Seal).primary_if(state.mines_left == 0 && !is_refused),
    );
    offers
}
