//! Opens each page of the menu, and builds the pages that need no server.

use sapper_protocol::GameSettings;
use sapper_protocol::minesweeper::Mode;

use super::{GameSetup, Menu, MenuAction, Page, Purpose, Row, lists, settings, sheet};
use crate::client::Client;
use crate::error::Error;
use crate::game::new_room::NewRoom;
use crate::launch::{JoinAs, Plan};

/// How many saved games the main page lists. The rest are under "My games".
const RESUMABLE_SHOWN: usize = 3;

impl Page {
    pub(crate) async fn open(&self, client: &Client) -> Result<Menu, Error> {
        Ok(match self {
            Self::Main => main(client)?,
            Self::Sheet(account, question) => sheet::open(client, account, question).await?,
            Self::Reports(account, rows) => Menu::new(
                "Which name?",
                rows.iter().map(|(line, offer)| {
                    Row::new(line, MenuAction::Take(account.clone(), offer.clone().into()))
                }),
            ),
            Self::Setup(setup) => new_game(setup),
            Self::Rooms(server) => lists::rooms(client, server).await?,
            Self::MyGames => lists::my_games(client).await,
            Self::Records(server) => lists::records(client, server.as_ref()).await?,
            Self::DropGame => lists::droppable_games(client),
            Self::Settings => settings::page(client),
            Self::WhoIsJoining(join) => who_is_joining(client, join),
        })
    }
}

fn main(client: &Client) -> Result<Menu, Error> {
    let setup = |purpose, game| MenuAction::Open(Page::Setup(GameSetup::new(purpose, game)));
    let daily = GameSettings::from(Mode::Daily);
    let daily = match client.settings.server.clone() {
        Some(server) => Plan::New { room: daily.into(), server },
        None => Plan::Play(daily.into()),
    };
    let rooms = client
        .usual_server()
        .map_or(MenuAction::AskForServer(Page::Rooms), |server| MenuAction::Open(Page::Rooms(server)));
    let draft = NewRoom::from(GameSettings::from(Mode::Editor));
    let draw = match client.settings.server.clone() {
        Some(server) => Plan::New { room: draft, server },
        None => host(draft),
    };
    let rows = [
        Row::play("Host a duel: lay mines for a friend", host(GameSettings::default().into())),
        Row::new("Host co-op, a race, flags or crossfire", setup(Purpose::Host, Mode::Coop.into())),
        Row::new("Join a friend's link", MenuAction::AskForLink),
        Row::new("Play alone, or against bots", setup(Purpose::Play, Mode::Solo.into())),
        Row::play("Play today's board", daily),
        Row::new(
            "More games: battleship, tic-tac-toe, snake",
            setup(Purpose::Play, GameSettings::Battleship(Default::default())),
        ),
        Row::play("Draw a puzzle for a whole group", draw),
        Row::new(
            "Puzzles: your own, and those of others",
            MenuAction::Open(Page::of_puzzles(client, client.settings.server.as_ref())?),
        ),
        Row::new("Public rooms and quick match", rooms),
        Row::new("My games", MenuAction::Open(Page::MyGames)),
        Row::new("Records and replays", MenuAction::Open(Page::Records(None))),
        Row::play("Learn to play, in a minute", Plan::Lesson),
        Row::new("Settings", MenuAction::Open(Page::Settings)),
    ];
    let resumable = client.home.resumable_seats().into_iter().take(RESUMABLE_SHOWN).map(Row::resume);
    Ok(Menu::new("Minesweeper with someone", resumable.chain(rows)))
}

fn host(room: NewRoom) -> Plan {
    Plan::Host { room, listen: None, reach: Default::default() }
}

fn new_game(setup: &GameSetup) -> Menu {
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
    let fields = setup
        .fields()
        .into_iter()
        .map(|(label, next)| Row::new(label, MenuAction::Replace(Page::Setup(next))));
    let own_board = setup
        .takes_any_board()
        .then(|| Row::new("Choose your own size", MenuAction::AskForBoard(setup.clone())));
    Menu::new(
        setup.blurb(),
        [Row::play("Start", plan)].into_iter().chain(fields).chain(own_board).chain(hosted),
    )
}

fn who_is_joining(client: &Client, join: &Plan) -> Menu {
    let mut anew = join.clone();
    if let Plan::Join { join_as, .. } = &mut anew {
        *join_as = JoinAs::AsNewPlayer;
    }
    let rows = [Row::play("Join as another player", anew)]
        .into_iter()
        .chain(join.ambiguous_seats(client).into_iter().map(Row::resume));
    Menu::new("Another terminal left a seat in this room. Is it yours?", rows)
}
