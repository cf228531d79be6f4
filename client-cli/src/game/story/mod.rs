//! The sentences that tell a player where the game stands, for both screens.

mod analysis;
mod bell;
mod ending;
mod headline;
mod people;

pub(crate) use analysis::{hint, risk, verdict};
pub(crate) use bell::Bell;
pub(crate) use headline::headline;
pub(crate) use people::{company, member, progress, roster, said, score, watching};
use sapper_protocol::minesweeper::{Mode, cell};
use sapper_protocol::{Phase, Ranking, Role, RoundSummary, duration, printable};
use unicode_width::UnicodeWidthStr;

use crate::address::Reach;
use crate::game::kinds;
use crate::game::view::{RoomView, SealCheck};

/// What else is worth knowing now, the most pressing first.
pub(crate) fn remarks(view: &RoomView) -> Vec<String> {
    if view.is_lesson {
        return Vec::new();
    }
    let details = view.details();
    let warning = (view.proof() == Some(SealCheck::Broken))
        .then(|| "WARNING: the mines do not fit the seal. Do not trust this server.".into());
    let proof = match view.proof() {
        Some(SealCheck::NeverMoved) => Some("Checked against the seal: the mines never moved.".into()),
        Some(SealCheck::Unwitnessed) => {
            Some("The mines fit the seal, which you did not see before the round.".into())
        }
        _ => None,
    };
    let has_exploded = details.review.is_some() && view.field().cells().contains(&cell::EXPLODED);
    let judged = details.verdict.as_ref().filter(|_| view.game().phase == Phase::Laying);
    let mut judged = judged.map(|judged| verdict(judged, details.mines)).unwrap_or_default().into_iter();
    let absence = view.claim().map(|(absent, seconds)| {
        let absent = view.name(absent);
        let way_on = claim(view);
        match seconds {
            0 => format!("{absent} is still offline. You may {way_on}."),
            _ => format!("{absent} is offline. You may {way_on} in {seconds} s."),
        }
    });
    let is_chosen = details.given && details.mode != Mode::Solo && view.game().result.is_none();
    let is_practice = details.daily.as_ref().is_some_and(|entry| !entry.first);
    let remarks = [
        warning,
        absence,
        ending::rematch(view),
        is_chosen.then(|| "The host chose this board, and may know it.".into()),
        is_practice.then(|| "You have seen this board before, so this attempt is not ranked.".into()),
        rules(view),
        daily_line(view),
        ending::standings(view),
        details.hint.as_ref().map(hint),
        details
            .suggested_start
            .map(|start| format!("A good start is {start}. Choose it or another, or fill.")),
        judged.next(),
        details.repair.as_ref().map(analysis::repair),
        judged.next(),
        details.review.as_ref().and_then(|review| analysis::review(review, has_exploded)),
        ending::pair(view),
        details.stats.map(|stats| analysis::stats(stats, view.sweep_ms(), details.hinted)),
        details
            .difficulty
            .map(|difficulty| format!("Difficulty: {}.", analysis::meter(difficulty, details.mines))),
        proof,
    ];
    let ranking = view.daily.iter().map(|daily| places(&daily.ranking).collect::<Vec<_>>().join("\n"));
    let own = kinds::of(view).map(|game| game.remarks(view)).unwrap_or_default();
    remarks.into_iter().flatten().chain(own).chain(ranking.filter(|ranking| !ranking.is_empty())).collect()
}

/// What a player agrees to by saying that they are ready.
fn rules(view: &RoomView) -> Option<String> {
    let mode = view.details().mode;
    let rules = view.details().rules;
    let is_raced = matches!(mode, Mode::Race | Mode::Crossfire) && view.game().phase == Phase::Waiting;
    let mine = rules
        .freeze_ms
        .map_or("puts you out".into(), |freeze| format!("freezes you for {} s", freeze.div_ceil(1000)));
    let limit = rules.time_limit_ms.map(|limit| format!(" The time limit is {}.", duration(limit)));
    is_raced.then(|| format!("A mine {mine}.{}", limit.unwrap_or_default()))
}

