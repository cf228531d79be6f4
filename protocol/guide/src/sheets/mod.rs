//! What a player is shown and offered outside a room.

mod games;
mod puzzle;
mod puzzle_lists;
mod rankings;
mod records;

pub use games::{drop_game, results};
pub use puzzle::{blank_draft, puzzle_facts, puzzle_title};
use sapper_protocol::{ClientMessage, Millis, PlayerId, RoomCode, ServerMessage, count, printable};

use crate::model::{Offer, OfferKind, Sheet};

const DAY_MS: Millis = 24 * 60 * 60 * 1000;

/// Who reads a sheet, and when.
#[derive(Clone, Copy, Debug)]
pub struct Reader {
    /// The player.
    pub me: PlayerId,
    /// The Unix time.
    pub wall_ms: Millis,
}

impl Reader {
    /// Marks the reader's own row.
    fn name(self, player: PlayerId, name: &str) -> String {
        printable(name) + if player == self.me { " (you)" } else { "" }
    }
}

/// How to show `answer`. `None` if it is not the answer to a look-up.
pub fn sheet(answer: &ServerMessage, reader: Reader) -> Option<Sheet> {
    Some(match answer {
        ServerMessage::Puzzle(puzzle) => puzzle::sheet(puzzle, reader),
        ServerMessage::Puzzles { list, page, puzzles, more } => {
            puzzle_lists::sheet(*list, *page, puzzles, *more)
        }
        ServerMessage::MyGames { games, page, more } => games::sheet(games, *page, *more),
        ServerMessage::Daily(daily) => rankings::daily(daily, reader),
        ServerMessage::Leaderboard { rankings } => rankings::leaderboard(rankings, reader),
        ServerMessage::Records(own) => records::overview(own, reader),
        ServerMessage::Rounds(rounds) => records::history(rounds, reader),
        _ => return None,
    })
}

/// Such as `3 hours ago`.
pub fn ago(then_ms: Millis, reader: Reader) -> String {
    match (reader.wall_ms.saturating_sub(then_ms) / 60_000) as usize {
        0 => "Just now".into(),
        minutes @ ..60 => format!("{} ago", count(minutes, "minute")),
        minutes @ ..2880 => format!("{} ago", count(minutes / 60, "hour")),
        minutes => format!("{} ago", count(minutes / 1440, "day")),
    }
}

fn open(label: &str, request: ClientMessage) -> Offer {
    Offer::request(OfferKind::Open, label, request)
}

fn go_on(room: RoomCode) -> Offer {
    Offer::request(OfferKind::Begin, "go on", ClientMessage::Join { room: room.to_string(), watch: false })
}

fn replay(key: &str) -> Offer {
    Offer::request(OfferKind::Replay, "replay", ClientMessage::Replay { key: Some(key.into()), round: None })
}

/// The offers that lead to the pages before and after `page`.
fn paging(page: u32, has_more: bool, request: impl Fn(Option<u32>) -> ClientMessage) -> Vec<Offer> {
    let turns =
        [("previous page", page.checked_sub(1)), ("next page", page.checked_add(1).filter(|_| has_more))];
    turns.into_iter().filter(|turn| turn.1.is_some()).map(|(label, to)| open(label, request(to))).collect()
}
