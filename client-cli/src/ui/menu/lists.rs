//! The menu pages that need a server: public rooms, the player's games, and records.

use std::time::Duration;

use futures_util::future::join_all;
use sapper_guide::{Section, Sheet, ago, phrases};
use sapper_protocol::{ClientMessage, MyGame, PlayerId, ServerMessage, Token, printable};

use super::{GameSetup, Menu, MenuAction, Page, Purpose, Row};
use crate::address::ServerUrl;
use crate::client::{Account, Client};
use crate::error::Error;
use crate::game::sheet::{reader, share_line, sheet_of};
use crate::game::text::column;
use crate::launch::{JoinAs, Plan};

use crate::storage::home::{SavedSeat, ServerLocation};

/// One server that is down must not keep the games on the others from being listed.
const TIMEOUT: Duration = Duration::from_secs(2);

pub(super) async fn rooms(client: &Client, server: &ServerUrl) -> Result<Menu, Error> {
    let mut rows = vec![
        Row::play("Quick match", Plan::Quick { game: None, server: server.clone() }),
        Row::new(
            "Open a public room",
            MenuAction::Open(Page::Setup(GameSetup::new(Purpose::On(server.clone()), Default::default()))),
        ),
        Row::new("Another server", MenuAction::AskForServer(Page::Rooms)),
    ];
    let Some(ServerMessage::Rooms { rooms }) =
        client.look_up(Some(server), [ClientMessage::Rooms]).await?.pop()
    else {
        return Ok(Menu::new("This server lists no rooms", rows));
    };
    if rooms.is_empty() {
        rows.push(Row::text(phrases::NO_ROOMS));
    }
    rows.extend(rooms.into_iter().map(|listing| {
        let seat = if listing.free_seat { "seat free" } else { "to watch" };
        let label = format!(
            "{} {} {}",
            column(&listing.title, 28),
            column(&listing.players.join(", "), 24),
            column(seat, 9)
        );
        let plan = Plan::Join { server: server.clone(), room: listing.room, join_as: JoinAs::Return };
        Row::play(label, plan).with_command(server.invite_link(listing.room))
    }));
    Ok(Menu::new(format!("Public rooms on {}", server.host()), rows))
}

pub(super) async fn my_games(client: &Client) -> Menu {
    let seats = client.home.resumable_seats();
    let mut askers: Vec<&SavedSeat> = Vec::new();
    for seat in &seats {
        if !askers.iter().any(|other| (&other.location, &other.token) == (&seat.location, &seat.token)) {
            askers.push(seat);
        }
    }
    let answers = join_all(
        askers
            .iter()
            .map(async |seat| (seat.token.clone(), games_on_server(client, &Account::of_seat(seat)).await)),
    )
    .await;
    let news = |seat: &SavedSeat| {
        let own = answers.iter().filter(|(token, _)| *token == seat.token);
        own.flat_map(|(_, games)| games).find(|game| game.listing.room == seat.room).cloned()
    };
    let mut games: Vec<(Option<MyGame>, SavedSeat)> =
        seats.iter().map(|seat| (news(seat), seat.clone())).collect();
    games.sort_by_key(|(game, seat)| {
        (
            matches!(seat.location, ServerLocation::Alone { .. }),
            !game.as_ref().is_some_and(|game| game.waits_for_me),
        )
    });
    let elsewhere = games_begun_elsewhere(client, &seats).await;

    let mut rows =
        Vec::from_iter((games.is_empty() && elsewhere.is_empty()).then(|| Row::text(phrases::NO_GAMES)));
    for (game, mut seat) in games {
        if let Some(game) = &game {
            seat.summary = format!("{}: {}", game.listing.title, game.listing.players.join(", "));
        }
        let me = seat.token.player();
        rows.push(Row::resume(seat));
        rows.extend(game.iter().flat_map(|game| news_of(game, me)));
    }
    rows.extend(elsewhere);
    rows.extend((!seats.is_empty()).then(|| Row::new("Drop a game", MenuAction::Open(Page::DropGame))));
    Menu::new("My games", rows)
}

