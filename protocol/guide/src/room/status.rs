//! The sentences that all games share: countdowns, turns, absences and rematches.

use sapper_protocol::{Claim, Outcome, Phase, Role};

use crate::games::{GameGuide, Traits};
use crate::model::{Countdown, Line, Note, Tone};
use crate::phrases::list;
use crate::view::MemberView;

pub(super) fn headline(view: &MemberView, game: &dyn GameGuide) -> Line {
    if let Some(until_ms) = view.game.starts_ms {
        let letter = view.me.and_then(|me| view.letter(me, game.letters()));
        let before = letter.map_or("Get set: ".into(), |letter| format!("Get set, {letter}: "));
        let text = format!("{before}1...");
        let countdown = Countdown { until_ms, before, after: "...", tone: Tone::Neutral };
        return Line { countdown: Some(countdown), ..text.into() };
    }
    let line = game.headline(view).unwrap_or_else(|| usual_headline(view).into());
    match &view.game.result {
        Some(result) if result.winners.iter().any(|&player| view.is_me(player)) => {
            Line { tone: Tone::Good, ..line }
        }
        Some(_) if view.is_seated() => Line { tone: Tone::Bad, ..line },
        _ if view.has_turn() => Line { tone: Tone::Good, ..line },
        _ => line,
    }
}

fn usual_headline(view: &MemberView) -> String {
    match (view.outcome(), view.game.turn) {
        (Some(Outcome::Draw), _) => "A draw.".into(),
        (Some(Outcome::Resigned), _) => format!("{} won by resignation.", view.winners()),
        (Some(_), _) => "The round is over.".into(),
        (_, Some(player)) => format!("It is {}'s turn.", view.name(player)),
        _ => view.waiting_for(),
    }
}

/// The claim that the viewer can make, now or soon. A player who is still laying has no need of one.
pub(super) fn claim(view: &MemberView) -> Option<Claim> {
    let is_laying = view.is_in(Phase::Laying)
        && (view.game.role == Role::Layer || (view.game.role == Role::Player && view.is_awaited()));
    view.room.claim.filter(|_| view.is_seated() && !is_laying)
}

/// What a claim does just now.
pub(super) fn claim_label(view: &MemberView, traits: Traits) -> &'static str {
    match view.game.phase {
        Phase::Playing if traits.outlasts_resignation => "go on without them",
        Phase::Playing => "claim the round",
        _ => "free their seat",
    }
}

pub(super) fn absence(view: &MemberView, traits: Traits) -> Option<Note> {
    let unused_seat = view.room.unused_seat.filter(|_| !view.is_seated());
    let Claim { against, from_ms } = unused_seat.or(claim(view))?;
    let absent = view.name(against);
    let way_on = if unused_seat.is_some() { "take their unused seat" } else { claim_label(view, traits) };
    let before = format!("{absent} is offline. You may {way_on} in ");
    Some(Note::Line(Line {
        countdown: Some(Countdown { until_ms: from_ms, before, after: " s.", tone: Tone::Neutral }),
        ..format!("{absent} is still offline. You may {way_on}.").into()
    }))
}

pub(super) fn rematch(view: &MemberView) -> Option<Note> {
    if !view.is_in(Phase::Over) {
        return None;
    }
    let eager = view.names_of_players(|member| member.ready);
    let others = view.names_of_players(|member| !member.ready);
    Some(Note::text(match (&eager[..], &others[..]) {
        ([], _) => return None,
        _ if view.is_awaited() || !view.is_seated() => {
            format!("{} {} to play again.", list(&eager), if eager.len() > 1 { "want" } else { "wants" })
        }
        (_, []) => "Waiting for another player to play again.".into(),
        _ => format!("Waiting for {} to play again.", list(&others)),
    }))
}

pub(super) fn blocked(view: &MemberView) -> Option<&'static str> {
    if view.is_in(Phase::Waiting) && view.is_awaited() {
        Some("the round has not begun; say that you are ready")
    } else {
        (view.game.turn.is_some() && view.is_seated()).then_some("it is not your turn")
    }
}

pub(super) fn absence_warning(view: &MemberView, traits: Traits) -> Option<&'static str> {
    (view.is_in(Phase::Playing) && view.is_under_way() && view.is_seated()).then_some(if traits.is_out {
        "If you stay away, the others may go on without you, and your cells no longer count."
    } else {
        "You keep your seat, but others may be waiting."
    })
}
