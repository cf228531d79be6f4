//! The command line.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sapper_protocol::GameSettings;
use sapper_protocol::minesweeper::{FirstClick, Level, Mode, Settings};
use sapper_server::PublicUrl;
use serde::de::{DeserializeOwned, IntoDeserializer};

use crate::address::ServerUrl;

const EXAMPLES: &str = "\
Examples:
  sapper host                  lay mines for a friend, and get a link to send
  sapper join LINK             sweep the board that a friend laid
  sapper play --level expert   play alone
  sapper                       choose from a menu, or resume a game";

/// Multiplayer Minesweeper: lay mines for a friend to find
#[derive(Debug, clap::Parser)]
#[command(name = "sapper", version, after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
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
    /// A standard board: 9x9 with 10 mines, 16x16 with 40, or 30x16 with 99
    #[arg(long, value_parser = one_of::<Level>(&["beginner", "intermediate", "expert"]), ignore_case = true)]
    level: Option<Level>,
    /// Columns, from 1 to 100
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Rows, from 1 to 100
    #[arg(long, value_name = "N")]
    height: Option<usize>,
    /// How many mines there are
    #[arg(long, value_name = "N")]
    mines: Option<usize>,
    /// The share of cells that are mines, instead of --mines
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    density: Option<f64>,
    /// Whether the first move on a dealt board opens an area, or is only safe [default: opening]
    #[arg(long, value_name = "KIND", value_parser = one_of::<FirstClick>(&["opening", "safe"]), ignore_case = true)]
    first_click: Option<FirstClick>,
    /// Pencil-and-paper rules: any layout goes, and a move opens one cell
    #[arg(long)]
    classic: bool,
    /// Flagging exactly the mines wins
    #[arg(long)]
    win_by_flags: bool,
    /// How long a sweep may take
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<u32>,
}

impl GameArgs {
    pub(crate) fn settings(self, usual: Mode) -> GameSettings {
        let off_if_classic = self.classic.then_some(false);
        GameSettings::Minesweeper(Settings {
            mode: self.mode.or(Some(usual)),
            level: self.level,
            width: self.width,
            height: self.height,
            mines: self.mines,
            density: self.density,
            first_click: self.first_click,
            cascade: off_if_classic,
            fair: off_if_classic,
            win_by_flags: self.win_by_flags.then_some(true),
            time_limit_ms: self.time_limit.map(|seconds| u64::from(seconds) * 1000),
            ..Settings::default()
        })
    }
}

/// Reads one of the protocol's own words.
pub(crate) fn one_of<T>(words: &'static [&'static str]) -> impl TypedValueParser<Value = T>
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
