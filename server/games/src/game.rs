//! All that a room knows of a game.

use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{Action, Board, GameSettings, GameState, Millis, Phase, PlayerId, Pos, Refusal, Role};
use serde::{Deserialize, Serialize};

use crate::minesweeper::{Config, Duel, Solo};
use crate::{Job, Supply};

/// A game as a room drives it. Only seated players are passed to it, [`Rules::sit`] aside.
pub trait Rules {
    /// Whether a newcomer would get a seat.
    fn has_free_seat(&self) -> bool;

    /// Gives `player` the free seat.
    fn sit(&mut self, player: PlayerId);

    /// Frees `player`'s seat, and resigns for them if the round is being played.
    fn leave(&mut self, player: PlayerId, now: Millis);

    /// Where `player` stands.
    fn seat(&self, player: PlayerId) -> Seat;

    /// How far the round is.
    fn phase(&self) -> Phase;

    /// Makes a move. Nothing changes unless the answer is [`Progress::Done`].
    fn act(
        &mut self,
        player: PlayerId,
        action: &Action,
        supply: Option<&Supply>,
        now: Millis,
    ) -> Result<Progress, Refusal>;

    /// Work that no move waits for, such as a verdict. It is dropped as soon as this differs.
    fn wanted(&self) -> Option<Job>;

    /// Takes what the job that is [`Rules::wanted`] has yielded.
    fn provide(&mut self, supply: &Supply);

    /// When the game next changes by itself.
    fn deadline(&self) -> Option<Millis>;

    /// Does what is due at [`Rules::deadline`].
    fn reach_deadline(&mut self);

    /// The player without whom the others cannot finish a round that is being played.
    fn awaited(&self) -> Option<PlayerId>;

    /// Whether everyone may know that `player` points at `pos`.
    fn shares_cursor(&self, player: PlayerId, pos: Pos) -> bool;

    /// What a seated player sees or, given `None`, a watcher. No secret leaves a game another way.
    fn view(&self, viewer: Option<PlayerId>) -> View<'_>;
}

/// What became of a move that was not refused.
#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// It was made.
    Done,
    /// It is to be made again with what this job yields.
    Needs(Job),
}

/// A seated player, as everyone sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    /// Their part in this round.
    pub role: Role,
    /// Whether the next phase no longer waits for them.
    pub ready: bool,
}

/// What one viewer may know of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct View<'a> {
    /// Everything but the boards.
    pub state: GameState,
    /// The boards, by name.
    pub boards: Vec<(&'static str, &'a Board)>,
}

/// Any of the games, in a form that can be stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Game {
    /// Minesweeper alone.
    Solo(Box<Solo>),
    /// Minesweeper with a layer and a sweeper.
    Duel(Box<Duel>),
}

impl Game {
    /// A game with all seats free, or the reason why the settings make none.
    pub fn new(settings: &GameSettings, now: Millis) -> Result<Self, Refusal> {
        let GameSettings::Minesweeper(settings) = settings;
        let config = Config::new(settings)?;
        Ok(match config.mode {
            Mode::Duel => Self::Duel(Box::new(Duel::new(config))),
            _ => Self::Solo(Box::new(Solo::new(config, now))),
        })
    }

    /// The game, to read.
    pub fn rules(&self) -> &dyn Rules {
        match self {
            Self::Solo(game) => &**game,
            Self::Duel(game) => &**game,
        }
    }

    /// The game, to change.
    pub fn rules_mut(&mut self) -> &mut dyn Rules {
        match self {
            Self::Solo(game) => &mut **game,
            Self::Duel(game) => &mut **game,
        }
    }
}
