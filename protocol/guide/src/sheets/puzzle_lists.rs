//! The lists of puzzles.

use sapper_protocol::{ClientMessage, PuzzleList, PuzzleListing, count};

use super::puzzle::{blank_draft, grade, name};
use super::{open, paging};
use crate::model::{Line, Offer, OfferKind, Row, Section, Sheet, Tone};

const LISTS: [(PuzzleList, &str); 3] =
    [(PuzzleList::Newest, "newest"), (PuzzleList::Popular, "most played"), (PuzzleList::Mine, "my puzzles")];

pub(super) fn sheet(list: PuzzleList, page: u32, puzzles: &[PuzzleListing], has_more: bool) -> Sheet {
    let (title, if_empty) = match list {
        PuzzleList::Mine => ("My puzzles", "You have published none yet."),
        PuzzleList::Newest => ("Newest puzzles", "No puzzle is listed."),
        PuzzleList::Popular => ("Most played puzzles", "No puzzle is listed."),
    };
    let others = LISTS.into_iter().filter(|other| other.0 != list);
    let others = others.map(|(list, label)| open(label, ClientMessage::Puzzles { list, page: None }));
    let draw =
        Offer::create(OfferKind::LayOwn, "draw a puzzle", blank_draft()).primary_if(puzzles.is_empty());
    Sheet {
        title: title.into(),
        lines: Vec::from_iter(puzzles.is_empty().then(|| Line::new(if_empty, Tone::Quiet))),
        offers: [draw]
            .into_iter()
            .chain(others)
            .chain(paging(page, has_more, |page| ClientMessage::Puzzles { list, page }))
            .collect(),
        sections: Vec::from_iter(Section::of(
            "",
            &["Puzzle", "Board", "Cleared"],
            puzzles.iter().map(|listing| row(list, listing)),
        )),
        ..Sheet::default()
    }
}

fn row(list: PuzzleList, listing: &PuzzleListing) -> Row {
    let by = if list == PuzzleList::Mine { String::new() } else { format!(", by {}", listing.author) };
    let mut state = match listing.entrants.max(listing.clears) {
        0 => "unplayed".into(),
        players => format!("{} of {players}", listing.clears),
    };
    if let Some(news @ 1..) = listing.news {
        state += &format!(", {}", count(news as usize, "new attempt"));
    }
    if listing.closed {
        state += ", closed";
    }
    let page = ClientMessage::Puzzle { puzzle: listing.puzzle.to_string(), page: None };
    Row::new(
        [name(listing) + &by, format!("{}, {}", listing.size, grade(listing)), state],
        [open("open", page)],
    )
}
