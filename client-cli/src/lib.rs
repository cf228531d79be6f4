//! Sapper's terminal client. It holds a copy of its view of a room and draws it; the rules stay on
//! the server, also when that runs inside this process.
//!
//! This library is only the body of the program `sapper`.

mod address;
mod args;
mod client;
mod error;
mod game;
mod launch;
mod net;
mod storage;
mod tools;
mod ui;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use args::{Args, GameCommand, List, Subcommand, UsualServer};
use clap::Parser;
use clap::error::ErrorKind;
use client::Client;
use error::Error;
use game::playback::Playback;
use launch::{ActiveGame, Plan};
use ui::frontend::Frontend;
use ui::menu::Page;
use ui::navigate::navigate;

/// Runs `sapper` as the command line says.
pub fn main() -> ExitCode {
    let show_error = |cause: &str, code| {
        let _ = writeln!(io::stderr(), "sapper: {}", sapper_protocol::printable(cause));
        ExitCode::from(code)
    };
    match Args::try_parse().map(run) {
        Ok(Ok(()) | Err(Error::Cancelled)) => ExitCode::SUCCESS,
        // The reader closed the pipe, as `head` does. That is not an error.
        Ok(Err(Error::Terminal(error))) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Ok(Err(error)) => show_error(&error.to_string(), 1),
        // A wrong value needs no usage text around it.
        Err(error) if matches!(error.kind(), ErrorKind::InvalidValue | ErrorKind::ValueValidation) => {
            show_error(&args::cause(&error), 2)
        }
        Err(error) => error.exit(),
    }
}

fn run(Args { subcommand, options }: Args) -> Result<(), Error> {
    if let Some(Subcommand::Tool(tool)) = subcommand {
        return tools::run(tool);
    }
    let wants_plain = options.plain;
    let mut client = Client::new(options)?;
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    let last_words = runtime.block_on(async {
        match subcommand {
            Some(Subcommand::List(list)) => {
                Ok(page_of(list, &client)?.open(&client).await?.lines(output_width()))
            }
            Some(Subcommand::Replay { source, server }) => {
                let replay = client.replay(&source, server.as_ref()).await?;
                let mut frontend = Frontend::new(wants_plain, &client.settings);
                let stop = sapper_server::stop_signal(matches!(frontend, Frontend::Screen(_)))?;
                unless_stopped(stop, frontend.replay(Playback::new(replay)?)).await.map(|_| Vec::new())
            }
            Some(Subcommand::Game(command)) => play(&mut client, Some(command), wants_plain).await,
            _ => play(&mut client, None, wants_plain).await,
        }
    });
    runtime.shutdown_background();
    Ok(last_words?.iter().try_for_each(|line| writeln!(io::stdout(), "{line}"))?)
}

fn output_width() -> usize {
    let size = io::stdout().is_terminal().then(crossterm::terminal::size).and_then(Result::ok);
    size.map_or(usize::MAX, |(columns, _)| columns.into())
}

fn page_of(list: List, client: &Client) -> Result<Page, Error> {
    Ok(match list {
        List::Rooms(UsualServer { server }) => Page::Rooms(client.server_or_usual(server)?),
        List::Games => Page::MyGames,
        List::Records { server } => Page::Records(server),
    })
}

/// Plays a game, and returns to the full-screen menu if it was chosen there. Returns the lines to print once
/// the terminal is restored.
async fn play(
    client: &mut Client,
    command: Option<GameCommand>,
    wants_plain: bool,
) -> Result<Vec<String>, Error> {
    // Do this before the frontend takes standard input, since a board may be read from there.
    let mut plan = command.map(|command| Plan::from_command(command, client)).transpose()?;
    let mut frontend = Frontend::new(wants_plain, &client.settings);
    let mut stop = std::pin::pin!(sapper_server::stop_signal(matches!(frontend, Frontend::Screen(_)))?);
    let has_menu = plan.is_none() && matches!(frontend, Frontend::Screen(_));
    let mut farewell = Vec::new();
    while let Some(mut game) =
        unless_stopped(&mut stop, launch(client, plan.take(), &mut frontend)).await?.flatten()
    {
        let played = unless_stopped(&mut stop, frontend.play(&mut game.session, &client.settings)).await;
        farewell = game.finish().await?;
        match played {
            Ok(Some(())) if has_menu => {}
            Ok(_) | Err(Error::Cancelled) => break,
            Err(error) => return Err(error),
        }
    }
    Ok(farewell)
}

/// Starts the game, first asking for whatever the command line left open. `None` if the player quits instead.
async fn launch(
    client: &mut Client,
    plan: Option<Plan>,
    frontend: &mut Frontend,
) -> Result<Option<ActiveGame>, Error> {
    match plan {
        // A script cannot be asked, and gets its latest seat back.
        Some(plan) if !io::stdin().is_terminal() || plan.ambiguous_seats(client).is_empty() => {
            plan.launch(client).await.map(Some)
        }
        Some(plan) => navigate(Page::WhoIsJoining(plan.into()), client, frontend).await,
        None => navigate(Page::Main, client, frontend).await,
    }
}

/// Runs `work`, or returns `None` if `stop` completes first.
async fn unless_stopped<T>(
    stop: impl Future<Output = ()>,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<Option<T>, Error> {
    tokio::select! {
        done = work => done.map(Some),
        () = stop => Ok(None),
    }
}
