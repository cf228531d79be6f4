//! The pages of the menu, and those of them that need no server.

use clap::ValueEnum;
use sapper_protocol::GameSettings;
use sapper_protocol::minesweeper::Mode;

use super::{Choice, Menu, Purpose, Row, Setup, lists};
use crate::address::ServerUrl;
use crate::client::Client;
use crate::error::Error;
use crate::home::{Place, Seat};
use crate::launch::{Manner, NewRoom, Plan};
use crate::settings::Settings;

/// The rest are under "My games".
const RESUMABLE_SHOWN: usize = 3;

#[derive(Clone)]
pub(crate) enum Page {
    Main,
    Setup(Setup),
    Rooms(ServerUrl),
    MyGames,
    /// Without a server, those of this machine.
    Records(Option<ServerUrl>),
    Settings,
    /// Whether someone who follows a link is a player who was in that room before.
    WhoIsJoining(Box<Plan>),
}

#[derive(Clone, Copy)]
pub(crate) enum Setting {
    Theme,
    Colours,
    Ascii,
    Timer,
    Bell,
}

impl Page {
    pub(crate) async fn open(&self, client: &Client) -> Result<Menu, Error> {
        Ok(match self {
            Self::Main => main(client),
            Self::Setup(setup) => new_game(setup),
            Self::Rooms(server) => lists::rooms(client, server).await?,
            Self::MyGames => lists::my_games(client).await,
            Self::Records(server) => lists::records(client, server.as_ref()).await?,
            Self::Settings => settings(client),
            Self::WhoIsJoining(join) => who_is_joining(client, join),
        })
    }
}

fn main(client: &Client) -> Menu {
    let setup = |purpose, game| Choice::Open(Page::Setup(Setup::new(purpose, game)));
    let daily = GameSettings::from(Mode::Daily);
    let daily = match client.settings.server.clone() {
        Some(server) => Plan::New { room: daily.into(), server },
        None => Plan::Play(daily.into()),
    };
    let rooms = client
        .usual_server()
        .map_or(Choice::AskForServer(Page::Rooms), |server| Choice::Open(Page::Rooms(server)));
    let rows = [
        Row::play("Host a duel: lay mines for a friend", host(GameSettings::default().into())),
        Row::new("Host co-op, a race, flags or crossfire", setup(Purpose::Host, Mode::Coop.into())),
        Row::new("Join a friend's link", Choice::AskForLink),
        Row::new("Play alone, or against bots", setup(Purpose::Play, Mode::Solo.into())),
        Row::play("Play today's board", daily),
        Row::new(
            "More games: battleship, tic-tac-toe, snake",
            setup(Purpose::Play, GameSettings::Battleship(Default::default())),
        ),
        Row::new("Public rooms and quick match", rooms),
        Row::new("My games", Choice::Open(Page::MyGames)),
        Row::new("Records and replays", Choice::Open(Page::Records(None))),
        Row::play("Learn to play, in a minute", Plan::Lesson),
        Row::new("Settings", Choice::Open(Page::Settings)),
    ];
    let resumable = client.home.resumable_seats().into_iter().take(RESUMABLE_SHOWN).map(resume);
    Menu::new("Minesweeper with someone", resumable.chain(rows))
}

fn host(room: NewRoom) -> Plan {
    Plan::Host { room, listen: None, public_url: None }
}

fn new_game(setup: &Setup) -> Menu {
    let plan = match &setup.purpose {
        Purpose::Host => host(setup.room()),
        Purpose::On(server) => {
            Plan::New { room: NewRoom { is_public: true, ..setup.room() }, server: server.clone() }
        }
        Purpose::Play | Purpose::Change => Plan::Play(setup.room()),
    };
    let for_friend = NewRoom { bots: Vec::new(), ..setup.room() };
    let hosted = (setup.purpose == Purpose::Play && for_friend.game.seats() > 1)
        .then(|| Row::play("Host it for a friend instead", host(for_friend)));
    let fields =
        setup.fields().into_iter().map(|(label, next)| Row::new(label, Choice::Become(Page::Setup(next))));
    Menu::new(setup.blurb(), [Row::play("Start", plan)].into_iter().chain(fields).chain(hosted))
}

fn who_is_joining(client: &Client, join: &Plan) -> Menu {
    let mut anew = join.clone();
    if let Plan::Join { manner, .. } = &mut anew {
        *manner = Manner::AsNewPlayer;
    }
    let rows = [Row::play("Join as another player", anew)]
        .into_iter()
        .chain(join.doubtful_seats(client).into_iter().map(resume));
    Menu::new("Another terminal left a seat in this room. Is it yours?", rows)
}

pub(super) fn resume(seat: Seat) -> Row {
    let place = match &seat.place {
        Place::Remote { server, .. } => format!(" ({} on {})", seat.room, server.host()),
        Place::Hosted { .. } => format!(" ({}, hosted here)", seat.room),
        Place::Alone { .. } => String::new(),
    };
    let (label, handle) = (
        format!("Resume {}{place}", sapper_protocol::printable(&seat.summary)),
        format!("sapper resume {}", seat.room),
    );
    Row::play(label, Plan::Resume(seat)).with_handle(handle)
}

fn settings(client: &Client) -> Menu {
    let Settings { theme, colours, ascii, timer, bell, .. } = client.settings;
    let switch = |is_on| String::from(if is_on { "on" } else { "off" });
    let rows = [
        ("Theme", name(&theme), Setting::Theme),
        ("Colours", name(&colours), Setting::Colours),
        ("ASCII only", switch(ascii), Setting::Ascii),
        ("Clock", switch(timer), Setting::Timer),
        ("Bell", switch(bell), Setting::Bell),
    ];
    let rows =
        rows.map(|(label, value, setting)| Row::new(format!("{label:<12}{value}"), Choice::Change(setting)));
    let path = sapper_protocol::printable(&client.home.settings_path().to_string_lossy());
    let notes = ["", "Your name, your server and the keys are set in", &path].map(Row::text);
    Menu::new("Settings", rows.into_iter().chain(notes))
}

impl Setting {
    /// Takes the next value, now and in the file.
    pub(crate) fn change(self, client: &mut Client) -> Result<(), Error> {
        fn cycle<T: ValueEnum + PartialEq>(value: &mut T) -> toml_edit::Value {
            let mut later = T::value_variants().iter().cycle().skip_while(|other| *other != value);
            *value = later.nth(1).unwrap_or(value).clone();
            name(value).into()
        }
        let flip = |switch: &mut bool| {
            *switch = !*switch;
            (*switch).into()
        };
        let settings = &mut client.settings;
        let (key, value) = match self {
            Self::Theme => ("theme", cycle(&mut settings.theme)),
            Self::Colours => ("colours", cycle(&mut settings.colours)),
            Self::Ascii => ("ascii", flip(&mut settings.ascii)),
            Self::Timer => ("timer", flip(&mut settings.timer)),
            Self::Bell => ("bell", flip(&mut settings.bell)),
        };
        Ok(Settings::store(client.home.settings_path(), key, value)?)
    }
}

fn name(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}
