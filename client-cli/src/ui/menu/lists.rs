//! The menu pages that need a server: public rooms, the player's games, and records.

use std::time::{Duration, SystemTime};

use futures_util::future::join_all;
use sapper_protocol::{
    ClientMessage, Millis, MyGame, Ranking, Records, ServerMessage, count, duration, printable,
};

use super::{GameSetup, Menu, MenuAction, Page, Purpose, Row};
use crate::address::ServerUrl;
use crate::client::{Account, Client};
use crate::error::Error;
use crate::game::text::{self, column};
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
        rows.push(Row::text("No public room is open."));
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

    let mut rows = Vec::from_iter(
        (games.is_empty() && elsewhere.is_empty()).then(|| Row::text("You have no game to go back to.")),
    );
    for (game, mut seat) in games {
        if let Some(game) = &game {
            seat.summary = format!("{}: {}", game.listing.title, game.listing.players.join(", "));
        }
        rows.push(Row::resume(seat));
        rows.extend(game.iter().filter(|game| game.waits_for_me).map(|_| Row::text("  It is your move.")));
        let last = game.and_then(|game| game.last);
        rows.extend(
            last.map(|last| {
                Row::text(format!("  {}: {}.", ago(last.ended_ms), sapper_guide::results(&last)))
            }),
        );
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
    let row = |MyGame { listing, waits_for_me, .. }: &MyGame| {
        let label = format!(
            "Join {}: {}{}",
            listing.title,
            listing.players.join(", "),
            if *waits_for_me { ". It is your move." } else { "" }
        );
        Row::play(
            printable(&label),
            Plan::Join { server: server.clone(), room: listing.room, join_as: JoinAs::Return },
        )
        .with_command(server.invite_link(listing.room))
    };
    let all = Row::new(
        format!("All my games on {}", server.host()),
        MenuAction::Open(Page::Sheet(account, ClientMessage::MyGames.into())),
    );
    games.iter().map(row).chain((!games.is_empty()).then_some(all)).collect()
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
    let mut rows = vec![Row::new("Open a replay file", MenuAction::AskForReplay)];
    let usual = client.usual_server().filter(|usual| Some(usual) != server);
    rows.extend(usual.map(|usual| {
        Row::new(format!("Records on {}", usual.host()), MenuAction::Open(Page::Records(Some(usual))))
    }));
    rows.push(Row::new(
        "Records on another server",
        MenuAction::AskForServer(|server| Page::Records(Some(server))),
    ));
    let links = rows.len();

    let replay = |label: String, key: &str| {
        Row::new(label, MenuAction::Replay(key.into(), server.cloned())).with_command(printable(key))
    };
    let questions = [ClientMessage::Records, ClientMessage::Daily { day: None }, ClientMessage::Leaderboard];
    for answer in client.look_up(server, questions).await? {
        match answer {
            ServerMessage::Records(records) => rows.extend(own_records(records, &replay)),
            ServerMessage::Daily(daily) => {
                let places = text::places(&daily.ranking)
                    .map(Row::text)
                    .chain(daily.line.as_deref().map(printable).map(Row::text));
                rows.extend(section(format!("Daily board of {}", daily.ranking.title), places.collect()));
            }
            ServerMessage::Leaderboard { rankings } => {
                rows.extend(rankings.iter().flat_map(|it| leaders(it, &replay)))
            }
            _ => {}
        }
    }
    if rows.len() == links {
        rows.push(Row::text("No round has been finished yet."));
    }
    let location = server.map_or("this machine", ServerUrl::host);
    Ok(Menu::new(format!("Records of {} on {location}", printable(&client.name())), rows))
}

fn own_records(
    Records { tallies, rivals, recent }: Records,
    replay: &dyn Fn(String, &str) -> Row,
) -> Vec<Row> {
    let tallies = tallies.into_iter().map(|tally| {
        let won = format!(
            "{} of {}, {}%",
            tally.won,
            tally.played,
            u64::from(tally.won) * 100 / u64::from(tally.played.max(1))
        );
        let streak = format!("{}, best {}", tally.streak, tally.best_streak);
        let best = tally.best_ms.map_or("-".into(), duration);
        let label = format!("{} {won:<18} {streak:<12} {best:<8}", column(&tally.category, 27));
        tally.best_key.map_or_else(|| Row::text(label.trim_end()), |key| replay(label.clone(), &key))
    });
    let rivals = rivals.into_iter().map(|it| {
        Row::text(format!("{} won {}, lost {}, drawn {}", column(&it.name, 27), it.won, it.lost, it.drawn))
    });
    let rounds = recent.into_iter().map(|round| {
        replay(
            format!(
                "{:<14} {} {}",
                ago(round.ended_ms),
                column(&round.game, 10),
                column(&sapper_guide::results(&round), 52)
            ),
            &round.key,
        )
    });
    let heading = format!("{:<27} {:<18} {:<12} Fastest", "Game", "Won", "Streak");
    let sections = [
        (heading, tallies.collect()),
        ("Head to head".into(), rivals.collect()),
        ("Last rounds".into(), rounds.collect()),
    ];
    sections.into_iter().flat_map(|(heading, rows)| section(heading, rows)).collect()
}

fn leaders(ranking: &Ranking, replay: &dyn Fn(String, &str) -> Row) -> Vec<Row> {
    let rows =
        text::places(ranking).zip(&ranking.places).map(|(label, location)| replay(label, &location.key));
    section(format!("Fastest: {}", ranking.title), rows.collect())
}

/// The rows under a heading, or nothing if there are no rows.
fn section(heading: String, rows: Vec<Row>) -> Vec<Row> {
    let head = [Row::text(""), Row::text(printable(&heading))].into_iter().take(2 * rows.len());
    head.chain(rows).collect()
}

fn ago(then_ms: Millis) -> String {
    let now_ms = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as Millis;
    match (now_ms.saturating_sub(then_ms) / 60_000) as usize {
        0 => "Just now".into(),
        minutes @ ..60 => format!("{} ago", count(minutes, "minute")),
        minutes @ ..2880 => format!("{} ago", count(minutes / 60, "hour")),
        minutes => format!("{} ago", count(minutes / 1440, "day")),
    }
}
