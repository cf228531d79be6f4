//! Sapper's terminal client. It holds a copy of its view of a room and draws it; the rules stay on
//! the server, also when that runs inside this process.

mod address;
mod args;
mod board_file;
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
mod tools;
mod tui;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use args::{Args, Player, Task};
use clap::Parser;
use clap::error::ErrorKind;
use crossterm::event::EventStream;
use error::Error;
use home::Home;
use launch::{Game, Plan};
use menu::Menu;

/// Made once for the menu and the game. A second `EventStream` could lose a key to the wake-up
/// that dropping the first leaves behind.
enum Input {
    Lines(plain::Lines),
    Keys(EventStream),
}

impl Input {
    async fn choose(&mut self, menu: Menu) -> Result<Option<Plan>, Error> {
        match self {
            Self::Lines(lines) => plain::menu(menu, lines).await,
            Self::Keys(keys) => tui::menu(menu, keys).await,
        }
    }
}

/// Runs `sapper` as the command line says.
pub fn main() -> ExitCode {
    let complain = |cause: &str, code| {
        let _ = writeln!(io::stderr(), "sapper: {}", sapper_protocol::printable(cause));
        ExitCode::from(code)
    };
    match Args::try_parse().map(run) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        // Whoever read the output has seen enough.
        Ok(Err(Error::Terminal(error))) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Ok(Err(error)) => complain(&error.to_string(), 1),
        // A wrong value needs no usage text around it.
        Err(error) if matches!(error.kind(), ErrorKind::InvalidValue | ErrorKind::ValueValidation) => {
            let text = error.to_string();
            let words = text.split("\n\n").next().unwrap_or_default().split_whitespace().skip(1);
            complain(&words.collect::<Vec<_>>().join(" "), 2)
        }
        Err(error) => error.exit(),
    }
}

fn run(Args { task, player, plain }: Args) -> Result<(), Error> {
    let (home, plan) = match task {
        Some(Task::Tool(tool)) => return tool.run(),
        Some(Task::Game(command)) => {
            let home = Home::find()?;
            let plan = Plan::from_command(command, &home)?;
            (home, Some(plan))
        }
        None => (Home::find()?, None),
    };
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    let played = runtime.block_on(play(&home, plan, player, plain));
    runtime.shutdown_background();
    played
}

/// Asks whatever the command line leaves open. `None` if the player quits instead.
async fn launch(
    home: &Home,
    plan: Option<Plan>,
    player: Player,
    input: &mut Input,
) -> Result<Option<Game>, Error> {
    let mut plan = if plan.is_some() { plan } else { input.choose(Menu::main(home)).await? };
    // A script cannot be asked, and gets its latest seat back.
    let seats =
        plan.as_ref().filter(|_| io::stdin().is_terminal()).map(|plan| plan.doubtful_seats(home, &player));
    if let Some(seats) = seats.filter(|seats| !seats.is_empty())
        && let Some(join) = plan.take()
    {
        plan = input.choose(Menu::who_is_joining(seats, join)).await?;
    }
    match plan {
        Some(plan) => plan.launch(home, player).await.map(Some),
        None => Ok(None),
    }
}

async fn play(home: &Home, plan: Option<Plan>, player: Player, wants_plain: bool) -> Result<(), Error> {
    let is_plain = wants_plain || !io::stdin().is_terminal() || !io::stdout().is_terminal();
    let mut stop = std::pin::pin!(sapper_server::stop_signal(!is_plain)?);
    let mut input =
        if is_plain { Input::Lines(plain::Lines::start()) } else { Input::Keys(EventStream::new()) };
    let mut game = tokio::select! {
        launched = launch(home, plan, player, &mut input) => match launched? {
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