/// What a claim does just now.
pub(crate) fn claim(view: &RoomView) -> &'static str {
    match (view.game().phase, view.details().mode) {
        (Phase::Playing, Mode::Race) => "go on without them",
        (Phase::Playing, _) => "claim the round",
        _ => "free their seat",
    }
}

/// The result to paste to friends, with the place where they can try the same board.
pub(crate) fn daily_line(view: &RoomView) -> Option<String> {
    let address = view.server.as_ref().map(|server| format!(" {server}")).unwrap_or_default();
    Some(printable(view.daily.as_ref()?.line.as_ref()?) + &address)
}

pub(crate) fn places(ranking: &Ranking) -> impl Iterator<Item = String> {
    let places = ranking.places.iter().zip(1..);
    places.map(|(place, rank)| format!("{rank}. {}: {}", printable(&place.name), printable(&place.feat)))
}

/// Such as `bob cleared it in 42.3 s; ann laid the mines`.
pub(crate) fn feats(round: &RoundSummary) -> String {
    printable(
        &round.players.iter().map(|it| format!("{} {}", it.name, it.feat)).collect::<Vec<_>>().join("; "),
    )
}

/// Anyone's text, cut or padded to take exactly `width` columns.
pub(crate) fn column(text: &str, width: usize) -> String {
    let mut text = printable(text);
    if text.width() > width {
        while text.width() + 2 > width && text.pop().is_some() {}
        text += &".."[..width.min(2)];
    }
    let padding = " ".repeat(width.saturating_sub(text.width()));
    text + &padding
}

/// The link, and how far it reaches.
pub(crate) fn invitation(view: &RoomView) -> Option<(String, &'static str)> {
    let reach = match view.server.as_ref()?.reach() {
        Reach::ThisMachine => "on this machine only",
        Reach::LocalNetwork => "on your local network only",
        Reach::Anywhere => "anywhere",
    };
    Some((view.invite_link()?, reach))
}

/// What to do about a link that does not reach everyone.
pub(crate) fn reach_advice(view: &RoomView) -> Option<&'static str> {
    match view.server.as_ref()?.reach() {
        Reach::ThisMachine => Some("For others to reach it, host without --listen, or give a --public-url."),
        Reach::LocalNetwork => {
            Some("A friend elsewhere needs a forwarded port or a tunnel, given as --public-url.")
        }
        Reach::Anywhere => None,
    }
}

/// Such as `duel 8x8, 10 mines`.
pub(crate) fn title(view: &RoomView) -> String {
    match kinds::of(view) {
        Some(game) => game.title(view.field().size()),
        None if view.is_lesson => "lesson".into(),
        None => view.details().mode.title(view.field().size(), view.details().mines),
    }
}

/// Enough to recognise the game in a list.
pub(crate) fn summary(view: &RoomView) -> String {
    let others =
        view.room().members.iter().filter(|(id, member)| **id != view.me && member.role != Role::Watcher);
    let opponent: String = others.map(|(&id, _)| format!(", with {}", view.name(id))).collect();
    let part = if view.game().role == Role::Layer { ", as the layer" } else { "" };
    title(view) + &opponent + part
}

/// Turns a refusal's clause into a sentence. One that opens with a cell's name keeps it as typed.
pub(crate) fn sentence(clause: &str) -> String {
    let first_word = clause.split(' ').next().unwrap_or_default();
    let capitals = usize::from(!first_word.contains(|c: char| c.is_ascii_digit()));
    clause
        .chars()
        .take(capitals)
        .flat_map(char::to_uppercase)
        .chain(clause.chars().skip(capitals))
        .chain(['.'])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_is_as_wide_whatever_the_script() {
        for name in
            ["ann", "扫雷高手扫雷高手", "e\u{301}e\u{301}", "👩\u{200d}🚀👩\u{200d}🚀x", "a\x1b[2Jb", ""]
        {
            for width in 0..9 {
                assert_eq!(column(name, width).width(), width, "{name}");
            }
        }
        assert_eq!([column("扫雷高手", 7), column("ann", 5)], ["扫雷.. ", "ann  "]);
    }
}
