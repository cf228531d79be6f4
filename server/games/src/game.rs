//! The enum of all games, and the dispatch to their rules and bots.

use rand::Rng;
use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{Action, Details, GameSettings, Millis, Phase, PuzzleListing, Refusal, Snapshot};
use serde::{Deserialize, Serialize};

use crate::battleship::{self, Battleship};
use crate::minesweeper::{self, Coop, Crossfire, Duel, Editor, Flags, ModeConfig, Race, SharedBoard};
use crate::snake::{self, Snake};
use crate::tictactoe::{self, Tictactoe};
use crate::{Bot, Budget, Decision, Rules};

macro_rules! games {
    ($($(#[$attribute:meta])+ $name:ident,)+) => {
        /// Any of the games, in a form that can be stored.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Game {
            $($(#[$attribute])+ $name(Box<$name>),)+
        }

        impl Game {
            /// The game as a [`Rules`] object.
            pub fn rules(&self) -> &dyn Rules {
                match self { $(Self::$name(game) => &**game,)+ }
            }

            /// The game as a mutable [`Rules`] object.
            pub fn rules_mut(&mut self) -> &mut dyn Rules {
                match self { $(Self::$name(game) => &mut **game,)+ }
            }
        }
    };
}

games! {
    /// Minesweeper on one board, alone or together.
    Coop,
    /// Minesweeper with a layer and a sweeper.
    Duel,
    /// Minesweeper on copies of one board.
    Race,
    /// Minesweeper in which players score by finding mines.
    Flags,
    /// Two duels at once.
    Crossfire,
    /// Minesweeper on the board of the day, or on a puzzle.
    #[serde(rename = "daily")]
    SharedBoard,
    /// A puzzle that is being drawn.
    Editor,
    /// Battleship.
    Battleship,
    /// Tic-tac-toe.
    Tictactoe,
    /// Snake.
    Snake,
}

impl Game {
    /// Creates a game at `round` with all seats free. Refuses invalid settings.
    pub fn new(settings: &GameSettings, round: u32, now: Millis) -> Result<Self, Refusal> {
        Ok(match settings {
            GameSettings::Minesweeper(settings) => Self::minesweeper(ModeConfig::new(settings)?, round, now),
            GameSettings::Battleship(_) => Self::Battleship(Battleship::new(round).into()),
            GameSettings::Tictactoe(settings) => Self::Tictactoe(Tictactoe::new(settings, round)?.into()),
            GameSettings::Snake(settings) => Self::Snake(Snake::new(settings, round)?.into()),
        })
    }

    /// A game in which one player sweeps `puzzle`.
    pub fn for_puzzle(puzzle: &PuzzleListing) -> Self {
        Self::minesweeper(ModeConfig::for_puzzle(puzzle), 1, 0)
    }

    /// Whether release 1.0 lacks this game, or one of its settings.
    pub fn is_past_1_0(&self) -> bool {
        matches!(self, Self::Race(race) if race.gives_points())
            || [Mode::Editor.name(), Mode::Puzzle.name()].contains(&self.rules().info().game)
    }

    /// Takes over what outlasts a change of settings, once the players have been seated: a series of races does.
    pub fn continue_from(&mut self, earlier: &Self) {
        if let (Self::Race(race), Self::Race(earlier)) = (self, earlier) {
            race.continue_from(earlier);
        }
    }

    fn minesweeper(config: ModeConfig, round: u32, now: Millis) -> Self {
        match config.mode {
            Mode::Duel => Self::Duel(Duel::new(config, round).into()),
            Mode::Race => Self::Race(Race::new(config, round).into()),
            Mode::Flags => Self::Flags(Flags::new(config, round).into()),
            Mode::Crossfire => Self::Crossfire(Crossfire::new(config, round).into()),
            Mode::Daily | Mode::Puzzle => Self::SharedBoard(SharedBoard::new(config, round).into()),
            Mode::Editor => Self::Editor(Editor::new(config, round).into()),
            Mode::Solo | Mode::Coop | Mode::Unknown => Self::Coop(Coop::new(config, round, now).into()),
        }
    }
}

/// What `bot` does next, whatever the game. `None` where there is nothing to do until the view changes.
pub fn decide(bot: Bot, view: &Snapshot, rng: &mut dyn Rng, budget: &mut Budget) -> Option<Decision> {
    let is_ready = view.state.room.members.get(&bot.player)?.ready;
    let agree = |action| (!is_ready).then_some(Decision::Move { pause_ms: 1000, cursor: None, action });
    match (view.state.game.phase, &view.state.game.details) {
        (Phase::Waiting, _) => agree(Action::Ready),
        (Phase::Over, _) => agree(Action::Again),
        (_, Details::Minesweeper(state)) => minesweeper::decide(bot, view, state, rng, budget),
        (_, Details::Battleship(state)) => battleship::decide(bot, view, state, rng),
        (_, Details::Tictactoe(state)) => tictactoe::decide(bot, view, state, rng, budget),
        (_, Details::Snake(state)) => snake::decide(bot, view, state),
        (_, Details::Unknown) => None,
    }
}
