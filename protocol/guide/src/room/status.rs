//! The sentences that all games share: countdowns, turns, absences and rematches.

use sapper_protocol::{Claim, Outcome, Phase, PlayerId, Role};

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
    match view.game.result.as_ref().zip(view.me.filter(|_| view.is_seated())) {
        Some((result, me)) => {
            let winners = game.overall_winners(view).unwrap_or_else(|| result.winners.clone());
            Line { tone: result_tone(view, game.traits(view), &winners, me), ..line }
        }
        _ if view.has_turn() => Line { tone: Tone::Good, ..line },
        _ => line,
    }
}

/// Only a player's own loss is bad news. A draw is none, and neither is a round that they did not play.
fn result_tone(view: &MemberView, traits: Traits, winners: &[PlayerId], me: PlayerId) -> Tone {
    let is_contest = !traits.is_solitary && !traits.is_cooperative;
    if winners.contains(&me) {
        Tone::Good
    } else if !view.took_part(me)
        || traits.sits_out
        || traits.is_for_points
        || winners.is_empty() == is_contest
    {
        Tone::Neutral
    } else {
        Tone::Bad
    }
}

fn usual_headline(view: &MemberView) -> String {
    match (view.outcome(), view.game.turn) {
        (Some(Outcome::Draw), _) => "A draw.".into(),
        (Some(Outcome::Resigned), _) if view.winners().is_empty() => "Everyone gave up.".into(),
        (Some(Outcome::Resigned), _) if let away @ [_, ..] = &away_players(view)[..] => {
            format!("{} won, since {} stayed offline.", view.winners(), list(away))
        }
        (Some(Outcome::Resigned), _) => format!("{} won by resignation.", view.winners()),
        (Some(_), _) => "The round is over.".into(),
        (_, Some(player)) => format!("It is {}'s turn.", view.name(player)),
        _ => view.waiting_for(),
    }
}

fn away_players(view: &MemberView) -> Vec<String> {
    view.room.participants.iter().filter(|(_, it)| it.was_away).map(|(&player, _)| view.who(player)).collect()
}

/// Everyone whom a claim would affect.
pub(super) fn absent_players(view: &MemberView) -> Vec<PlayerId> {
    let claims = if view.room.claims.is_empty() { view.room.claim.as_slice() } else { &view.room.claims };
    claims.iter().map(|claim| claim.against).collect()
}

/// The claim that the viewer can make, now or soon. A player who is still laying has no need of one.
/// It is offered once it applies to all who are absent, so that it affects exactly those who are named.
pub(super) fn claim(view: &MemberView) -> Option<Claim> {
    let is_laying = view.is_in(Phase::Laying)
        && (view.game.role == Role::Layer || (view.game.role == Role::Player && view.is_awaited()));
    view.room
        .claims
        .iter()
        .copied()
        .max_by_key(|claim| claim.from_ms)
        .or(view.room.claim)
        .filter(|_| view.is_seated() && !is_laying)
}

/// What a claim does just now.
pub(super) fn claim_label(view: &MemberView, traits: Traits) -> &'static str {
    match view.game.phase {
        Phase::Playing if traits.outlasts_resignation => "go on without them",
        Phase::Playing => "claim the round",
        _ if view.room.claims.len() > 1 => "free their seats",
        _ => "free their seat",
    }
}

pub(super) fn absence(view: &MemberView, traits: Traits) -> Option<Note> {
    let unused_seat = view.room.unused_seat.filter(|_| !view.is_seated());
    let Claim { against, from_ms } = unused_seat.or(claim(view))?;
    let absent = if unused_seat.is_some() { vec![against] } else { absent_players(view) };
    let verb = if absent.len() > 1 { "are" } else { "is" };
    let absent = list(&absent.into_iter().map(|player| view.name(player)).collect::<Vec<_>>());
    let way_on = if unused_seat.is_some() { "take their unused seat" } else { claim_label(view, traits) };
    let before = format!("{absent} {verb} offline. You may {way_on} in ");
    Some(Note::Line(Line {
        countdown: Some(Countdown { until_ms: from_ms, before, after: " s.", tone: Tone::Neutral }),
        ..format!("{absent} {verb} still offline. You may {way_on}.").into()
    }))
}

pub(super) fn rematch(view: &MemberView) -> Option<String> {
    if !view.is_in(Phase::Over) {
        return None;
    }
    let eager: Vec<_> = view
        .players()
        .into_iter()
        .filter(|&(player, member)| member.ready && !view.sits_out(player))
        .map(|(player, _)| view.name(player))
        .collect();
    let others = view.names_of_players(|member| !member.ready);
    Some(match (&eager[..], &others[..]) {
        ([], _) => return None,
        _ if view.is_awaited() || !view.is_seated() => {
            format!("{} {} to play again.", list(&eager), if eager.len() > 1 { "want" } else { "wants" })
        }
        (_, []) => "Waiting for another player to play again.".into(),
        _ => format!("Waiting for {} to play again.", list(&others)),
    })
}

/// Says after a round who has left, if that leaves nobody to play against.
pub(super) fn departure(view: &MemberView) -> Option<String> {
    if !view.is_in(Phase::Over) || view.players().len() > 1 {
        return None;
    }
    let gone: Vec<_> = view.leavers().map(|player| view.name(player)).collect();
    let verb = if gone.len() > 1 { "have" } else { "has" };
    (!gone.is_empty()).then(|| format!("{} {verb} left.", list(&gone)))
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
