//! The flags that say which game is played.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sapper_protocol::minesweeper::{FirstClick, Level, Mode, Settings};
use sapper_protocol::{GameSettings, Pos, Strength, snake, tictactoe};
use serde::de::{DeserializeOwned, IntoDeserializer};

use crate::game::cell_name::read_cell;
use crate::game::new_room::NewRoom;
use crate::storage::board_file::{self, BoardFileError};

#[derive(Debug, thiserror::Error)]
pub(crate) enum GameArgsError {
    #[error("a bot needs a seat, and {0} has only {1} besides yours")]
    NoSeatForBot(&'static str, usize),
    #[error(
        "{0} does not take those flags: tictactoe takes --size and --run, snake --width and --height, and battleship none"
    )]
    StrayFlag(&'static str),
    #[error(transparent)]
    BoardFile(#[from] BoardFileError),
}

#[derive(Debug, Default, clap::Parser)]
#[command(next_help_heading = "Game")]
pub(crate) struct GameArgs {
    /// A Minesweeper mode, or another game [default: solo for play without --bot, otherwise duel]
    #[arg(value_parser = game(1), ignore_case = true, help_heading = "Arguments")]
    mode: Option<GameSettings>,
    #[command(flatten)]
    deal: DealArgs,
    /// Deal a board that can be cleared without a guess
    #[arg(long)]
    no_guess: bool,
    /// Play this board, or begin a duel's draft with it: a path, or an ID or link itself
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// The cell of --board that is opened first, such as c4
    #[arg(long, value_name = "CELL", requires = "board", value_parser = read_cell)]
    start: Option<Pos>,
    /// Give a seat to a bot; repeat it for more [default: one medium where play needs it, otherwise none]
    #[arg(long, value_name = "STRENGTH", value_parser = one_of::<Strength>(&["easy", "medium", "hard"]), ignore_case = true)]
    bot: Vec<Strength>,
    /// Put the room on the server's list, so that anyone can join
    #[arg(long)]
    public: bool,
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
    /// In solo and coop, how many mines it takes to lose
    #[arg(long, value_name = "N")]
    lives: Option<u32>,
    /// In a race or crossfire, a mine stops you for this long instead of putting you out
    #[arg(long, value_name = "SECONDS")]
    freeze: Option<u32>,
    /// Let a race go on until everyone has finished, and give points for places
    #[arg(long)]
    everyone_finishes: bool,
    /// Play a series of that many such races
    #[arg(long, value_name = "N")]
    rounds: Option<u32>,
    /// In tictactoe, the columns and rows, from 3 to 15
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// In tictactoe, how many in a row win [default: 3 on 3x3, otherwise 4]
    #[arg(long, value_name = "N")]
    run: Option<usize>,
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
    pub(crate) fn reads_input(&self) -> bool {
        self.board.as_ref().is_some_and(|source| source.as_os_str() == "-")
    }

    pub(crate) fn into_room(self, usual: Mode) -> Result<NewRoom, GameArgsError> {
        let chosen = self.mode.unwrap_or_else(|| if self.bot.is_empty() { usual } else { Mode::Duel }.into());
        if self.bot.len() >= chosen.seats() {
            return Err(GameArgsError::NoSeatForBot(chosen.name(), chosen.seats() - 1));
        }
        let (board, warning) =
            self.board.map(|source| board_file::read_board(&source, self.start)).transpose()?.unzip();
        let flags = Settings {
            no_guess: self.no_guess.then_some(true),
            hints: self.hints.then_some(true),
            cascade: self.classic.then_some(false),
            fair: (self.classic || self.any_layout).then_some(false),
            win_by_flags: self.win_by_flags.then_some(true),
            time_limit_ms: self.time_limit.map(|seconds| u64::from(seconds) * 1000),
            lives: self.lives,
            everyone_finishes: self.everyone_finishes.then_some(true),
            rounds: self.rounds,
            freeze_ms: self.freeze.map(|seconds| u64::from(seconds) * 1000),
            start: board.as_ref().and_then(|board| Some(board.layout.size().pos(board.start?))),
            layout: board.map(|board| board.layout.rows()),
            ..self.deal.settings()
        };
        let size = self.size;
        let run = self.run;
        let has_others = |own: Settings| flags != own;
        let (game, has_strays) = match chosen {
            GameSettings::Tictactoe(_) => {
                (GameSettings::Tictactoe(tictactoe::Settings { size, run }), has_others(Settings::default()))
            }
            GameSettings::Snake(_) => {
                let Settings { width, height, .. } = flags;
                let has_strays = has_others(Settings { width, height, ..Settings::default() });
                (GameSettings::Snake(snake::Settings { width, height }), has_strays || size.or(run).is_some())
            }
            GameSettings::Battleship(_) => {
                (chosen, has_others(Settings::default()) || size.or(run).is_some())
            }
            GameSettings::Minesweeper(Settings { mode, .. }) => {
                (GameSettings::Minesweeper(Settings { mode, ..flags }), size.or(run).is_some())
            }
        };
        if has_strays {
            return Err(GameArgsError::StrayFlag(game.name()));
        }
        Ok(NewRoom { bots: self.bot, is_public: self.public, warning: warning.flatten(), ..game.into() })
    }
}

impl DealArgs {
    pub(crate) fn settings(&self) -> Settings {
        let &Self { level, width, height, mines, density, first_click } = self;
        Settings { level, width, height, mines, density, first_click, ..Settings::default() }
    }
}

/// Reads the name of a game with at least so many `seats`.
pub(super) fn game(seats: usize) -> impl TypedValueParser<Value = GameSettings> {
    let names = GameSettings::all().filter(|game| game.seats() >= seats).map(|game| game.name());
    let named = |name: String| GameSettings::all().find(|game| game.name().eq_ignore_ascii_case(&name));
    PossibleValuesParser::new(names).map(move |name| named(name).unwrap_or_default())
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
