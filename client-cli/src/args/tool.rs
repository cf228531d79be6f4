//! The flags of the commands that need no game.

use std::path::PathBuf;

use sapper_games::minefield::formats::Format;
use sapper_protocol::Pos;

use super::game::DealArgs;
use crate::game::cell_name::read_cell;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum ToolCommand {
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
    Generate(GenerateArgs),
    /// Let the strongest bot play dealt boards, and count its wins
    Selfplay(SelfplayArgs),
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
    pub(crate) board: PathBuf,
    /// The cell that is opened first, such as c4
    #[arg(long, value_name = "CELL", value_parser = read_cell)]
    pub(crate) start: Option<Pos>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct GenerateArgs {
    #[command(flatten)]
    pub(crate) deal: DealArgs,
    /// Only boards that can be cleared from their start without a guess
    #[arg(long)]
    pub(crate) no_guess: bool,
    /// How many boards
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) count: u64,
    /// Gives the same boards each time, within one version of Sapper
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// How each board is written
    #[arg(long, default_value = "tatham", ignore_case = true)]
    pub(crate) format: FormatName,
    /// Print one JSON object a board, with the text as `board`, and its `start`
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Debug, clap::Args)]
pub(crate) struct SelfplayArgs {
    #[command(flatten)]
    pub(crate) deal: DealArgs,
    /// How many games
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    pub(crate) games: u64,
    /// Gives the same games each time, within one version of Sapper
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    pub(crate) json: bool,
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
    /// Spoilers to paste into a chat, with the start and its opening uncovered
    Discord,
}

impl FormatName {
    /// JSON cannot hold bytes, so there MBF is written in hex.
    pub(crate) fn format(self, is_for_json: bool) -> Format {
        match self {
            Self::Grid => Format::Grid,
            Self::Tatham => Format::Tatham,
            Self::TathamMasked => Format::TathamMasked,
            Self::Mbf if !is_for_json => Format::Mbf,
            Self::Mbf | Self::MbfHex => Format::MbfHex,
            Self::Mine => Format::Mine,
            Self::Query => Format::Query,
            Self::Discord => Format::Discord,
        }
    }
}
