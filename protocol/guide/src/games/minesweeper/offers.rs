//! What a layer and a sweeper can do.

use sapper_protocol::minesweeper::{LAYOUT, Mode, RoundRules, Settings, State, Timing, mine_rows};
use sapper_protocol::{Action, ClientMessage, Phase, Role};

use super::{drafting, is_laying, is_sweeping, race};
use crate::model::{Concealed, Offer, OfferKind, ToolKind};
use crate::sheets::blank_draft;
use crate::view::MemberView;

pub(super) fn tools(state: &State, view: &MemberView) -> Vec<ToolKind> {
    if is_laying(view) {
        drafting::tools(state)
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
    let mut offers = if is_laying(view) { drafting::offers(state, view) } else { Vec::new() };
    if is_sweeping(state, view) && state.rules.hints {
        offers.push(Offer::act(OfferKind::Hint, "hint", Action::Hint));
        offers.push(Offer::local(OfferKind::Odds, "odds"));
    }
    if state.mode == Mode::Solo && view.is_under_way() && view.is_seated() {
        let label = if state.paused { "go on" } else { "pause" };
        offers.push(Offer::act(OfferKind::Pause, label, Action::Pause { paused: !state.paused }));
        offers.push(Offer::act(OfferKind::Restart, "restart", Action::Resign).and_again());
    }
    if state.mode == Mode::Duel && view.is_in(Phase::Waiting) && view.game.role == Role::Layer {
        offers.push(Offer::act(OfferKind::Unseal, "unseal", Action::Unseal));
        offers.extend(drafting::make_puzzle(state, view));
    }
    if let Some(round) = state.last_sweep.and(view.game.round.checked_sub(1)).filter(|_| view.is_seated()) {
        offers.push(Offer::request(
            OfferKind::LastReplay,
            "last round",
            ClientMessage::Replay { key: None, round: Some(round) },
        ));
    }
    offers.extend(race::offers(state, view));
    if view.is_in(Phase::Over) {
        offers.extend(after_the_round(state, view));
    }
    if let Some(request) = look_up(state, view).filter(|_| state.puzzle.is_some()) {
        offers.push(Offer::request(OfferKind::Ranking, "ranking", request));
    }
    if is_late_visitor(state, view) {
        offers.push(lay_own());
    }
    offers
}

fn after_the_round(state: &State, view: &MemberView) -> Vec<Offer> {
    let has_layout = view.board(LAYOUT).is_some();
    let has_cleared_puzzle = has_layout && state.puzzle.is_some();
    let answers_by_post =
        state.mode == Mode::Duel && view.game.role == Role::Sweeper && view.absent_opponent().is_some();
    let offers = [
        answers_by_post
            .then(|| Offer::act(OfferKind::LayNext, "lay your answer", Action::LayNext).primary_if(true)),
        has_cleared_puzzle
            .then(|| Offer::create(OfferKind::LayOwn, "lay one back", blank_draft()).primary_if(true)),
        (has_cleared_puzzle || (state.daily.is_some() && view.is_seated()))
            .then(|| Offer::local(OfferKind::CopyResult, "copy my result")),
        (has_layout && view.is_seated() && state.puzzle.is_none() && state.mines > 0)
            .then(|| drafting::publish("challenge a friend")),
        has_layout.then(|| Offer::local(OfferKind::Save, "save board")),
    ];
    offers.into_iter().flatten().collect()
}

/// Whether the viewer has opened a duel's link after both of its seats were taken.
pub(super) fn is_late_visitor(state: &State, view: &MemberView) -> bool {
    state.mode == Mode::Duel && !view.is_seated() && !view.room.free_seat && view.room.unused_seat.is_none()
}

pub(super) fn has_bots(view: &MemberView) -> bool {
    view.room.members.values().any(|member| member.bot.is_some())
}

fn lay_own() -> Offer {
    Offer::create(
        OfferKind::LayOwn,
        "lay your own",
        Settings { mode: Some(Mode::Duel), ..Settings::default() },
    )
}

pub(super) fn concealed(state: &State, view: &MemberView) -> Option<Concealed> {
    let layout = view.board(LAYOUT).filter(|_| state.mode == Mode::Duel && !view.is_seated())?;
    let RoundRules { cascade, win_by_flags, .. } = state.rules;
    let settings = Settings {
        layout: Some(mine_rows(layout)),
        start: state.start,
        cascade: Some(cascade),
        win_by_flags: Some(win_by_flags),
        ..Settings::default()
    };
    Some(Concealed {
        headline: "This duel's round was over before you came. You can still sweep its board yourself."
            .into(),
        offers: vec![
            Offer::create(OfferKind::TryBoard, "try this board", settings).primary_if(true),
            lay_own(),
            Offer::local(OfferKind::Reveal, "show the mines"),
        ],
    })
}

pub(super) fn look_up(state: &State, view: &MemberView) -> Option<ClientMessage> {
    match (state.puzzle, &state.daily) {
        _ if view.is_in(Phase::Playing) => None,
        (Some(code), _) => Some(ClientMessage::Puzzle { puzzle: code.to_string(), page: None }),
        (_, entry) if state.mode == Mode::Daily => {
            Some(ClientMessage::Daily { day: entry.as_ref().map(|entry| entry.day.clone()) })
        }
        _ => match &state.timing {
            Some(Timing::Counts(category)) if !has_bots(view) => {
                Some(ClientMessage::Rounds { category: Some(category.clone()), page: None })
            }
            _ => None,
        },
    }
}
