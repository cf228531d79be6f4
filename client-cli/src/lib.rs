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

use address::{AddressError, ServerUrl, Target, read_invite};
use args::{Args, List, Subcommand, UsualServer};
use clap::Parser;
use clap::error::ErrorKind;
use client::Client;
use error::{Error, report};
use launch::Plan;
use ui::frontend::Frontend;
use ui::menu::Page;
use ui::play::{Start, play, unless_stopped};

/// Runs `sapper` as the command line says.
pub fn main() -> ExitCode {
    let show_error = |cause: &str, code| {
        report(cause);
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
            Some(Subcommand::List(List::Records { json: true, server })) => {
                Ok(vec![client.records_as_json(server.as_ref()).await?.to_string()])
            }
            Some(Subcommand::List(list)) => {
                Ok(page_of(list, &client)?.open(&client).await?.lines(output_width()))
            }
            Some(Subcommand::Replay { source, server }) => {
                let playback = client.replay(source.as_deref(), server).await?;
                let mut frontend = Frontend::new(wants_plain, &client.settings);
                let stop = sapper_server::stop_signal(matches!(frontend, Frontend::Screen(_)))?;
                unless_stopped(stop, frontend.replay(playback)).await.map(|_| Vec::new())
            }
            Some(Subcommand::Identity(command)) => ui::identity::run(command, &mut client).await,
            Some(Subcommand::Puzzles { link, server }) => {
                let page = puzzles_page(link.as_deref(), server, &client).await?;
                play(&mut client, Start::Menu(page), wants_plain).await
            }
            Some(Subcommand::Game(command)) => {
                // This comes before the frontend takes standard input, since a board may be read from there.
                let plan = Plan::from_command(command, &client)?;
                play(&mut client, Start::Game(plan), wants_plain).await
            }
            _ => play(&mut client, Start::Menu(Page::Main), wants_plain).await,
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
        List::Records { server, .. } => Page::Records(server),
    })
}

async fn puzzles_page(link: Option<&str>, server: Option<ServerUrl>, client: &Client) -> Result<Page, Error> {
    match link.map(|link| read_invite(link, None)).transpose()? {
        Some((server, Target::Puzzle(code))) => {
            Ok(Page::of_puzzle(client.account_for_puzzle(&server, code).await?, code))
        }
        Some(_) => Err(AddressError::NotPuzzle.into()),
        None => Page::of_puzzles(client, server.or(client.settings.server.clone()).as_ref()),
    }
}
