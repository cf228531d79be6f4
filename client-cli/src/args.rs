//! The command line.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sapper_protocol::minesweeper::{FirstClick, Level, Mode, Settings};
use sapper_protocol::{GameSettings, Pos, Strength};
use sapper_server::PublicUrl;
use serde::de::{DeserializeOwned, IntoDeserializer};

use crate::address::ServerUrl;
use crate::board_file;
use crate::error::Error;
use crate::launch::NewRoom;
use crate::tools::Tool;

const EXAMPLES: &str = "\
Examples:
  sapper host                  lay mines for a friend, and get a link to send
  sapper join LINK             sweep the board that a friend laid
  sapper play duel             play against a bot
  sapper play --level expert   play alone
  sapper                       choose from a menu, or resume a game";

/// Multiplayer Minesweeper: lay mines for a friend to find
#[derive(Debug, clap::Parser)]
#[command(name = "sapper", version, after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(crate) task: Option<Task>,
    #[command(flatten)]
    pub(crate) player: Player,
    /// Print lines and read typed commands instead of taking the whole screen
    #[arg(long, global = true)]
    pub(crate) plain: bool,
}

/// Who plays, and whom they trust.
#[derive(Debug, clap::Args)]
pub(crate) struct Player {
    /// What others see you as [default: your login name]
    #[arg(long, global = true, env = "SAPPER_NAME")]
    pub(crate) name: Option<String>,
    /// For https, trust the authority in this PEM file instead of the system's
    #[arg(long, global = true, env = "SAPPER_CA", value_name = "FILE")]
    pub(crate) ca: Option<PathBuf>,
}

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Task {
    #[command(flatten)]
    Game(Command),
    #[command(flatten)]
    Tool(Tool),
}

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Play on this machine, without opening a port
    Play(GameArgs),
    /// Run a server and a room, and show the link to send to a friend
    Host {
        /// The address and port to listen on [default: 0.0.0.0, the first free port from 7878]
        #[arg(long, value_name = "ADDR")]
        listen: Option<SocketAddr>,
        /// The address to put in the link, where friends come through a tunnel or a router
        #[arg(long, value_name = "URL")]
        public_url: Option<PublicUrl>,
        #[command(flatten)]
        game: GameArgs,
    },
    /// Make a room on a running server, and show the link to send to a friend
    New {
        /// The server's address
        #[arg(long, value_name = "URL")]
        server: ServerUrl,
        #[command(flatten)]
        game: GameArgs,
    },
    /// Join a room
    Join {
        /// The invite link, or a room code together with --server
        #[arg(required = true)]
        link: Vec<String>,
        /// The server that a bare room code belongs to
        #[arg(long, value_name = "URL")]
        server: Option<ServerUrl>,
        /// Take no seat
        #[arg(long)]
        watch: bool,
    },
    /// Go back to a game that you quit
    Resume {
        /// The room's code [default: the latest game]
        code: Option<sapper_protocol::RoomCode>,
    },
}

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Game")]
pub(crate) struct GameArgs {
    /// How to play [default: solo for play, otherwise duel]
    #[arg(value_parser = one_of::<Mode>(&["solo", "duel"]), ignore_case = true, help_heading = "Arguments")]
    mode: Option<Mode>,
    #[command(flatten)]
    deal: DealArgs,
    /// Deal a board that can be cleared without a guess
    #[arg(long)]
    no_guess: bool,
    /// Play this board, or begin a duel's draft with it: a path, or an ID or link itself
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// The cell of --board that is opened first, such as c4
    #[arg(long, value_name = "CELL", requires = "board", value_parser = crate::command::read_cell)]
    start: Option<Pos>,
    /// Give a duel's other seat to a bot [default: medium for play, otherwise none]
    #[arg(long, value_name = "STRENGTH", value_parser = one_of::<Strength>(&["easy", "medium", "hard"]), ignore_case = true)]
    bot: Option<Strength>,
    /// Allow hints and odds against a person too
    #[arg(long)]
    hints: bool,
    /// Let a duel's layer seal a board that needs a guess
    #[arg(long)]
    any_layout: bool,
    /// Pencil-and-paper rules: a move opens one cell, and in a duel any layout goes
    #[arg(long)]
    classic: bool,
    /// Flagging exactly the mines wins
    #[arg(long)]
    win_by_flags: bool,
    /// How long a sweep may take
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<u32>,
}

#[derive(Debug, Default, clap::Args)]
pub(crate) struct DealArgs {
    /// A standard board: 9x9 with 10 mines, 16x16 with 40, or 30x16 with 99
    #[arg(long, value_parser = one_of::<Level>(&["beginner", "intermediate", "expert"]), ignore_case = true)]
    level: Option<Level>,
    /// Columns, from 1 to 100
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    width: Option<usize>,
    /// Rows, from 1 to 100
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    height: Option<usize>,
    /// How many mines there are
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    mines: Option<usize>,
    /// The share of cells that are mines, instead of --mines
    #[arg(long, value_name = "PERCENT", value_parser = percent, allow_negative_numbers = true)]
    density: Option<f64>,
    /// Whether the first move on a dealt board opens an area, or is only safe [default: opening]
    #[arg(long, value_name = "KIND", value_parser = one_of::<FirstClick>(&["opening", "safe"]), ignore_case = true)]
    first_click: Option<FirstClick>,
}

impl GameArgs {
    pub(crate) fn into_room(self, usual: Mode) -> Result<NewRoom, Error> {
        let mode = self.mode.unwrap_or(if self.bot.is_some() { Mode::Duel } else { usual });
        if mode == Mode::Solo && self.bot.is_some() {
            return Err(Error::NoSeatForBot);
        }
        let board = self.board.map(|source| board_file::read_board(&source, self.start)).transpose()?;
        let game = GameSettings::Minesweeper(Settings {
            mode: Some(mode),
            no_guess: self.no_guess.then_some(true),
            hints: self.hints.then_some(true),
            cascade: self.classic.then_some(false),
            fair: (self.classic || self.any_layout).then_some(false),
            win_by_flags: self.win_by_flags.then_some(true),
            time_limit_ms: self.time_limit.map(|seconds| u64::from(seconds) * 1000),
            start: board.as_ref().and_then(|board| Some(board.layout.size().pos(board.start?))),
            layout: board.map(|board| board.layout.rows()),
            ..self.deal.settings()
        });
        Ok(NewRoom { game, bot: self.bot })
    }
}

impl DealArgs {
    pub(crate) fn settings(&self) -> Settings {
        let &Self { level, width, height, mines, density, first_click } = self;
        Settings { level, width, height, mines, density, first_click, ..Settings::default() }
    }
}

/// Reads one of the protocol's own words.
fn one_of<T>(words: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(words).try_map(|word| {
        T::deserialize(word.to_lowercase().into_deserializer())
            .map_err(|error: serde::de::value::Error| error)
    })
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').replace(',', ".").parse().ok();
    number.filter(|percent| (0.0..=100.0).contains(percent)).ok_or("write a percentage from 0 to 100")
}
