//! The form for choosing a game, in the menu and in a room. Each row cycles through its values.

use sapper_protocol::minesweeper::{self, Level, Mode};
use sapper_protocol::{Details, GameSettings, Millis, Size, Strength, snake, tictactoe};

use crate::address::ServerUrl;
use crate::game::board_size::{self, BoardSizeError};
use crate::game::new_room::NewRoom;
use crate::game::view::RoomView;

const SERIES: [u32; 3] = [3, 5, 10];
const LIVES: u32 = 3;
const FREEZE_MS: Millis = 5000;

/// The tic-tac-toe presets: the grid's size, and how many in a row win.
const GRIDS: [(usize, usize); 4] = [(3, 3), (5, 4), (9, 5), (15, 5)];

/// Where the game that is being set up will be played.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Purpose {
    Host,
    Play,
    /// A public room on that server.
    On(ServerUrl),
    /// The next game of the room that we are in.
    Change,
}

/// The current values of the form for choosing a game.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameSetup {
    pub(super) purpose: Purpose,
    game: GameSettings,
    bot: Option<Strength>,
}

impl GameSetup {
    pub(crate) fn new(purpose: Purpose, mut game: GameSettings) -> Self {
        if game == Mode::Race.into()
            && let GameSettings::Minesweeper(settings) = &mut game
        {
            (settings.everyone_finishes, settings.rounds) = (Some(true), Some(SERIES[1]));
        }
        Self { purpose, bot: NewRoom::from(game.clone()).for_one().bots.pop(), game }
    }

    /// A setup that starts from the room's current game.
    pub(crate) fn of_room(view: &RoomView) -> Self {
        let size = view.field().size();

        let width = Some(size.width);
        let height = Some(size.height);
        let game = match &view.game().details {
            Details::Battleship(_) => GameSettings::Battleship(Default::default()),
            Details::Tictactoe(state) => {
                GameSettings::Tictactoe(tictactoe::Settings { size: width, run: Some(state.run) })
            }
            Details::Snake(_) => GameSettings::Snake(snake::Settings { width, height }),
            Details::Minesweeper(state) => minesweeper_settings(state, size),
            Details::Unknown => GameSettings::default(),
        };
        Self::new(Purpose::Change, game)
    }

    pub(crate) fn blurb(&self) -> &'static str {
        match &self.game {
            GameSettings::Battleship(_) => "Hide your fleet, and sink the other.",
            GameSettings::Tictactoe(_) => "Take turns, and get enough marks in a row.",
            GameSettings::Snake(_) => "Eat, grow, and hit nothing. For one to four.",
            GameSettings::Minesweeper(settings) => match settings.mode.unwrap_or_default() {
                Mode::Duel => "One lays the mines, the other sweeps, and then you swap.",
                Mode::Coop => "Up to 16 sweep one board together.",
                Mode::Race if settings.everyone_finishes == Some(true) => {
                    "The same board for up to 16, with points for places."
                }
                Mode::Race => "The same board for up to 16. The first to clear it wins.",
                Mode::Flags => "Take turns to find the mines. More than half of them wins.",
                Mode::Crossfire => "Both lay at once, and then both sweep at once.",
                Mode::Daily => "One board a day. Only your first attempt is ranked.",
                Mode::Editor => "Draw a board once, and everyone with the link sweeps it.",
                Mode::Solo | Mode::Puzzle | Mode::Unknown => "Open every cell that holds no mine.",
            },
        }
    }

    /// Each row's label, and what the setup becomes when it is chosen.
    pub(crate) fn fields(&self) -> Vec<(String, Self)> {
        let suits = |game: &GameSettings| {
            *game != Mode::Editor.into()
                && (game.seats() > 1 || matches!(self.purpose, Purpose::Play | Purpose::Change))
        };
        let mut later = GameSettings::all()
            .chain(GameSettings::all())
            .skip_while(|game| game.name() != self.game.name())
            .skip(1);
        let next_game = Self::new(self.purpose.clone(), later.find(suits).unwrap_or_default());
        let mut fields = vec![("Game", self.game.name().to_owned(), next_game)];

        let own = match &self.game {
            GameSettings::Minesweeper(settings) => minesweeper_fields(settings),
            GameSettings::Tictactoe(settings) => vec![grid_field(settings)],
            _ => Vec::new(),
        };
        fields
            .extend(own.into_iter().map(|(name, value, game)| (name, value, Self { game, ..self.clone() })));
        if self.purpose == Purpose::Play && self.game.seats() > 1 {
            let bots = [None, Some(Strength::Easy), Some(Strength::Medium), Some(Strength::Hard)];
            let bots = &bots[usize::from(!matches!(self.game, GameSettings::Snake(_)))..];
            let bot = self.bot.map_or("none".into(), |bot| format!("{bot:?}").to_lowercase());
            fields.push(("Bot", bot, Self { bot: after(bots, self.bot), ..self.clone() }));
        }
        fields.into_iter().map(|(name, value, next)| (format!("{name:<10}{value}"), next)).collect()
    }

    pub(super) fn takes_any_board(&self) -> bool {
        matches!(&self.game, GameSettings::Minesweeper(settings) if settings.mode != Some(Mode::Daily))
    }

    pub(crate) fn with_board(self, typed: &str) -> Result<Self, BoardSizeError> {
        Ok(Self { game: board_size::apply(typed, self.game)?, ..self })
    }

    pub(crate) fn room(&self) -> NewRoom {
        NewRoom {
            bots: Vec::from_iter(self.bot.filter(|_| self.purpose == Purpose::Play)),
            ..self.game.clone().into()
        }
    }
}

