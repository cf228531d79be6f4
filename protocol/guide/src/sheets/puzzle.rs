//! A puzzle's page, for its author and for everyone else.

use sapper_protocol::minesweeper::{Mode, Settings};
use sapper_protocol::{
    AuthorReport, ClientMessage, Outcome, PUZZLE_PAGE_ROWS, Pos, Puzzle, PuzzleChange, PuzzleListing,
    PuzzlePlayer, ReportKind, count, printable,
};

use super::rankings::ranking;
use super::{DAY_MS, Reader, go_on, paging, replay};
use crate::analysis;
use crate::games::minesweeper::help::primer;
use crate::model::{Line, Offer, OfferKind, Picture, Row, Section, Share, Sheet, Tone};
use crate::phrases::paragraph;

/// The settings of a new editor. Its size is odd, so that a mirrored picture has a middle.
pub fn blank_draft() -> Settings {
    Settings { mode: Some(Mode::Editor), width: Some(13), height: Some(11), ..Settings::default() }
}

/// Such as `For Bob: a Minesweeper puzzle by ann`.
pub fn puzzle_title(listing: &PuzzleListing) -> String {
    let title = if listing.title.is_empty() { "A".into() } else { format!("{}: a", listing.title) };
    printable(&format!("{title} Minesweeper puzzle by {}", listing.author))
}

/// Its size, its difficulty and how many have cleared it. None of that gives a mine away.
pub fn puzzle_facts(listing: &PuzzleListing) -> String {
    let fairness = if listing.fair {
        format!(", {}. It never needs a guess", grade(listing))
    } else {
        ". It may need a guess".into()
    };
    let clears = match listing.clears {
        0 => "Nobody has cleared it yet".into(),
        1 => "1 player has cleared it".into(),
        clears => format!("{clears} players have cleared it"),
    };
    format!("{} with {}{fairness}. {clears}.", listing.size, count(listing.mines, "mine"))
}

pub(super) fn name(listing: &PuzzleListing) -> String {
    if listing.title.is_empty() { format!("Puzzle {}", listing.puzzle) } else { printable(&listing.title) }
}

pub(super) fn grade(listing: &PuzzleListing) -> &'static str {
    listing.difficulty.map_or("needs luck", |difficulty| analysis::grade(difficulty, listing.mines))
}

pub(super) fn sheet(puzzle: &Puzzle, reader: Reader) -> Sheet {
    let Puzzle { listing, page, places, cleared_by, report, .. } = puzzle;
    let message = puzzle.message.as_deref().filter(|message| !message.is_empty());
    let lines = [
        message
            .map(|message| Line::new(printable(&format!("{} says: {message}", listing.author)), Tone::Good)),
        Some(standing(puzzle).into()),
        Some(Line::new(puzzle_facts(listing), Tone::Quiet)),
        report.as_ref().map(|report| expiry(report, reader)),
    ];
    let first_rank = 1 + u64::from(*page) * u64::from(PUZZLE_PAGE_ROWS);
    let attempts = report.iter().flat_map(|report| &report.attempts);
    let attempts =
        attempts.map(|it| Row::new([reader.name(it.player, &it.name), it.feat.clone()], [replay(&it.key)]));
    let sections = [
        ranking("First attempts", places, first_rank, puzzle.rows.is_some(), reader),
        players("Cleared by", cleared_by, reader),
        report.as_ref().and_then(|report| players("Still trying", &report.trying, reader)),
        Section::of("Every attempt, the latest first", &["Player", "Result"], attempts),
    ];
    let sections: Vec<Section> = sections.into_iter().flatten().collect();
    let has_more = sections.iter().any(|section| section.rows.len() == PUZZLE_PAGE_ROWS as usize);
    let pages =
        paging(*page, has_more, |page| ClientMessage::Puzzle { puzzle: listing.puzzle.to_string(), page });
    let complaint = (listing.public && report.is_none())
        .then(|| Offer::report(ReportKind::Puzzle, listing.puzzle, "this puzzle"));
    Sheet {
        title: printable(&format!("{}, by {}", name(listing), listing.author)),
        lines: lines.into_iter().flatten().collect(),
        primer: if puzzle.rows.is_none() { primer(Some(&printable(&listing.author))) } else { Vec::new() },
        picture: picture(puzzle),
        share: share(puzzle),
        offers: [
            if report.is_some() { author_offers(listing) } else { player_offers(puzzle) },
            pages,
            Vec::from_iter(complaint),
        ]
        .concat(),
        sections,
        ..Sheet::default()
    }
}

fn standing(puzzle: &Puzzle) -> String {
    let first = puzzle.own.as_ref().map(|own| {
        let rank = puzzle
            .rank
            .map(|rank| format!(": rank {rank} of {}", puzzle.listing.entrants))
            .unwrap_or_default();
        printable(&format!("On your first attempt you {}{rank}.", own.feat))
    });
    match first {
        _ if puzzle.report.is_some() && puzzle.listing.closed => {
            "You have closed it, so everyone can see the mines.".into()
        }
        _ if let Some(progress) = progress(puzzle) => progress,
        _ if puzzle.report.is_some() => {
            "Send the link to as many friends as you like. Each sweeps a copy, whenever they want.".into()
        }
        Some(first) if puzzle.cleared && puzzle.tries > 1 => {
            format!("You cleared it on attempt {}. {first}", puzzle.tries)
        }
        Some(first) => first,
        None if puzzle.listing.closed => "Its author has closed it, so no attempt is ranked.".into(),
        None if puzzle.room.is_some() => "Your attempt is still running.".into(),
        None if puzzle.ranked => "Your first attempt is ranked. After a loss you can try again.".into(),
        None => "You have seen this board before, so you are not ranked.".into(),
    }
}

