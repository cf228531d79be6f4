//! The options for creating a room.

use sapper_guide::blank_draft;
use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{GameSettings, Strength};

/// The game, bots and visibility of a room to create.
#[derive(Clone)]
pub(crate) struct NewRoom {
    pub(crate) game: GameSettings,
    pub(crate) bots: Vec<Strength>,
    pub(crate) is_public: bool,
    /// About the file that its board was read from.
    pub(crate) warning: Option<String>,
}

impl From<GameSettings> for NewRoom {
    fn from(game: GameSettings) -> Self {
        let game = if game == Mode::Editor.into() { GameSettings::Minesweeper(blank_draft()) } else { game };
        Self { game, bots: Vec::new(), is_public: false, warning: None }
    }
}

impl NewRoom {
    /// Adapts the room for local play: allows hints, and adds a bot if the game needs an opponent.
    pub(crate) fn for_one(mut self) -> Self {
        allow_hints(&mut self.game);
        if self.bots.is_empty() && self.game.seats() > 1 && !matches!(self.game, GameSettings::Snake(_)) {
            self.bots.push(Strength::Medium);
        }
        self
    }
}

/// Turns hints on by default, except on the daily board. For rooms that nobody else can
/// enter, where a hint is unfair to nobody.
pub(crate) fn allow_hints(game: &mut GameSettings) {
    if let GameSettings::Minesweeper(settings) = game {
        settings.hints = settings.hints.or((settings.mode != Some(Mode::Daily)).then_some(true));
    }
}