fn minesweeper_settings(state: &minesweeper::State, size: Size) -> GameSettings {
    if state.mode == Mode::Daily {
        return Mode::Daily.into();
    }
    let rules = state.rules;
    let level = Level::ALL.iter().copied().find(|level| level.board() == (size, state.mines));
    let custom = |number| Some(number).filter(|_| level.is_none());
    GameSettings::Minesweeper(minesweeper::Settings {
        mode: Some(state.mode),
        level,
        width: custom(size.width),
        height: custom(size.height),
        mines: custom(state.mines),
        no_guess: Some(rules.no_guess),
        hints: Some(rules.hints),
        cascade: Some(rules.cascade),
        fair: Some(rules.fair),
        win_by_flags: Some(rules.win_by_flags),
        time_limit_ms: rules.time_limit_ms,
        lives: rules.lives,
        freeze_ms: rules.freeze_ms,
        everyone_finishes: rules.everyone_finishes.then_some(true),
        rounds: rules.rounds,
        ..Default::default()
    })
}

type FormRow = (&'static str, String, GameSettings);

fn minesweeper_fields(now: &minesweeper::Settings) -> Vec<FormRow> {
    let with = |change: &dyn Fn(&mut minesweeper::Settings)| {
        let mut next = now.clone();
        change(&mut next);
        GameSettings::Minesweeper(next)
    };
    let mode = now.mode.unwrap_or_default();
    let is_shared = matches!(mode, Mode::Solo | Mode::Coop);
    let is_raced = matches!(mode, Mode::Race | Mode::Crossfire);
    let measures = |(size, mines): (Size, usize)| format!("{size} with {mines} mines");
    let board = match (now.level, now.width.zip(now.height).zip(now.mines)) {
        (Some(level), _) => format!("{}, {}", level.name(), measures(level.board())),
        (_, Some(((width, height), mines))) => measures((Size::new(width, height), mines)),
        _ => format!("the usual one, {}", measures(mode.usual_board())),
    };
    let level =
        after(&[None, Some(Level::Beginner), Some(Level::Intermediate), Some(Level::Expert)], now.level);
    let lives = now.lives.map_or("ends the round".into(), |lives| format!("costs one of {lives} lives"));
    let freeze = now
        .freeze_ms
        .map_or("puts you out".into(), |freeze| format!("freezes you for {} s", freeze.div_ceil(1000)));
    let has_points = now.everyone_finishes == Some(true);
    let no_guess = now.no_guess == Some(true);
    let fields = [
        (
            mode != Mode::Daily,
            "Board",
            board,
            with(&|it| (it.level, it.width, it.height, it.mines) = (level, None, None, None)),
        ),
        (is_shared, "A mine", lives, with(&|it| it.lives = it.lives.xor(Some(LIVES)))),
        (
            mode == Mode::Race,
            "It ends",
            if has_points { "when everyone has finished" } else { "with the first clear" }.into(),
            with(&|it| (it.everyone_finishes, it.rounds) = ((!has_points).then_some(true), None)),
        ),
        (
            has_points,
            "Rounds",
            now.rounds.map_or("no end".into(), |rounds| rounds.to_string()),
            with(&|it| it.rounds = after(&[&[None], &SERIES.map(Some)[..]].concat(), it.rounds)),
        ),
        (is_raced, "A mine", freeze, with(&|it| it.freeze_ms = it.freeze_ms.xor(Some(FREEZE_MS)))),
        (
            is_shared,
            "Guesses",
            if no_guess { "never needed" } else { "may be needed" }.into(),
            with(&|it| it.no_guess = Some(!no_guess)),
        ),
    ];
    fields.into_iter().filter(|field| field.0).map(|(_, name, value, next)| (name, value, next)).collect()
}

fn grid_field(now: &tictactoe::Settings) -> FormRow {
    let (size, run) = now.size.zip(now.run).unwrap_or(GRIDS[0]);
    let next = after(&GRIDS, (size, run));
    let next = tictactoe::Settings { size: Some(next.0), run: Some(next.1) };
    ("Board", format!("{size}x{size}, {run} in a row"), GameSettings::Tictactoe(next))
}

fn after<T: Copy + PartialEq>(values: &[T], value: T) -> T {
    let at = values.iter().position(|&other| other == value).map_or(0, |at| at + 1);
    values[at % values.len()]
}
