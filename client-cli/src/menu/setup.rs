//! Choosing a game from rows that each go through their values, in the menu and in a room.

use sapper_protocol::minesweeper::{Level, Mode, Settings};
use sapper_protocol::{GameSettings, Millis, Strength};

use crate::address::ServerUrl;
use crate::launch::NewRoom;

const LIVES: u32 = 3;
const FREEZE_MS: Millis = 5000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Purpose {
    Host,
    Play,
    /// A public room there.
    On(ServerUrl),
    /// The next game of the room that we are in.
    Change,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Setup {
    pub(super) purpose: Purpose,
    mode: Mode,
    level: Option<Level>,
    is_lenient: bool,
    no_guess: bool,
    bot: Strength,
}

impl Setup {
    pub(crate) fn new(purpose: Purpose) -> Self {
        let mode = if purpose == Purpose::Play { Mode::Solo } else { Mode::Coop };
        Self { purpose, mode, level: None, is_lenient: false, no_guess: false, bot: Strength::Medium }
    }

    pub(crate) fn with_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    pub(crate) fn blurb(&self) -> &'static str {
        match self.mode {
            Mode::Duel => "One lays the mines, the other sweeps, and then you swap.",
            Mode::Coop => "Up to 16 sweep one board together.",
            Mode::Race => "The same board for up to 16. The first to clear it wins.",
            Mode::Flags => "Take turns to find the mines. More than half of them wins.",
            Mode::Crossfire => "Both lay at once, and then both sweep at once.",
            Mode::Daily => "One board a day, and your first attempt is ranked.",
            Mode::Solo | Mode::Unknown => "Open every cell that holds no mine.",
        }
    }

    /// Each row's label, and what the setup becomes when it is chosen.
    pub(crate) fn fields(&self) -> Vec<(String, Self)> {
        let suits = |mode: &Mode| mode.seats() > 1 || matches!(self.purpose, Purpose::Play | Purpose::Change);
        let modes: Vec<Mode> = Mode::ALL.into_iter().filter(suits).collect();
        let levels = [None, Some(Level::Beginner), Some(Level::Intermediate), Some(Level::Expert)];
        let strengths = [Strength::Easy, Strength::Medium, Strength::Hard];
        let with = |change: &dyn Fn(&mut Self)| {
            let mut next = self.clone();
            change(&mut next);
            next
        };
        let board = self.level.map_or("the usual one".into(), |level| {
            format!("{}, {} with {} mines", level.name(), level.board().0, level.board().1)
        });
        let mine = match (self.is_lenient, self.is_shared()) {
            (true, true) => format!("costs one of {LIVES} lives"),
            (true, false) => format!("freezes you for {} s", FREEZE_MS / 1000),
            (false, _) => "ends your sweep".into(),
        };
        let guesses = if self.no_guess { "never needed" } else { "may be needed" };
        let fields = [
            (true, "Game", self.mode.name().into(), with(&|it| it.mode = after(&modes, it.mode))),
            (self.mode != Mode::Daily, "Board", board, with(&|it| it.level = after(&levels, it.level))),
            (self.is_shared() || self.is_raced(), "A mine", mine, with(&|it| it.is_lenient ^= true)),
            (self.is_shared(), "Guesses", guesses.into(), with(&|it| it.no_guess ^= true)),
            (
                self.has_bot(),
                "Bot",
                format!("{:?}", self.bot).to_lowercase(),
                with(&|it| it.bot = after(&strengths, it.bot)),
            ),
        ];
        let shown = fields.into_iter().filter(|field| field.0);
        shown.map(|(_, name, value, next)| (format!("{name:<10}{value}"), next)).collect()
    }

    pub(crate) fn room(&self) -> NewRoom {
        let game = GameSettings::Minesweeper(Settings {
            mode: Some(self.mode),
            level: self.level.filter(|_| self.mode != Mode::Daily),
            lives: (self.is_lenient && self.is_shared()).then_some(LIVES),
            freeze_ms: (self.is_lenient && self.is_raced()).then_some(FREEZE_MS),
            no_guess: (self.no_guess && self.is_shared()).then_some(true),
            ..Settings::default()
        });
        NewRoom { bots: Vec::from_iter(self.has_bot().then_some(self.bot)), ..game.into() }
    }

    fn is_shared(&self) -> bool {
        matches!(self.mode, Mode::Solo | Mode::Coop)
    }

    fn is_raced(&self) -> bool {
        matches!(self.mode, Mode::Race | Mode::Crossfire)
    }

    fn has_bot(&self) -> bool {
        self.purpose == Purpose::Play && self.mode.seats() > 1
    }
}

fn after<T: Copy + PartialEq>(values: &[T], value: T) -> T {
    let at = values.iter().position(|&other| other == value).map_or(0, |at| at + 1);
    values[at % values.len()]
}
