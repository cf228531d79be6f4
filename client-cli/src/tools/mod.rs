//! The commands that need no game: they read, judge, make and play boards by themselves,
//! or describe the program.

mod analyze;
mod generate;
mod manual;
mod odds;
mod selfplay;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::CommandFactory;
use indicatif::{ProgressBar, ProgressStyle};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use sapper_games::minesweeper::formats::{Format, write_board};
use sapper_protocol::Pos;

use crate::args::Args;
use crate::board_file;
use crate::error::Error;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Tool {
    /// Measure a board, and say whether it needs a guess
    Analyze {
        #[command(flatten)]
        board: BoardArgs,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Work out each hidden cell's exact chance of being a mine
    Odds {
        /// A game in progress as .mine text: a path, or - for standard input
        position: PathBuf,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Deal boards
    Generate(generate::Args),
    /// Let the strongest bot play dealt boards, and count its wins
    Selfplay(selfplay::Args),
    /// Write a board in another format
    Convert {
        #[command(flatten)]
        board: BoardArgs,
        /// A new file to write [default: standard output]
        output: Option<PathBuf>,
        /// The format [default: by the file's ending, else tatham with a start and grid without]
        #[arg(long, alias = "to", ignore_case = true)]
        format: Option<FormatName>,
        /// Print one JSON object, with the text as `board`
        #[arg(long, conflicts_with = "output")]
        json: bool,
    },
    /// Print the script that teaches a shell to complete these commands
    Completions {
        /// Whose script it is to be
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man,
}

#[derive(Debug, clap::Args)]
pub(crate) struct BoardArgs {
    /// A path, - for standard input, or an ID or link itself
    board: PathBuf,
    /// The cell that is opened first, such as c4
    #[arg(long, value_name = "CELL", value_parser = crate::touch::read_cell)]
    start: Option<Pos>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum FormatName {
    /// Rows of * and .
    #[value(alias = "text")]
    Grid,
    /// An ID for Simon Tatham's Mines, which keeps the start
    Tatham,
    /// The same with the mines masked
    TathamMasked,
    /// Minesweeper Board Format, binary
    Mbf,
    /// The same in hex
    MbfHex,
    /// A .mine file
    Mine,
    /// The b= and m= of a link
    #[value(alias = "url")]
    Query,
}

impl FormatName {
    /// JSON cannot hold bytes, so there MBF is written in hex.
    fn format(self, is_for_json: bool) -> Format {
        match self {
            Self::Grid => Format::Grid,
            Self::Tatham => Format::Tatham,
            Self::TathamMasked => Format::TathamMasked,
            Self::Mbf if !is_for_json => Format::Mbf,
            Self::Mbf | Self::MbfHex => Format::MbfHex,
            Self::Mine => Format::Mine,
            Self::Query => Format::Query,
        }
    }
}

impl Tool {
    pub(crate) fn run(self) -> Result<(), Error> {
        let out = &mut io::BufWriter::new(io::stdout().lock());
        match self {
            Self::Analyze { board, json } => {
                analyze::run(&board_file::read_board(&board.board, board.start)?, json, out)?
            }
            Self::Odds { position, json } => odds::run(&board_file::read_position(&position)?, json, out)?,
            Self::Generate(args) => generate::run(args, out)?,
            Self::Selfplay(args) => selfplay::run(args, out)?,
            Self::Completions { shell } => {
                // It panics where it cannot write.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Args::command(), "sapper", &mut script);
                out.write_all(&script)?;
            }
            Self::Man => manual::write(out)?,
            Self::Convert { board, output, format, json } => {
                let board = board_file::read_board(&board.board, board.start)?;
                let usual = || board_file::format_for(&output.clone().unwrap_or_default(), &board);
                let content = write_board(&board, format.map_or_else(usual, |name| name.format(json)));
                match output {
                    Some(path) => board_file::write_new(&path, &content)?,
                    None if json => writeln!(out, "{}", serde_json::json!({"board": text_of(&content)}))?,
                    None => out.write_all(&content)?,
                }
            }
        }
        Ok(out.flush()?)
    }
}

fn text_of(content: &[u8]) -> String {
    String::from_utf8_lossy(content).trim_end().to_owned()
}

/// Each board of a run has a generator of its own, so no result depends on the number of cores.
fn generators(seed: Option<u64>) -> impl Fn(u64) -> ChaCha8Rng + Sync {
    let first = seed.map_or_else(|| ChaCha8Rng::from_rng(&mut rand::rng()), ChaCha8Rng::seed_from_u64);
    let key = first.get_seed();
    move |index| {
        let mut rng = ChaCha8Rng::from_seed(key);
        rng.set_stream(index);
        rng
    }
}

/// On standard error, and only where that is a terminal.
fn progress(length: u64, things: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {human_pos}/{human_len} {msg}, {eta} left");
    let bar = ProgressBar::new(length).with_message(things).with_finish(indicatif::ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
