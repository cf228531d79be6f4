//! Who is in the room, and the score.

use std::cmp::Reverse;

use sapper_protocol::{ClientMessage, Member, Phase, PlayerId, Role, printable};

use crate::games::{GameGuide, Traits};
use crate::model::{Choice, Offer, OfferKind, RosterEntry};
use crate::view::MemberView;

/// The roster is sent whole when it changes, so it must stay short.
const WATCHERS_LISTED: usize = 20;

pub(super) fn roster(view: &MemberView, game: &dyn GameGuide) -> Vec<RosterEntry> {
    // A watcher could coach a player by changing their name, so players see none during play.
    let is_playing = view.is_seated() && view.is_in(Phase::Playing) && view.is_under_way();
    let listed = if is_playing { 0 } else { WATCHERS_LISTED };
    let own = watchers(view).filter(|&(player, _)| view.is_me(player));
    let others = watchers(view).filter(|&(player, _)| !view.is_me(player));
    let members = view.players().into_iter().chain(own.chain(others).take(listed));
    let scores = view.scores();
    let scored = |entry: RosterEntry| RosterEntry {
        score: scores.iter().find(|it| it.0 == entry.player).map(|it| it.1),
        ..entry
    };
    members
        .map(|(player, member)| entry(view, game, player, member))
        .chain(leavers(view))
        .chain(banned(view))
        .map(scored)
        .collect()
}

/// Those who played in this round and are gone. Their share of it still counts.
fn leavers(view: &MemberView) -> impl Iterator<Item = RosterEntry> {
    let is_listed_as_banned = |player: &PlayerId| view.is_host() && view.room.banned.contains_key(player);
    let gone = view.leavers().filter(move |player| !is_listed_as_banned(player));
    gone.take(WATCHERS_LISTED).map(|player| outsider(player, view.name(player), "has left"))
}

fn banned(view: &MemberView) -> impl Iterator<Item = RosterEntry> {
    view.room.banned.iter().filter(|_| view.is_host()).map(|(&player, name)| RosterEntry {
        remove: Some(Offer::request(OfferKind::Remove, "let back in", ClientMessage::Unban { player })),
        ..outsider(player, printable(name), "is kept out")
    })
}

fn outsider(player: PlayerId, name: String, status: &str) -> RosterEntry {
    let summary = format!("{name} {status}");
    RosterEntry {
        player,
        name,
        status: status.into(),
        seat: None,
        score: None,
        remove: None,
        can_mute: false,
        badge: summary.clone(),
        summary,
    }
}

fn watchers<'a>(view: &MemberView<'a>) -> impl Iterator<Item = (PlayerId, &'a Member)> + use<'a> {
    let members = view.room.members.iter().map(|(&player, member)| (player, member));
    members.filter(|(_, member)| member.role == Role::Watcher)
}

pub(super) fn watching(view: &MemberView) -> Option<String> {
    let count = view.room.watchers.unwrap_or_else(|| watchers(view).count());
    (count > 0).then(|| format!("{count} watching"))
}

fn entry(view: &MemberView, game: &dyn GameGuide, player: PlayerId, member: &Member) -> RosterEntry {
    let traits = game.traits(view);
    let name = view.name(player);
    let letter = view.letter(player, game.letters());
    let part = match (member.role, view.game.phase) {
        (Role::Watcher | Role::Unknown, _) => "watches".into(),
        (_, Phase::Over) if !view.took_part(player) => "has just sat down".into(),
        _ if let Some(status) = game.status(view, player, member) => status.into(),
        (_, Phase::Waiting) if member.ready => "is ready".into(),
        (_, Phase::Waiting) => "is not ready".into(),
        _ if let Some(letter) = letter => format!("is {letter}"),
        (_, Phase::Over) => "played".into(),
        _ => String::from("plays"),
    };
    let you = if view.is_me(player) { "(you) " } else { "" };
    let item = game.item(player).map(|item| format!(", has a {item}")).unwrap_or_default();
    let offline = if member.online { "" } else { ", offline" };
    let status = format!("{you}{part}{item}{offline}");
    let summary = format!("{name} {status}");
    let badge = if traits.has_roles || view.is_in(Phase::Waiting) {
        summary.clone()
    } else {
        let parts = [Some(view.who(player)), letter.map(String::from), game.item(player).map(String::from)];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ") + offline
    };
    let is_opponent = member.role != Role::Watcher && view.is_under_way() && !traits.is_cooperative;
    let remove = (view.is_host() && !view.is_me(player) && !is_opponent).then(|| {
        let ban = Choice { label: "remove and keep out", request: ClientMessage::Ban { player } };
        let offer = Offer::request(OfferKind::Remove, "remove", ClientMessage::Remove { player });
        Offer { choices: Vec::from_iter(member.bot.is_none().then_some(ban)), ..offer }
            .confirmed(format!("Remove {name}?"), "remove")
            .losing(view.loss_of(player))
    });
    let host = if view.room.host == Some(player) { ", host" } else { "" };
    RosterEntry {
        player,
        name,
        status: status + host,
        seat: member.seat,
        score: None,
        remove,
        can_mute: !view.is_me(player) && member.bot.is_none(),
        summary,
        badge,
    }
}

/// Such as `you 2 : 1 bob`, or with more players `you 2, bob 1, eve 0`.
pub(crate) fn score(view: &MemberView, traits: Traits) -> Option<String> {
    let mut scores = view.scores();
    scores.retain(|&(player, points)| points > 0 || !view.sat_out(player));
    scores.sort_by_key(|&(player, points)| (!view.is_me(player), Reverse(points)));
    let each = |&(player, points): &(PlayerId, u32)| format!("{} {points}", view.who(player));
    match scores[..] {
        [(_, points)] if traits.scores_alone && view.game.clock.is_some() => Some(format!("score {points}")),
        [] | [_] => None,
        [left, (right, points)] => Some(format!("{} : {points} {}", each(&left), view.who(right))),
        _ => Some(scores.iter().map(each).collect::<Vec<_>>().join(", ")),
    }
}
