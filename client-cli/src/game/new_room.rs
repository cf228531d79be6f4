//! A room that is to be made.

use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{GameSettings, Strength};

#[derive(Clone)]
pub(crate) struct NewRoom {
    pub(crate) game: GameSettings,
    pub(crate) bots: Vec<Strength>,
    pub(crate) is_public: bool,
}

impl From<GameSettings> for NewRoom {
    fn from(game: GameSettings) -> Self {
        Self { game, bots: Vec::new(), is_public: false }
    }
}

impl NewRoom {
    /// With nobody else there, a game for several needs a bot.
    pub(crate) fn for_one(mut self) -> Self {
        allow_hints(&mut self.game);
        if self.bots.is_empty() && self.game.seats() > 1 && !matches!(self.game, GameSettings::Snake(_)) {
            self.bots.push(Strength::Medium);
        }
        self
    }
}

/// For a room that nobody else can enter, where a hint wrongs nobody.
pub(crate) fn allow_hints(game: &mut GameSettings) {
    if let GameSettings::Minesweeper(settings) = game {
        settings.hints = settings.hints.or((settings.mode != Some(Mode::Daily)).then_some(true));
    }
}
