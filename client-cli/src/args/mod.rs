//! The command line.

mod game;
mod tool;

use std::net::SocketAddr;
use std::path::PathBuf;

pub(crate) use game::{GameArgs, GameArgsError};
use sapper_protocol::GameSettings;
use sapper_server::PublicUrl;
pub(crate) use tool::{BoardArgs, GenerateArgs, SelfplayArgs, ToolCommand};

use crate::address::ServerUrl;
use crate::storage::settings::ThemeName;

const EXAMPLES: &str = "\
Examples:
  sapper                         choose from a menu, or resume a game
  sapper learn                   learn the rules in a minute
  sapper host                    lay mines for a friend, and get a link to send
  sapper host --share            the same, for a friend in another city
  sapper join LINK               sweep the board that a friend laid
  sapper host editor             draw a puzzle for a whole group
  sapper puzzles                 play the puzzles that others have drawn
  sapper host race --rounds 5    race up to 15 friends for points
  sapper play flags --bot hard   play against a bot
  sapper play --level expert     play alone
  sapper play snake              or battleship, or tictactoe
  sapper records                 see your best times, and the keys of your replays";

/// Multiplayer Minesweeper: lay mines for a friend to find
#[derive(Debug, clap::Parser)]
#[command(name = "sapper", version, after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(crate) subcommand: Option<Subcommand>,
    #[command(flatten)]
    pub(crate) options: Options,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// What others see you as [default: your login name]
    #[arg(long, global = true, env = "SAPPER_NAME")]
    pub(crate) name: Option<String>,
    /// For https, trust the authority in this PEM file instead of the system's
    #[arg(long, global = true, env = "SAPPER_CA", value_name = "FILE")]
    pub(crate) ca: Option<PathBuf>,
    /// Print lines and read typed commands instead of taking the whole screen
    #[arg(long, global = true)]
    pub(crate) plain: bool,
    /// The colours of the board [default: dark]
    #[arg(long, global = true, ignore_case = true)]
    pub(crate) theme: Option<ThemeName>,
    /// Draw with ASCII characters only
    #[arg(long, global = true)]
    pub(crate) ascii: bool,
    /// Hide the clock during play
    #[arg(long, global = true)]
    pub(crate) no_timer: bool,
    /// Never ring the terminal's bell
    #[arg(long, global = true)]
    pub(crate) no_bell: bool,
}

#[derive(Debug, clap::Subcommand)]
#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
pub(crate) enum Subcommand {
    #[command(flatten)]
    Game(GameCommand),
    #[command(flatten)]
    List(List),
    /// Browse puzzles, and see how people fare on your own
    Puzzles {
        /// A puzzle's link [default: the lists]
        link: Option<String>,
        /// The server whose puzzles to list [default: the one in the settings, else this machine]
        #[arg(long, value_name = "URL", conflicts_with = "link")]
        server: Option<ServerUrl>,
    },
    /// Be the same player on several devices, or export or erase your data
    #[command(subcommand)]
    Identity(IdentityCommand),
    /// Watch a finished round again
    Replay {
        /// A replay file, a link, or a key from `sapper records` [default: your latest round]
        source: Option<PathBuf>,
        /// The server that the key belongs to [default: this machine]
        #[arg(long, value_name = "URL")]
        server: Option<ServerUrl>,
    },
    #[command(flatten)]
    Tool(ToolCommand),
}

#[derive(Debug, clap::Subcommand)]
pub(crate) enum List {
    /// List a server's public rooms
    Rooms(UsualServer),
    /// List the games that you can go back to, and what has happened in them
    Games,
    /// Show your results, the daily ranking and the fastest players
    Records {
        /// Print your records, with your times in each category, as JSON
        #[arg(long)]
        json: bool,
        /// The server whose records to show [default: this machine]
        #[arg(long, value_name = "URL")]
        server: Option<ServerUrl>,
    },
}

#[derive(Debug, clap::Args)]
pub(crate) struct UsualServer {
    /// The server's address [default: the one in the settings, else the last that you played on]
    #[arg(long, value_name = "URL")]
    pub(crate) server: Option<ServerUrl>,
}

/// How friends reach a game that is hosted here.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct ReachArgs {
    /// Get a public link, through cloudflared or else through ssh to localhost.run
    #[arg(long)]
    pub(crate) share: bool,
    /// Get a public link from this tunnel program, in which {port} stands for the local port
    #[arg(long, value_name = "COMMAND")]
    pub(crate) share_with: Option<String>,
    /// The address to put in the link, where friends come through your own tunnel or router
    #[arg(long, value_name = "URL")]
    pub(crate) public_url: Option<PublicUrl>,
}

#[derive(Debug, clap::Subcommand)]
pub(crate) enum IdentityCommand {
    /// Print your personal link, to open on another device
    Export {
        #[command(flatten)]
        server: UsualServer,
        /// Print the links of the identities that an import has replaced
        #[arg(long)]
        earlier: bool,
    },
    /// Print all that a server stores about you, as JSON
    Data(UsualServer),
    /// Erase your name, chat, puzzles and records from a server
    Erase {
        #[command(flatten)]
        server: UsualServer,
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
    /// Become the player of a personal link
    Import {
        /// The link, or - to read it from standard input
        link: String,
    },
}

#[derive(Debug, clap::Subcommand)]
pub(crate) enum GameCommand {
    /// Play on this machine, without opening a port
    Play(GameArgs),
    /// Run a server and a room, and show the link to send to a friend
    Host {
        /// The address and port to listen on [default: 0.0.0.0, the first free port from 7878]
        #[arg(long, value_name = "ADDR")]
        listen: Option<SocketAddr>,
        #[command(flatten)]
        reach: ReachArgs,
        #[command(flatten)]
        game: GameArgs,
    },
    /// Make a room on a running server, and show the link to send to a friend
    New {
        #[command(flatten)]
        server: UsualServer,
        #[command(flatten)]
        game: GameArgs,
    },
    /// Take a free seat in a server's public room, or open one and wait
    Quick {
        /// The mode or game to look for [default: any]
        #[arg(value_parser = game::game(2), ignore_case = true)]
        mode: Option<GameSettings>,
        #[command(flatten)]
        server: UsualServer,
    },
    /// Join a room, or sweep a puzzle
    Join {
        /// The link, or a room code together with --server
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
        #[command(flatten)]
        reach: ReachArgs,
    },
    /// Learn numbers, flags and chords on a small board
    Learn,
}

/// What is wrong, without the usage text around it.
pub(crate) fn cause(error: &clap::Error) -> String {
    let text = error.to_string();
    text.split("\n\n").next().unwrap_or_default().split_whitespace().skip(1).collect::<Vec<_>>().join(" ")
}
