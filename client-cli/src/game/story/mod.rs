//! The sentences that tell a player where the game stands, for both screens.

mod analysis;
mod chime;
mod ending;
mod headline;
mod people;

pub(crate) use analysis::{hint, risk, verdict};
pub(crate) use chime::Chime;
pub(crate) use headline::headline;
pub(crate) use people::{company, member, progress, roster, said, score, watching};
use sapper_protocol::minesweeper::{Mode, cell};
use sapper_protocol::{Phase, Ranking, Role, RoundSummary, duration, printable};
use unicode_width::UnicodeWidthStr;

use crate::address::Reach;
use crate::game::kinds;
use crate::game::view::{Proof, Seen};

/// What else is worth knowing now, the most pressing first.
pub(crate) fn remarks(seen: &Seen) -> Vec<String> {
    if seen.is_lesson {
        return Vec::new();
    }
    let details = seen.details();
    let warning = (seen.proof() == Some(Proof::Broken))
        .then(|| "WARNING: the mines do not fit the seal. Do not trust this server.".into());
    let proof = match seen.proof() {
        Some(Proof::NeverMoved) => Some("Checked against the seal: the mines never moved.".into()),
        Some(Proof::Unwitnessed) => {
            Some("The mines fit the seal, which you did not see before the round.".into())
        }
        _ => None,
    };
    let has_exploded = details.review.is_some() && seen.field().cells().contains(&cell::EXPLODED);
    let judged = details.verdict.as_ref().filter(|_| seen.game().phase == Phase::Laying);
    let mut judged = judged.map(|judged| verdict(judged, details.mines)).unwrap_or_default().into_iter();
    let absence = seen.claim().map(|(absent, seconds)| {
        let (absent, way_on) = (seen.name(absent), claim(seen));
        match seconds {
            0 => format!("{absent} is still offline. You may {way_on}."),
            _ => format!("{absent} is offline. You may {way_on} in {seconds} s."),
        }
    });
    let is_chosen = details.given && details.mode != Mode::Solo && seen.game().result.is_none();
    let is_practice = details.daily.as_ref().is_some_and(|entry| !entry.first);
    let remarks = [
        warning,
        absence,
        ending::rematch(seen),
        is_chosen.then(|| "The host chose this board, and may know it.".into()),
        is_practice.then(|| "You have seen this board before, so this attempt is not ranked.".into()),
        rules(seen),
        daily_line(seen),
        ending::standings(seen),
        details.hint.as_ref().map(hint),
        details
            .suggested_start
            .map(|start| format!("A good start is {start}. Choose it or another, or fill.")),
        judged.next(),
        details.repair.as_ref().map(analysis::repair),
        judged.next(),
        details.review.as_ref().and_then(|review| analysis::review(review, has_exploded)),
        ending::pair(seen),
        details.stats.map(|stats| analysis::stats(stats, seen.sweep_ms(), details.hinted)),
        details
            .difficulty
            .map(|difficulty| format!("Difficulty: {}.", analysis::meter(difficulty, details.mines))),
        proof,
    ];
    let ranking = seen.daily.iter().map(|daily| places(&daily.ranking).collect::<Vec<_>>().join("\n"));
    let own = kinds::of(seen).map(|game| game.remarks(seen)).unwrap_or_default();
    remarks.into_iter().flatten().chain(own).chain(ranking.filter(|ranking| !ranking.is_empty())).collect()
}

/// What a player agrees to by saying that they are ready.
fn rules(seen: &Seen) -> Option<String> {
    let (mode, rules) = (seen.details().mode, seen.details().rules);
    let is_raced = matches!(mode, Mode::Race | Mode::Crossfire) && seen.game().phase == Phase::Waiting;
    let mine = rules
        .freeze_ms
        .map_or("puts you out".into(), |freeze| format!("freezes you for {} s", freeze.div_ceil(1000)));
    let limit = rules.time_limit_ms.map(|limit| format!(" The time limit is {}.", duration(limit)));
    is_raced.then(|| format!("A mine {mine}.{}", limit.unwrap_or_default()))
}

/// What a claim does just now.
pub(crate) fn claim(seen: &Seen) -> &'static str {
    match (seen.game().phase, seen.details().mode) {
        (Phase::Playing, Mode::Race) => "go on without them",
        (Phase::Playing, _) => "claim the round",
        _ => "free their seat",
    }
}

/// The result to paste to friends, with the place where they can try the same board.
pub(crate) fn daily_line(seen: &Seen) -> Option<String> {
    let address = seen.server.as_ref().map(|server| format!(" {server}")).unwrap_or_default();
    Some(printable(seen.daily.as_ref()?.line.as_ref()?) + &address)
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
pub(crate) fn invitation(seen: &Seen) -> Option<(String, &'static str)> {
    let reach = match seen.server.as_ref()?.reach() {
        Reach::ThisMachine => "on this machine only",
        Reach::LocalNetwork => "on your local network only",
        Reach::Anywhere => "anywhere",
    };
    Some((seen.invite_link()?, reach))
}

/// What to do about a link that does not reach everyone.
pub(crate) fn reach_advice(seen: &Seen) -> Option<&'static str> {
    match seen.server.as_ref()?.reach() {
        Reach::ThisMachine => Some("For others to reach it, host without --listen, or give a --public-url."),
        Reach::LocalNetwork => {
            Some("A friend elsewhere needs a forwarded port or a tunnel, given as --public-url.")
        }
        Reach::Anywhere => None,
    }
}

/// Such as `duel 8x8, 10 mines`.
pub(crate) fn title(seen: &Seen) -> String {
    match kinds::of(seen) {
        Some(game) => game.title(seen.field().size()),
        None if seen.is_lesson => "lesson".into(),
        None => seen.details().mode.title(seen.field().size(), seen.details().mines),
    }
}

/// Enough to recognise the game in a list.
pub(crate) fn summary(seen: &Seen) -> String {
    let others =
        seen.room().members.iter().filter(|(id, member)| **id != seen.me && member.role != Role::Watcher);
    let opponent: String = others.map(|(&id, _)| format!(", with {}", seen.name(id))).collect();
    let part = if seen.game().role == Role::Layer { ", as the layer" } else { "" };
    title(seen) + &opponent + part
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
