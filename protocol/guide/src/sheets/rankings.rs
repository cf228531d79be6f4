//! Rankings.

use sapper_protocol::{Daily, Place, printable};

use super::{Reader, replay};
use crate::model::{Row, Section, Share, Sheet};

/// `first_rank` is that of the first of `places`.
pub(super) fn ranking(
    heading: impl Into<String>,
    places: &[Place],
    first_rank: u64,
    has_replays: bool,
    reader: Reader,
) -> Option<Section> {
    let row = |(place, rank): (&Place, u64)| {
        Row::new(
            [format!("{rank}."), reader.name(place.player, &place.name), place.feat.clone()],
            has_replays.then(|| replay(&place.key)),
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
        ..Sheet::default()
    }
}
