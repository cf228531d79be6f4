//! What `sapper` offers when it is run bare. Each page is a list of rows, which either screen shows.

mod lists;
mod pages;
mod setup;

use std::path::PathBuf;

pub(crate) use pages::Page;
pub(crate) use setup::{Purpose, Setup};

use crate::address::ServerUrl;
use crate::client::Client;
use crate::error::Error;
use crate::front::Front;
use crate::launch::{Game, Plan};
use crate::playback::Playback;
use crate::{replay_file, story};

#[derive(Default)]
pub(crate) struct Menu {
    pub(crate) heading: String,
    pub(crate) rows: Vec<Row>,
    /// Why the last choice came to nothing.
    pub(crate) complaint: Option<String>,
    pub(crate) has_parent: bool,
}

#[derive(Default)]
pub(crate) struct Row {
    pub(crate) label: String,
    /// A row without one is only text.
    pub(crate) choice: Option<Choice>,
    /// What to type for the same, where the page is only printed.
    pub(crate) handle: Option<String>,
}

pub(crate) enum Choice {
    Play(Box<Plan>),
    Open(Page),
    /// The same page with something changed.
    Become(Page),
    Replay(PathBuf, Option<ServerUrl>),
    AskForLink,
    AskForServer(fn(ServerUrl) -> Page),
    AskForReplay,
    Change(pages::Setting),
}

/// What the player did with a menu.
pub(crate) enum Pick {
    Row(usize),
    Pasted(String),
    Back,
    Quit,
}

impl Menu {
    fn new(heading: impl Into<String>, rows: impl IntoIterator<Item = Row>) -> Self {
        Self { heading: heading.into(), rows: rows.into_iter().collect(), ..Self::default() }
    }

    /// The page as a command prints it: without the rows that only lead to other pages.
    pub(crate) fn lines(&self) -> Vec<String> {
        let line = |row: &Row| match (&row.choice, &row.handle) {
            (None, _) => Some(row.label.clone()),
            (_, handle) => Some(format!("{}  {}", row.label, handle.as_ref()?)),
        };
        [self.heading.clone()].into_iter().chain(self.rows.iter().filter_map(line)).collect()
    }
}

impl Row {
    fn text(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    fn new(label: impl Into<String>, choice: Choice) -> Self {
        Self { choice: Some(choice), ..Self::text(label) }
    }

    fn play(label: impl Into<String>, plan: Plan) -> Self {
        Self::new(label, Choice::Play(plan.into()))
    }

    fn with_handle(self, handle: impl Into<String>) -> Self {
        Self { handle: Some(handle.into()), ..self }
    }
}

/// Leads from `root` to a game. `None` if the player quits instead.
pub(crate) async fn navigate(
    root: Page,
    client: &mut Client,
    front: &mut Front,
) -> Result<Option<Game>, Error> {
    let (mut trail, mut complaint) = (vec![(root, 0)], None);
    while let Some((page, mut chosen)) = trail.pop() {
        let mut menu = match front.wait_for(page.open(client)).await {
            Ok(menu) => Menu { complaint: complaint.take(), has_parent: !trail.is_empty(), ..menu },
            Err(error) if trail.is_empty() => return Err(error),
            Err(error) => {
                complaint = Some(story::sentence(&error.to_string()));
                continue;
            }
        };
        let pick = front.choose(&menu, &mut chosen).await?;
        trail.push((page, chosen));
        let outcome = match pick {
            Pick::Quit => break,
            Pick::Back => Ok(trail.pop().and(None)),
            Pick::Pasted(link) => join(&link, &mut trail, client, front).await,
            Pick::Row(row) => follow(menu.rows.swap_remove(row).choice, &mut trail, client, front).await,
        };
        match outcome {
            Ok(None) | Err(Error::Cancelled) => {}
            Err(error @ Error::Terminal(_)) => return Err(error),
            Err(error) => complaint = Some(story::sentence(&error.to_string())),
            game => return game,
        }
    }
    Ok(None)
}

type Trail = Vec<(Page, usize)>;

async fn follow(
    choice: Option<Choice>,
    trail: &mut Trail,
    client: &mut Client,
    front: &mut Front,
) -> Result<Option<Game>, Error> {
    let mut ask = async |question| front.ask(question).await?.ok_or(Error::Cancelled);
    match choice {
        Some(Choice::Play(plan)) => return front.wait_for(plan.launch(client)).await.map(Some),
        Some(Choice::AskForLink) => {
            return join(&ask("Paste the invite link:").await?, trail, client, front).await;
        }
        Some(Choice::Open(page)) => trail.push((page, 0)),
        Some(Choice::Become(page)) => trail.last_mut().into_iter().for_each(|last| last.0 = page.clone()),
        Some(Choice::AskForServer(page)) => {
            trail.push((page(ask("Type the server's address:").await?.parse()?), 0))
        }
        Some(Choice::AskForReplay) => {
            let path = ask("Type the path of the replay file:").await?;
            show_replay(path.trim_matches(['"', '\'']).into(), None, client, front).await?;
        }
        Some(Choice::Replay(key, server)) => show_replay(key, server, client, front).await?,
        Some(Choice::Change(setting)) => {
            setting.change(client)?;
            front.apply(&client.settings);
        }
        None => {}
    }
    Ok(None)
}

async fn join(
    link: &str,
    trail: &mut Trail,
    client: &Client,
    front: &mut Front,
) -> Result<Option<Game>, Error> {
    let plan = Plan::from_link(link)?;
    if plan.doubtful_seats(client).is_empty() {
        return front.wait_for(plan.launch(client)).await.map(Some);
    }
    trail.push((Page::WhoIsJoining(plan.into()), 0));
    Ok(None)
}

async fn show_replay(
    source: PathBuf,
    server: Option<ServerUrl>,
    client: &Client,
    front: &mut Front,
) -> Result<(), Error> {
    let replay = front.wait_for(replay_file::find(client, &source, server.as_ref())).await?;
    front.replay(Playback::new(replay)?).await
}
