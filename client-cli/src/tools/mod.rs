//! The commands that need no game: they read, judge, make and play boards by themselves,
//! or describe the program.

mod analyze;
mod generate;
mod manual;
mod odds;
mod selfplay;

use std::io::{self, Write};

use clap::CommandFactory;
use indicatif::{ProgressBar, ProgressStyle};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use sapper_games::minefield::formats::{BoardFile, Format, chat_warning, write_board};

use crate::args::{Args, BoardArgs, ToolCommand};
use crate::error::{Error, report};
use crate::storage::board_file;

pub(crate) fn run(tool: ToolCommand) -> Result<(), Error> {
    let out = &mut io::BufWriter::new(io::stdout().lock());
    match tool {
        ToolCommand::Analyze { board, json } => analyze::run(&read_board(&board)?, json, out)?,
        ToolCommand::Odds { position, json } => odds::run(&board_file::read_position(&position)?, json, out)?,
        ToolCommand::Generate(args) => generate::run(args, out)?,
        ToolCommand::Selfplay(args) => selfplay::run(args, out)?,
        ToolCommand::Completions { shell } => {
            // Buffer the script, since `clap_complete` panics if a write fails.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "sapper", &mut script);
            out.write_all(&script)?;
        }
        ToolCommand::Man => manual::write(out)?,
        ToolCommand::Convert { board, output, format, json } => {
            let board = read_board(&board)?;
            let usual = || board_file::format_for(&output.clone().unwrap_or_default(), &board);
            let format = format.map_or_else(usual, |name| name.format(json));
            let content = write_board(&board, format);
            warn_of_chat_limits(&content, format);
            match output {
                Some(path) => board_file::write_new(&path, &content)?,
                None if json => writeln!(out, "{}", serde_json::json!({"board": text_of(&content)}))?,
                None => out.write_all(&content)?,
            }
        }
    }
    Ok(out.flush()?)
}

fn read_board(args: &BoardArgs) -> Result<BoardFile, Error> {
    let (board, warning) = board_file::read_board(&args.board, args.start)?;
    if let Some(warning) = warning {
        report(&warning);
    }
    Ok(board)
}

fn warn_of_chat_limits(content: &[u8], format: Format) {
    if format == Format::Discord
        && let Some(warning) = chat_warning(&text_of(content))
    {
        report(&warning);
    }
}

fn text_of(content: &[u8]) -> String {
    String::from_utf8_lossy(content).trim_end().to_owned()
}

/// Gives each board its own random generator, so that no result depends on the number of cores.
fn generators(seed: Option<u64>) -> impl Fn(u64) -> ChaCha8Rng + Sync {
    let first = seed.map_or_else(|| ChaCha8Rng::from_rng(&mut rand::rng()), ChaCha8Rng::seed_from_u64);
    let key = first.get_seed();
    move |index| {
        let mut rng = ChaCha8Rng::from_seed(key);
        rng.set_stream(index);
        rng
    }
}

/// A progress bar on standard error, shown only if that is a terminal.
fn progress(length: u64, things: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {human_pos}/{human_len} {msg}, {eta} left");
    let bar = ProgressBar::new(length).with_message(things).with_finish(indicatif::ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
