//! Rankings.

use sapper_protocol::minesweeper::{Mode, Settings};
use sapper_protocol::{ClientMessage, Daily, Place, Ranking, ReportKind, printable};

use super::{DAY_MS, Reader, go_on, open, replay};
use crate::model::{Line, Offer, OfferKind, Row, Section, Share, Sheet};

/// `first_rank` is that of the first of `places`.
pub(super) fn ranking(
    heading: impl Into<String>,
    places: &[Place],
    first_rank: u64,
    has_replays: bool,
    reader: Reader,
) -> Option<Section> {
    let row = |(place, rank): (&Place, u64)| {
        let what = format!("the name {}", printable(&place.name));
        let report =
            (place.player != reader.me).then(|| Offer::report(ReportKind::Player, place.player, &what));
        Row::new(
            [format!("{rank}."), reader.name(place.player, &place.name), place.feat.clone()],
            has_replays.then(|| replay(&place.key)).into_iter().chain(report),
        )
    };
    Section::of(heading, &["Rank", "Player", "Result"], places.iter().zip(first_rank..).map(row))
}

pub(super) fn daily(daily: &Daily, reader: Reader) -> Sheet {
    Sheet {
        title: printable(&format!("Daily board of {}", daily.ranking.title)),
        share: daily.line.as_deref().map(|line| Share {
            label: "copy my result",
            text: printable(line),
            path: "/".into(),
        }),
        sections: Vec::from_iter(ranking("First attempts", &daily.ranking.places, 1, false, reader)),
        lines: Vec::from_iter(next_attempt(daily).map(Line::from)),
        offers: [
            daily.ranked.map(|_| daily_entry(daily).primary_if(true)),
            daily
                .day_before
                .clone()
                .map(|day| open("the day before", ClientMessage::Daily { day: Some(day) })),
            Some(open("your records", ClientMessage::Records)),
        ]
        .into_iter()
        .flatten()
        .collect(),
        expires_in_ms: daily.ranked.map(|_| DAY_MS - reader.wall_ms % DAY_MS + 1000),
        ..Sheet::default()
    }
}

fn next_attempt(daily: &Daily) -> Option<String> {
    let day = printable(&daily.ranking.title);
    Some(match daily.ranked? {
        true => format!("Your next attempt is your first at the board of {day}, so it is ranked."),
        false => format!(
            "You have had your first attempt at the board of {day}, so another is not ranked. A new board comes at midnight UTC."
        ),
    })
}

fn daily_entry(daily: &Daily) -> Offer {
    match daily.room {
        Some(room) => go_on(room),
        None => Offer::create(
            OfferKind::Begin,
            "play it",
            Settings { mode: Some(Mode::Daily), ..Settings::default() },
        ),
    }
}

pub(super) fn leaderboard(rankings: &[Ranking], reader: Reader) -> Sheet {
    Sheet {
        title: "Fastest players".into(),
        lines: Vec::from_iter(rankings.is_empty().then(|| "Nobody has set a time yet.".into())),
        offers: vec![open("your records", ClientMessage::Records)],
        sections: rankings
            .iter()
            .filter_map(|it| {
                ranking(printable(&format!("Fastest: {}", it.title)), &it.places, 1, true, reader)
            })
            .collect(),
        ..Sheet::default()
    }
}
