//! The rooms in which the reader has a seat.

use sapper_protocol::{ClientMessage, MyGame, RoundSummary, printable};

use super::{go_on, paging};
use crate::model::{Line, Offer, OfferKind, Row, Section, Sheet, Tone};
use crate::phrases::{NO_GAMES, YOUR_MOVE, list};

/// Such as `bob cleared it in 42.3 s; ann laid the mines`.
pub fn results(round: &RoundSummary) -> String {
    printable(
        &round.players.iter().map(|it| format!("{} {}", it.name, it.feat)).collect::<Vec<_>>().join("; "),
    )
}

/// Gives up a seat from outside its room.
pub fn drop_game(room: String) -> Offer {
    Offer::request(OfferKind::Drop, "drop", ClientMessage::DropGame { room }).confirmed(
        "Drop this game? You give up your seat, a running round is lost, and a board that you laid is destroyed.",
        "drop it",
    )
}

pub(super) fn sheet(games: &[MyGame], page: u32, has_more: bool) -> Sheet {
    Sheet {
        title: "Your games".into(),
        lines: Vec::from_iter(games.is_empty().then(|| Line::new(NO_GAMES, Tone::Quiet))),
        offers: paging(page, has_more, |page| ClientMessage::MoreGames { page: page.unwrap_or(0) }),
        sections: Vec::from_iter(Section::of("", &["Game", "News"], games.iter().map(row))),
        ..Sheet::default()
    }
}

fn row(MyGame { listing, waits_for_me, last }: &MyGame) -> Row {
    let players =
        if listing.players.len() > 1 { format!(": {}", list(&listing.players)) } else { String::new() };
    let news = [
        waits_for_me.then(|| YOUR_MOVE.into()),
        last.as_ref().map(|last| format!("Last round: {}.", results(last))),
    ];
    Row::new(
        [listing.title.clone() + &players, news.into_iter().flatten().collect::<Vec<String>>().join(" ")],
        [go_on(listing.room), drop_game(listing.room.to_string())],
    )
}