/// The games on the usual server that this home has no seat file for, such as those from another device.
async fn games_begun_elsewhere(client: &Client, seats: &[SavedSeat]) -> Vec<Row> {
    let Some((server, Ok(account))) =
        client.usual_server().map(|server| (server.clone(), client.account(Some(&server))))
    else {
        return Vec::new();
    };
    let mut games = games_on_server(client, &account).await;
    games.retain(|game| seats.iter().all(|seat| seat.room != game.listing.room));
    let me = account.token.as_ref().map(Token::player);
    let rows = |game: &MyGame| {
        let MyGame { listing, .. } = game;
        let label = printable(&format!("Join {}: {}", listing.title, listing.players.join(", ")));
        let plan = Plan::Join { server: server.clone(), room: listing.room, join_as: JoinAs::Return };
        let join = Row::play(label, plan).with_command(server.invite_link(listing.room));
        [join].into_iter().chain(me.into_iter().flat_map(|me| news_of(game, me))).collect::<Vec<_>>()
    };
    let all = Row::new(
        format!("All my games on {}", server.host()),
        MenuAction::Open(Page::Sheet(account, ClientMessage::MyGames.into())),
    );
    games.iter().flat_map(rows).chain((!games.is_empty()).then_some(all)).collect()
}

/// The lines under a game: whether it is the player's move, and how its last round went.
fn news_of(game: &MyGame, me: PlayerId) -> impl Iterator<Item = Row> {
    let last = game
        .last
        .as_ref()
        .map(|last| format!("{}: {}.", ago(last.ended_ms, reader(me)), sapper_guide::results(last)));
    let lines = game.waits_for_me.then(|| phrases::YOUR_MOVE.to_owned()).into_iter().chain(last);
    lines.map(|line| Row::text(format!("  {line}")))
}

pub(super) fn droppable_games(client: &Client) -> Menu {
    let row = |seat: SavedSeat| {
        Row::new(printable(&format!("{} ({})", seat.summary, seat.room)), MenuAction::Drop(seat))
    };
    Menu::new("Which game do you want to drop?", client.home.resumable_seats().into_iter().map(row))
}

/// Asks the seat's server for our games. A local server is skipped: it is not running, so it has no news.
async fn games_on_server(client: &Client, account: &Account) -> Vec<MyGame> {
    if !matches!(account.location, ServerLocation::Remote { .. }) {
        return Vec::new();
    }

    match tokio::time::timeout(TIMEOUT, client.ask(account, [ClientMessage::MyGames]))
        .await
        .ok()
        .and_then(|answers| answers.ok()?.messages.pop())
    {
        Some(ServerMessage::MyGames { games, .. }) => games,
        _ => Vec::new(),
    }
}

pub(super) async fn records(client: &Client, server: Option<&ServerUrl>) -> Result<Menu, Error> {
    let account = client.account(server)?;
    let answers = client
        .ask(
            &account,
            [ClientMessage::Records, ClientMessage::Daily { day: None }, ClientMessage::Leaderboard],
        )
        .await?;
    let mut rows = vec![Row::new("Open a replay file or link", MenuAction::AskForReplay)];
    let usual = client.usual_server().filter(|usual| Some(usual) != server);
    rows.extend(usual.map(|usual| {
        Row::new(format!("Records on {}", usual.host()), MenuAction::Open(Page::Records(Some(usual))))
    }));
    rows.push(Row::new(
        "Records on another server",
        MenuAction::AskForServer(|server| Page::Records(Some(server))),
    ));

    let mut sheets = answers.messages.iter().filter_map(|answer| sheet_of(answer, answers.me));
    rows.extend(sheets.next().into_iter().flat_map(|own| Menu::of_sheet(&own, &account, server).rows));
    for sheet in sheets {
        // The rankings follow on the same page, so that `sapper records` prints them too.
        let is_daily = sheet.expires_in_ms.is_some() || sheet.share.is_some();
        let titled =
            |section| if is_daily { Section { heading: sheet.title.clone(), ..section } } else { section };
        let ranking =
            Sheet { sections: sheet.sections.iter().cloned().map(titled).collect(), ..Sheet::default() };
        rows.extend(
            Menu::of_sheet(&ranking, &account, server)
                .rows
                .into_iter()
                .chain(share_line(&sheet, server).map(Row::text)),
        );
    }
    let location = server.map_or("this machine", ServerUrl::host);
    Ok(Menu::new(format!("Records of {} on {location}", printable(&client.name())), rows))
}