/// What the author wants to know first, once someone has played. On a small screen the lists are far below.
fn progress(puzzle: &Puzzle) -> Option<String> {
    let trying = puzzle.report.as_ref().filter(|_| puzzle.page == 0)?.trying.len();
    let best = puzzle
        .places
        .first()
        .map(|best| printable(&format!("Best first attempt: {} {}.", best.name, best.feat)));
    let or_more = if trying == PUZZLE_PAGE_ROWS as usize { " or more" } else { "" };
    let trying = (trying > 0).then(|| format!("Still trying: {}{or_more}.", count(trying, "player")));
    paragraph([best, trying])
}

fn expiry(report: &AuthorReport, reader: Reader) -> Line {
    let days = report.expires_ms.saturating_sub(reader.wall_ms).div_ceil(DAY_MS) as usize;
    Line::new(
        format!("It is kept for {}, and longer each time that someone plays it.", count(days, "more day")),
        Tone::Quiet,
    )
}

fn players(heading: &str, players: &[PuzzlePlayer], reader: Reader) -> Option<Section> {
    let row = |it: &PuzzlePlayer| {
        Row::new([reader.name(it.player, &it.name), count(it.tries as usize, "attempt")], [])
    };
    Section::of(heading, &["Player", "After"], players.iter().map(row))
}

fn picture(puzzle: &Puzzle) -> Option<Picture> {
    let filler: std::collections::BTreeSet<_> = puzzle.filler.iter().collect();
    let row = |(row, y): (&String, i64)| {
        let cell = |(shown, x)| match shown {
            '*' if filler.contains(&Pos { x, y }) => '+',
            '*' => '*',
            _ => '.',
        };
        row.chars().zip(0..).map(cell).collect()
    };
    let deaths = puzzle.report.as_ref().map(|report| report.deaths.clone()).unwrap_or_default();
    let caption = if deaths.is_empty() { "The mines" } else { "The mines, and how often each was hit" };
    Some(Picture { rows: puzzle.rows.as_ref()?.iter().zip(0..).map(row).collect(), deaths, caption })
}

fn share(puzzle: &Puzzle) -> Option<Share> {
    let name = name(&puzzle.listing);
    let rank =
        puzzle.rank.map(|rank| format!(", #{rank} of {}", puzzle.listing.entrants)).unwrap_or_default();
    let text = match &puzzle.own {
        _ if puzzle.report.is_some() => String::new(),
        Some(own) if own.outcome == Some(Outcome::Cleared) => {
            printable(&format!("{name}: I {}{rank}", own.feat))
        }
        _ if puzzle.cleared => format!("{name}: I cleared it on attempt {}", puzzle.tries),
        _ => return None,
    };
    Some(Share {
        label: if text.is_empty() { "copy the link" } else { "copy my result" },
        text,
        path: format!("/p/{}", puzzle.listing.puzzle),
    })
}

fn player_offers(puzzle: &Puzzle) -> Vec<Offer> {
    let settings = Settings {
        mode: Some(Mode::Puzzle),
        puzzle: Some(puzzle.listing.puzzle.to_string()),
        ..Settings::default()
    };
    let begin = |label| Offer::create(OfferKind::Begin, label, settings).and_ready();
    match puzzle.room {
        Some(room) => {
            vec![
                go_on(room).primary_if(true),
                begin("start afresh, unranked").confirmed(
                    "Start afresh? The attempt that is running is then not ranked either.",
                    "start afresh",
                ),
            ]
        }
        None if puzzle.cleared => vec![
            Offer::create(OfferKind::LayOwn, "lay one back", blank_draft()).primary_if(true),
            begin("sweep it again"),
        ],
        None => vec![begin(if puzzle.tries == 0 { "begin" } else { "try again" }).primary_if(true)],
    }
}

fn author_offers(listing: &PuzzleListing) -> Vec<Offer> {
    let offer = |label, change| {
        Offer::request(
            OfferKind::Change,
            label,
            ClientMessage::ChangePuzzle { puzzle: listing.puzzle.to_string(), change },
        )
    };
    let listed = if listing.public {
        offer("take it off the public list", PuzzleChange::Unlist)
    } else {
        offer("list it publicly", PuzzleChange::List)
    };
    let close = offer("close and reveal", PuzzleChange::Close).confirmed(
        "Close this puzzle? Everyone can then see its mines, its message and its replays, and the ranking ends.",
        "close it",
    );
    let delete = offer("delete", PuzzleChange::Delete).confirmed(
        "Delete this puzzle, with its ranking and its replays? Its link stops working.",
        "delete it",
    );
    let refresh = Offer::local(OfferKind::Refresh, "refresh");
    let is_open = !listing.closed;
    [is_open.then_some(refresh), Some(listed), is_open.then_some(close), Some(delete)]
        .into_iter()
        .flatten()
        .collect()
}
