//! Sapper's terminal client. It holds a copy of its view of a room and draws it; the rules stay on
//! the server, also when that runs inside this process.

mod address;
mod args;
mod command;
mod error;
mod home;
mod hosting;
mod launch;
mod menu;
mod net;
mod plain;
mod seen;
mod story;
mod tui;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use args::Args;
use clap::Parser;
use crossterm::event::EventStream;
use error::Error;
use home::Home;
use launch::Plan;

/// Made once for the menu and the game. A second `EventStream` could lose a key to the wake-up
/// that dropping the first leaves behind.
enum Input {
    Lines(plain::Lines),
    Keys(EventStream),
}

/// Runs `sapper` as the command line says.
pub fn main() -> ExitCode {
    match run(Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever read the output has seen enough.
        Err(Error::Terminal(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "sapper: {}", sapper_protocol::printable(&error.to_string()));
            ExitCode::FAILURE
        }
    }
}

fn run(args: Args) -> Result<(), Error> {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    let played = runtime.block_on(play(args));
    runtime.shutdown_background();
    played
}

async fn play(args: Args) -> Result<(), Error> {
    let mut stop = std::pin::pin!(sapper_server::stop_signal()?);
    let home = Home::find()?;
    let is_plain = args.plain || !io::stdin().is_terminal() || !io::stdout().is_terminal();
    let mut input =
        if is_plain { Input::Lines(plain::Lines::start()) } else { Input::Keys(EventStream::new()) };

    let launch = async {
        let plan = match (args.command, &mut input) {
            (Some(command), _) => Some(Plan::from_command(command, &home)?),
            (None, Input::Lines(lines)) => plain::menu(menu::entries(&home), lines).await?,
            (None, Input::Keys(keys)) => tui::menu(menu::entries(&home), keys).await?,
        };
        match plan {
            Some(plan) => plan.launch(&home, args.player).await.map(Some),
            None => Ok(None),
        }
    };
    let mut game = tokio::select! {
        launched = launch => match launched? {
            Some(game) => game,
            None => return Ok(()),
        },
        () = &mut stop => return Ok(()),
    };

    let screen = async {
        match &mut input {
            Input::Lines(lines) => plain::play(&mut game.session, lines).await,
            Input::Keys(keys) => tui::play(&mut game.session, keys).await,
        }
    };
    let played = tokio::select! {
        played = screen => played,
        () = &mut stop => Ok(()),
    };
    let farewell = game.finish().await?;
    played?;
    Ok(farewell.iter().try_for_each(|line| writeln!(io::stdout(), "{line}"))?)
}
