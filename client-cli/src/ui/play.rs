//! Takes the player from the command line or the menu into a game, and from one game to the next.

use std::io::{self, IsTerminal};

use sapper_guide::Offer;
use sapper_protocol::RoomCode;

use super::frontend::Frontend;
use super::menu::Page;
use super::navigate::{Outcome, navigate};
use crate::client::Client;
use crate::error::{Error, report};
use crate::game::text;
use crate::launch::{ActiveGame, Plan};

/// What the command line asks for.
pub(crate) enum Start {
    Game(Plan),
    Menu(Page),
}

/// Why a frontend stops showing a room.
pub(crate) enum Exit {
    Quit,
    /// To show this puzzle's page.
    ShowPuzzle(RoomCode),
    /// To take this offer, which makes another room.
    Enter(Box<Offer>),
}

/// Plays until the player quits. Returns the lines to print once the terminal is restored.
pub(crate) async fn play(client: &mut Client, start: Start, wants_plain: bool) -> Result<Vec<String>, Error> {
    let mut frontend = Frontend::new(wants_plain, &client.settings);
    let is_screen = matches!(frontend, Frontend::Screen(_));
    let mut stop = std::pin::pin!(sapper_server::stop_signal(is_screen)?);
    let menu = if let (Start::Menu(page), true) = (&start, is_screen) { Some(page.clone()) } else { None };
    let warning = if let Start::Game(plan) = &start { plan.warning() } else { None };
    let mut notice = None;
    match warning {
        // The full screen would hide standard error.
        Some(warning) if is_screen => notice = Some(text::sentence(warning)),
        Some(warning) => report(warning),
        None => {}
    }
    let mut next = Some(start);
    let mut farewell = Vec::new();
    let played = async {
        while let Some(start) = next.take()
            && let Some(mut game) =
                unless_stopped(&mut stop, launch(client, start, &mut frontend)).await?.flatten()
        {
            let played =
                unless_stopped(&mut stop, play_on(&mut game, client, &mut frontend, notice.take())).await;
            farewell = game.finish().await?;
            client.stop_hosting().await;
            next = played?.and(menu.clone().map(Start::Menu));
        }
        Ok(())
    };
    let played: Result<(), Error> = played.await;
    client.stop_hosting().await;
    match played {
        Ok(()) | Err(Error::Cancelled) => Ok(farewell),
        Err(error) => Err(error),
    }
}

/// Starts the game, first asking for whatever the command line left open. `None` if the player quits instead.
async fn launch(
    client: &mut Client,
    start: Start,
    frontend: &mut Frontend,
) -> Result<Option<ActiveGame>, Error> {
    let page = match start {
        Start::Menu(page) => page,
        Start::Game(Plan::Puzzle { server, code }) if matches!(frontend, Frontend::Screen(_)) => {
            Page::of_puzzle(client.account(Some(&server))?, code)
        }
        // A script cannot be asked, and gets its latest seat back.
        Start::Game(plan) if !io::stdin().is_terminal() || plan.ambiguous_seats(client).is_empty() => {
            return plan.launch(client).await.map(Some);
        }
        Start::Game(plan) => Page::WhoIsJoining(plan.into()),
    };
    Ok(match navigate(page, false, client, frontend).await? {
        Outcome::Game(game) => Some(*game),
        Outcome::Back | Outcome::Quit => None,
    })
}

/// Plays `game` until the player quits. An offer that leads to another game puts that in its place.
async fn play_on(
    game: &mut ActiveGame,
    client: &mut Client,
    frontend: &mut Frontend,
    mut notice: Option<String>,
) -> Result<(), Error> {
    loop {
        let outcome = match frontend.play(&mut game.session, &client.settings, notice.take()).await? {
            Exit::Quit => return Ok(()),
            Exit::ShowPuzzle(code) => {
                notice = game.way_to_results(code);
                navigate(Page::of_puzzle(game.account(), code), true, client, frontend).await
            }
            Exit::Enter(offer) => frontend
                .wait_for(Plan::Offered(game.account(), offer).launch(client))
                .await
                .map(|next| Outcome::Game(next.into())),
        };
        match outcome {
            Ok(Outcome::Game(next)) => {
                notice = None;
                std::mem::replace(game, *next).finish().await?;
            }
            Ok(Outcome::Quit) => return Ok(()),
            Ok(Outcome::Back) | Err(Error::Cancelled) => {}
            Err(error @ Error::Terminal(_)) => return Err(error),
            Err(error) => notice = Some(error.sentence()),
        }
    }
}

/// Runs `work`, or returns `None` if `stop` completes first.
pub(crate) async fn unless_stopped<T>(
    stop: impl Future<Output = ()>,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<Option<T>, Error> {
    tokio::select! {
        done = work => done.map(Some),
        () = stop => Ok(None),
    }
}
