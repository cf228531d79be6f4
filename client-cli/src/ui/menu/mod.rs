//! The menu that `sapper` shows without a subcommand. Each page is a list of rows, for either frontend.

mod lists;
mod pages;
mod settings;
mod setup;
mod sheet;

use sapper_guide::Offer;
use sapper_protocol::ClientMessage;
pub(crate) use setup::{GameSetup, Purpose};
use unicode_width::UnicodeWidthStr;

use crate::address::ServerUrl;
use crate::client::Account;
use crate::launch::Plan;
use crate::storage::home::{SavedSeat, ServerLocation};

/// Identifies a page of the menu. Opening it builds a [`Menu`].
#[derive(Clone)]
pub(crate) enum Page {
    Main,
    Setup(GameSetup),
    Rooms(ServerUrl),
    MyGames,
    DropGame,
    /// A server's records, or this machine's for `None`.
    Records(Option<ServerUrl>),
    Settings,
    /// The answer to a look-up, as the guide lays it out.
    Sheet(Account, Box<ClientMessage>),
    /// The rows of a sheet whose names can be reported.
    Reports(Account, Vec<(String, Offer)>),
    /// Asks whether the person who follows a link is a player who was in that room before.
    WhoIsJoining(Box<Plan>),
}

/// The contents of a page, ready to be shown.
#[derive(Default)]
pub(crate) struct Menu {
    pub(crate) heading: String,
    pub(crate) rows: Vec<Row>,
    /// Why the last choice failed.
    pub(crate) error_text: Option<String>,
    pub(crate) has_parent: bool,
    /// It shows a link, so the mouse is left to the terminal for selecting it.
    pub(crate) has_link: bool,
}

/// One line of a menu.
#[derive(Default)]
pub(crate) struct Row {
    pub(crate) label: String,
    /// What choosing the row does. `None` for a row that is only text.
    pub(crate) choice: Option<MenuAction>,
    /// The command, link or key to print beside the row when the page is not interactive.
    pub(crate) command: Option<String>,
}

/// What choosing a row does.
pub(crate) enum MenuAction {
    Play(Box<Plan>),
    Open(Page),
    /// Replaces the current page with a changed version of it.
    Replace(Page),
    AskForLink,
    AskForName,
    Drop(SavedSeat),
    AskForServer(fn(ServerUrl) -> Page),
    AskForReplay,
    AskForBoard(GameSetup),
    Change(settings::Setting),
    Take(Account, Box<Offer>),
    Copy(String),
    /// Hosts this machine's puzzles, and makes that look-up again.
    Host(Box<ClientMessage>),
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

    /// The page as a subcommand prints it, without the rows that only lead to other pages. A `command` that
    /// would not fit in `width` gets its own line, so that it can be copied unbroken.
    pub(crate) fn lines(&self, width: usize) -> Vec<String> {
        let line = |row: &Row| match (&row.choice, &row.command) {
            (None, _) => Some(row.label.clone()),
            (_, None) => None,
            (_, Some(command)) if command.is_empty() => Some(row.label.clone()),
            (_, Some(command)) if row.label.width() + 2 + command.width() > width => {
                Some(format!("{}\n    {command}", row.label.trim_end()))
            }
            (_, Some(command)) => Some(format!("{}  {command}", row.label)),
        };
        [self.heading.clone()].into_iter().chain(self.rows.iter().filter_map(line)).collect()
    }
}

impl Row {
    fn text(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    fn new(label: impl Into<String>, choice: MenuAction) -> Self {
        Self { choice: Some(choice), ..Self::text(label) }
    }

    fn play(label: impl Into<String>, plan: Plan) -> Self {
        Self::new(label, MenuAction::Play(plan.into()))
    }

    fn resume(seat: SavedSeat) -> Self {
        let location = match &seat.location {
            ServerLocation::Remote { server, .. } => format!(" ({} on {})", seat.room, server.host()),
            ServerLocation::Hosted { .. } => format!(" ({}, hosted here)", seat.room),
            ServerLocation::Alone { .. } => String::new(),
        };
        let label = format!("Resume {}{location}", sapper_protocol::printable(&seat.summary));
        let command = format!("sapper resume {}", seat.room);
        Self::play(label, Plan::Resume(seat, Default::default())).with_command(command)
    }

    fn with_command(self, command: impl Into<String>) -> Self {
        Self { command: Some(command.into()), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_that_does_not_fit_beside_its_row_stands_under_it() {
        let menu =
            Menu::new("Records", [Row::new("扫雷 won", MenuAction::AskForReplay).with_command("0123")]);
        assert_eq!(
            [14, 13].map(|width| menu.lines(width).remove(1)),
            ["扫雷 won  0123", "扫雷 won\n    0123"]
        );
    }
}
